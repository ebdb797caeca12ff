"""Lemmas of predicates and nouns, from a language's endings and without a host pipeline."""

from functools import cache, lru_cache
from os.path import commonprefix

from ..pretrained.language import conventions, event_words, irregular_verbs


def roleset_name(roleset: str) -> str:
    """Return a roleset without its sense number."""
    return roleset.rpartition(".")[0] or roleset


@lru_cache(maxsize=2**14)
def singular(word: str, lang: str) -> str:
    """Return the singular of a lower-case plural noun."""
    return _with_ending(word, event_words(lang).plurals)


def class_lemma(roleset: str, kind: str, lang: str) -> str:
    """Return the lemma of a predicate whose roleset is its lemma and a class of verbs."""
    first, *rest = roleset_name(roleset).split("_")
    if kind == "adjective":
        first = _with_ending(first, event_words(lang).participles)
    return " ".join([first, *rest])


def _with_ending(word: str, endings: dict[str, str]) -> str:
    """Replace the longest of the endings that the word has."""
    marked = "^" + word
    for start in range(len(marked)):
        if (ending := endings.get(marked[start:])) is not None:
            return marked[1:start] + ending or word
    return word


@lru_cache(maxsize=2**14)
def verb_lemma(word: str, roleset: str, lang: str) -> str:
    """Return the lemma of a lower-case verb: of those it can have, the nearest to its sense."""
    name = roleset_name(roleset).partition("_")[0]
    irregular = _irregular_lemmas(lang).get(word, [])
    lemmas = []
    for ending, replacements in event_words(lang).verb_endings.items():
        if ending == "^" + word:
            irregular = replacements
        elif word.endswith(ending) and (stem := word[: -len(ending)]):
            lemmas += [stem + new for new in replacements]
            lemmas += [stem[:-1]] * (stem[-2:] == stem[-1] * 2)
    if name in (word, *irregular, *lemmas):
        return name
    lemma = max(
        irregular or lemmas or [word],
        key=lambda lemma: (len(commonprefix([lemma, name])), lemma[-1:] == name[-1:]),
    )
    # What is left of "'s" or "'re" is no lemma.
    return lemma if irregular or not name or lemma[0].isalpha() else name


@cache
def _irregular_lemmas(lang: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for prefix in ("", *conventions(lang).irregular_prefixes):
        for lemma, forms in irregular_verbs(lang).items():
            for form in forms:
                found.setdefault(prefix + form, []).append(prefix + lemma)
    return found
