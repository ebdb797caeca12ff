"""Tells which Docs are plainly in another language than the model's.

The evidence is words that the model does not know together with another language's function
words, as spaCy's stop lists give them. Names count for nothing, and jargon alone is not enough.
"""

from collections import Counter, defaultdict
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path

import numpy as np
import spacy.lang

from ..vocabulary import marks
from ..vocabulary.inventory import Inventory
from ..vocabulary.spelling import plain
from .batch import Batch

# The vocabulary is in order of frequency. Running text has mostly words of its first ranks.
_COMMON, _USUAL_SHARE = 1000, 0.5
# Another language's function word may be a rare word of this one, such as "der" in English.
_FAMILIAR = 4000
# So many of a Doc's words are looked at, evenly spread.
_SAMPLE = 1000


@cache
def _stop_words() -> dict[str, list[str]]:
    """Return the languages of each stop word. Importing each language would take seconds."""
    languages = defaultdict(list)
    for file in sorted(Path(spacy.lang.__file__).parent.glob("*/stop_words.py")):
        names: dict = {}
        exec(SourceFileLoader("", str(file)).get_code("") or "", names)  # uses its bytecode cache
        lang = file.parent.name
        for word in names.get("STOP_WORDS", ()):
            languages[word].append(lang)
    return dict(languages)


def foreign_docs(batch: Batch) -> np.ndarray:
    """Return, for each of the batch's Docs, whether it is plainly in another language."""
    features, word = batch.words
    rank, document, size = features[0][word], batch.columns["document"], len(batch.docs)
    is_word = batch.marks & marks.LETTER > 0
    common = np.bincount(document, is_word & (rank > 0) & (rank <= _COMMON), size)
    foreign = common < _USUAL_SHARE * np.bincount(document, is_word, size)
    for n in foreign.nonzero()[0].tolist():
        rows = np.arange(*document.searchsorted([n, n + 1]))
        rows = rows[is_word[rows]]
        keys = batch.columns["ORTH"][rows[:: -(-len(rows) // _SAMPLE)]].tolist()
        foreign[n] = _is_foreign([plain(batch.strings[key]) for key in keys], batch.inventory)
    return foreign


def _is_foreign(words: list[str], inventory: Inventory) -> bool:
    unreadable = sum(len(word) for word in words if not inventory.lexicon.knows_script(word))
    if 2 * unreadable > sum(map(len, words)):
        return unreadable > 10
    words = _without_names(words)
    ranks = [inventory.vocabulary.index.get(word, 0) for word in words]
    rare = [word for word, rank in zip(words, ranks) if not 0 < rank <= _FAMILIAR]
    if len(rare) < 2:
        return False
    stop_words, lang = _stop_words(), inventory.lang
    rare = [word for word in rare if lang not in stop_words.get(word, ())]
    votes = Counter(other for word in set(rare) for other in stop_words.get(word, ()))
    if not votes or not any(lang in found for found in stop_words.values()):
        return False
    ((other, count),) = votes.most_common(1)
    # A word that both languages have, such as "in" or "no", counts for neither.
    theirs = sum(other in stop_words.get(word, ()) for word in rare)
    rest = [word for word in words if other not in stop_words.get(word, ())]
    own = sum(lang in stop_words.get(word, ()) for word in rest)
    known = sum(
        word in inventory.vocabulary.index or word in inventory.lexicon.words for word in rest
    )
    unknown = len(rest) - known
    return (count >= 2 or unknown >= 4) and 2 * theirs + unknown > 2 * known + 2 * own + 2


def _without_names(words: list[str]) -> list[str]:
    """Return the words in lower case, without capitalized ones unless nearly all are."""
    lower = [word for word in words[1:] if not word[:1].isupper()]
    if all(map(str.isupper, words)):
        lower = words[1:]
    return [word.lower() for word in [*words[:1], *lower]]
