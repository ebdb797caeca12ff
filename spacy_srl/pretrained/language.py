"""What the models of one language share: the files in that language's folder.

    language.cfg        its `Conventions`
    events.cfg          its `EventWords`
    irregular.txt       verbs with their irregular forms, one a line
    verbs.cfg           its `Conjugation`, where training shows too few of a verb's forms
    things.txt          nouns that have a roleset, but mostly name no event
    rehearsal.txt       general sentences, which keep fine-tuning from forgetting
    senses.cfg          where senses are classes of verbs, their names and those of thematic roles
    roles.json          the thematic roles of those classes, and of each roleset that differs
    styles.cfg          how distillation varies its text
    sentences.msgpack   the weights of its sentence splitter

A language may lack any of them.
"""

from configparser import ConfigParser
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path

from thinc.api import Config

from . import catalogue


@dataclass(frozen=True)
class Conventions:
    """Lists of lower-case words that reading a language's text depends on.

    prefixes: those that make one word with what follows their hyphen.
    hyphen_matters: the starts of such words that would be other words without the hyphen.
    contraction_endings, contractions: what the tokenizer splits only in its usual case.
    citing_words: a citation mark after one of these is part of the sentence, as in "see [1]".
    irregular_prefixes: those with which a verb keeps its irregular forms.
    spellings: rules PATTERN>REPLACEMENT that lead to the spelling of the frame files.
    """

    prefixes: tuple[str, ...] = ()
    hyphen_matters: tuple[str, ...] = ()
    contraction_endings: tuple[str, ...] = ()
    contractions: tuple[str, ...] = ()
    citing_words: tuple[str, ...] = ()
    irregular_prefixes: tuple[str, ...] = ()
    spellings: tuple[str, ...] = ()


@cache
def conventions(lang: str) -> Conventions:
    """Return a language's conventions."""
    file = catalogue.ROOT / lang / "language.cfg"
    settings = Config().from_disk(file)["conventions"] if file.is_file() else {}
    return Conventions(**{name: tuple(words.split()) for name, words in settings.items()})


@cache
def irregular_verbs(lang: str) -> dict[str, list[str]]:
    """Return each irregular verb's forms."""
    return {lemma: forms for lemma, *forms in _rows(lang, "irregular.txt")}


def things(lang: str) -> set[str]:
    """Return the nouns that have a roleset, but mostly name no event."""
    return {word for row in _rows(lang, "things.txt") for word in row}


def _rows(lang: str, name: str) -> list[list[str]]:
    file = catalogue.ROOT / lang / name
    lines = file.read_text("utf-8").splitlines() if file.is_file() else []
    return [line.split() for line in lines if line and not line.startswith("#")]


@dataclass(frozen=True)
class EventWords:
    """A language's words, in lower case, that show participants and status."""

    # The verb form or number that each fine-grained tag shows.
    forms: dict[str, str]
    # Each form of a pronoun, and the form to count it by.
    pronouns: dict[str, str]
    # Each plural ending and its singular, and each verb ending and what it may have replaced.
    plurals: dict[str, str]
    # The same for the ending of a participle that names a roleset, and its verb's.
    participles: dict[str, str]
    verb_endings: dict[str, list[str]]
    # The classes of each roleset, or of all that share a name. They say what becomes of a clause:
    #   implying: it happens if the predicate does. excluding: it happens if the predicate does not.
    #   excluding_from: the same, after one of `excluding_marks`. presupposing: it happens anyway.
    #   reporting, denying: ARG0 says that it is so, or not. reporting_infinitives: an infinitive
    #   is a report too, not an order. believing: a negation belongs to the clause.
    #   dismissing: it denies a statement, but not a deed. accusing: it reports a noun too.
    #   intending: it may happen. obliging: the same, but it did if the predicate is in the past.
    #   future: the predicate itself is still to come.
    # And of a noun: supporting: it shares the verb's agent, time and place. undergoing: the verb's
    # agent is its patient.
    classes: dict[str, frozenset[str]]

    negations: frozenset[str]
    near_misses: frozenset[str]  # "almost fell"
    false_negations: frozenset[str]  # "not only"
    ceasing_auxiliaries: frozenset[str]  # negated, these say that it goes on
    negative_phrases: frozenset[str]  # a subject or object that is or starts with one negates
    firm_modals: frozenset[str]  # negated, these say that it does not happen
    hedges: frozenset[str]
    hearsay: frozenset[str]  # they report, and name no source
    attributions: frozenset[str]  # they start a phrase that names the source
    conditions: frozenset[str]
    time_marks: frozenset[str]  # a present tense after one may mean the future
    relative_times: frozenset[str]  # prepositions that a time must keep
    future_times: frozenset[str]
    question_words: frozenset[str]  # such a question takes its event for granted
    infinitive_marks: frozenset[str]
    gerund_marks: frozenset[str]  # after one, an infinitive is as real as a gerund
    perfect_auxiliaries: frozenset[str]
    excluding_marks: frozenset[str]
    replacing_marks: frozenset[str]  # "instead of leaving"
    agent_marks: frozenset[str]
    indefinites: frozenset[str]
    partitive_marks: frozenset[str]
    partitives: frozenset[str]  # "dozens of ships" counts as ships
    titles: frozenset[str]  # without a full stop
    name_joiners: frozenset[str]
    institutions: frozenset[str]  # a name that ends with one is no person's
    company_endings: frozenset[str]
    place_starts: frozenset[str]  # nor is a name that starts with one
    # These serve to guess a tree where there is none.
    articles: frozenset[str]
    determiners: frozenset[str]
    prepositions: frozenset[str]
    conjunctions: frozenset[str]
    relatives: frozenset[str]
    possessive_marks: frozenset[str]


def read_sections(path: Path) -> dict[str, dict[str, str]]:
    """Return the keys and texts in each section of a file, or nothing if it is missing."""
    file = ConfigParser(interpolation=None, delimiters=["="])
    file.optionxform = str  # type: ignore[assignment, method-assign]
    file.read(path, encoding="utf-8")
    return {name: dict(file.items(name)) for name in file.sections()}


@cache
def event_words(lang: str) -> EventWords:
    """Return a language's words for events. A list that it lacks is empty."""
    sections = read_sections(catalogue.ROOT / lang / "events.cfg")

    def section(name: str) -> dict[str, list[str]]:
        return {key: text.split() for key, text in sections.get(name, {}).items()}

    classes: dict[str, frozenset[str]] = {}
    for name, rolesets in section("rolesets").items():
        classes |= {roleset: classes.get(roleset, frozenset()) | {name} for roleset in rolesets}
    lists = dict.fromkeys((f.name for f in fields(EventWords) if f.type == frozenset[str]), ())
    return EventWords(
        forms={tag: form for form, tags in section("forms").items() for tag in tags},
        pronouns={w.lower(): name for name, ws in section("pronouns").items() for w in (name, *ws)},
        plurals={ending: "".join(new) for ending, new in section("plurals").items()},
        participles={ending: "".join(new) for ending, new in section("participles").items()},
        verb_endings={k: [w.strip("_") for w in ws] for k, ws in section("verb_endings").items()},
        classes=classes,
        **{name: frozenset(words) for name, words in (lists | section("words")).items()},
    )
