"""What a frame's own clause says of it: its form, and whether it is negated, open or hearsay."""

from functools import lru_cache
from typing import NamedTuple

from ..pretrained.language import event_words
from .lemmas import roleset_name
from .links import Link
from .words import Event, Role, Words

# Truth values. Their product is the truth of one inside the other.
YES, OPEN, NO = 1, 0, -1
_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
_AUXILIARIES = ("aux", "aux:pass", "cop")
_CUES = ("advmod", "amod", "mark", "case", "cc", "det", *_AUXILIARIES)
_NEGATABLE = ("ARG0", "ARG1", "ARG2", "ARGM-TMP")


class State(NamedTuple):
    """A frame's truth, whether that is only somebody's word, and whose."""

    truth: int = YES
    is_said: bool = False
    source: Role | None = None


PLAIN, UNKNOWN = State(), State(OPEN)


class Clause(NamedTuple):
    """A frame's clause.

    head: Its head in the tree. top: The first of the conjuncts that it is one of.
    form: "finite", "infinitive", "gerund", "participle" or "nominal".
    marks: Its subordinating words.
    state: What its own words say.
    """

    head: int
    top: int
    form: str
    marks: list[str]
    state: State


@lru_cache(maxsize=2**13)
def roleset_classes(roleset: str, lang: str) -> frozenset[str]:
    """Return the classes that the language's table gives a roleset, or a word."""
    classes, none = event_words(lang).classes, frozenset[str]()
    return classes.get(roleset, none) | classes.get(roleset_name(roleset), none)


def read_clause(words: Words, event: Event, link: Link | None) -> Clause:
    """Return the clause of a frame that has this link to its parent."""
    lower, relations, rules = words.lower, words.relations, words.rules
    head = verb = event.word
    if relations[head] in _AUXILIARIES:
        head = words.heads[head]
    top = head
    while relations[top] in ("conj", "parataxis") and words.heads[top] < top:
        top = words.heads[top]
    is_nominal = event.kind == "noun" or event.kind == "adjective"
    if is_nominal and link and link.role.head == head and relations[link.parent.word] == "cop":
        return Clause(head, top, "nominal", [], PLAIN)  # the copula's frame reads the cues
    marks, cues, subject = [], [], None
    for child in words.children[head]:
        relation = relations[child]
        if relation in _CUES:
            cues.append(child)
            if relation == "mark" or relation == "case":
                marks.append(lower[child])
            elif relation in _AUXILIARIES and child < verb and not is_nominal:
                verb = child
        elif relation in _SUBJECTS:
            subject = child
    form, has_to = words.forms[verb], not rules.infinitive_marks.isdisjoint(marks)
    if is_nominal:
        form = "nominal"
    elif form == "base" and subject is not None and not has_to and not link:
        form = "finite"  # a bare form after its subject is a present tense
    elif form == "base" or (has_to and not form):
        form = "infinitive" if rules.gerund_marks.isdisjoint(marks) else "gerund"
    elif form != "gerund" and form != "participle":
        form = "finite"
    is_condition = not rules.conditions.isdisjoint(marks)
    if link and link.role.head == top and not is_nominal:
        opening = link.role.start
        # "Had they known" is a condition without a word for it.
        is_inverted = opening == verb != event.word and subject is not None and verb < subject
        is_condition |= lower[opening] in rules.conditions or is_inverted
    state = UNKNOWN if is_condition else _own_state(words, event, link, verb, cues)
    return Clause(head, top, form, marks, state)


def _own_state(words: Words, event: Event, link: Link | None, verb: int, cues: list[int]) -> State:
    """Return what a frame's arguments and its small words say. `verb` has the tense."""
    lower, rules, form = words.lower, words.rules, words.forms[verb]
    modal, is_negated, source = lower[verb] if form == "modal" else "", False, None
    is_open = "future" in roleset_classes(event.roleset, words.lang)
    for role in event.roles:
        name, start, end, head = role
        first = lower[start]
        if name == "ARGM-MOD":
            modal = modal or first
        elif name == "ARGM-NEG":
            is_negated |= not _is_false_negation(words, end - 1)
        elif first in rules.attributions:
            source = Role(name, min(start + 2, head), end, head)
        elif first in rules.negative_phrases and name in _NEGATABLE:
            is_negated |= _negates(words, event, link, role)
        elif name == "ARGM-TMP":
            is_open |= form == "present" and first in rules.future_times
        elif name == "ARGM-ADV":
            is_open |= form == "present" and first in rules.conditions
    for child in words.children[verb if verb == event.word else words.heads[verb]]:
        if words.relations[child] == "obl" and words.preposition(child) in rules.attributions:
            source = source or Role("", *words.subtree(child), child)
    is_said = source is not None
    for i in cues:
        word, relation = lower[i], words.relations[i]
        if word in rules.negations or (word in rules.replacing_marks and relation != "advmod"):
            is_negated |= not _is_false_negation(words, i)
        elif word in rules.negative_phrases:
            is_negated |= relation == "det"
        elif word in rules.near_misses:
            is_negated |= i + 1 == event.word and words.forms[i + 1] in ("past", "participle")
        elif word in rules.hedges:
            is_open = True
        elif word in rules.hearsay:
            is_said = True
    is_negated = is_negated and not _goes_on(words, cues)
    is_firm = form == "future" or modal in rules.firm_modals
    if is_open or ((modal or form == "future") and not (is_negated and is_firm)):
        return UNKNOWN
    return State(NO if is_negated else YES, is_said, source) if is_negated or is_said else PLAIN


def negation_and_modal(words: Words, event: Event) -> tuple[bool, str | None]:
    """Return whether the tree hangs a negation on a frame's clause, and its modal verb."""
    head = words.heads[event.word] if words.relations[event.word] == "cop" else event.word
    if event.kind != "verb" and words.child(head, "cop") is not None:
        return False, None  # they are the copula's
    children = [i for i in words.children[head] if words.relations[i] in ("advmod", "aux", "cc")]
    negations = (i for i in children if words.lower[i] in words.rules.negations)
    modals = (words.texts[i] for i in children if words.forms[i] == "modal")
    is_negated = any(not _is_false_negation(words, i) for i in negations)
    return is_negated and not _goes_on(words, children), next(modals, None)


def _goes_on(words: Words, cues: list[int]) -> bool:
    """Tell whether a negation would only say that the event has not stopped."""
    return not words.rules.ceasing_auxiliaries.isdisjoint(words.lower[i] for i in cues)


def _is_false_negation(words: Words, word: int) -> bool:
    return not words.rules.false_negations.isdisjoint(words.lower[word + 1 : word + 2])


def _negates(words: Words, event: Event, link: Link | None, role: Role) -> bool:
    """Tell whether an argument that starts like "no ship" or "nobody" negates this frame."""
    _, first, _, head = role
    if words.relations[event.word] in ("acl", "acl:relcl") and head < event.word:
        return words.heads[head] == event.word  # not "nobody who saw it"
    if link and any(other.head == head for other in link.parent.roles):
        return False  # in "nobody managed to leave" it counts once
    is_own = words.heads[first] == head or words.heads[words.heads[first]] == head == first + 2
    is_phrase = words.pos[head] != "VERB" and words.relations[first] not in _SUBJECTS
    return first == head or (is_own and is_phrase and not _is_false_negation(words, first))


def is_asked(words: Words, event: Event, clause: Clause) -> bool:
    """Tell whether a main clause asks if it happened, rather than how, or nothing at all."""
    head, top = clause.head, clause.top
    relations, (start, end) = words.relations, event.sentence
    if "?" not in "".join(words.lower[max(start, end - 2) : end]):
        return False
    if relations[top] not in ("root", "parataxis", "dep"):
        return False
    subject = next((i for i in words.children[head] if relations[i] in _SUBJECTS), None)
    if subject is None and head != top:
        head = top
        subject = next((i for i in words.children[top] if relations[i] in _SUBJECTS), head)
    verb = next((i for i in words.children[head] if relations[i] in _AUXILIARIES), head)
    if not words.rules.question_words.isdisjoint(words.lower[max(start, verb - 4) : verb]):
        return False
    if subject is None or verb < subject:
        return True
    # In a statement's order, it is asked only if the mark can belong to no other clause.
    return head == top and all(words.child(top, to) is None for to in ("conj", "parataxis"))
