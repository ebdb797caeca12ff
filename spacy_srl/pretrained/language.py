"""What the models of one language share: the files in that language's folder.

    language.cfg        its `Conventions`
    irregular.txt       verbs with their irregular forms, one a line
    things.txt          nouns that have a roleset, but mostly name no event
    sentences.msgpack   the weights of its sentence splitter

A language may lack any of them.
"""

from dataclasses import dataclass
from functools import cache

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
    """

    prefixes: tuple[str, ...] = ()
    hyphen_matters: tuple[str, ...] = ()
    contraction_endings: tuple[str, ...] = ()
    contractions: tuple[str, ...] = ()
    citing_words: tuple[str, ...] = ()
    irregular_prefixes: tuple[str, ...] = ()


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
