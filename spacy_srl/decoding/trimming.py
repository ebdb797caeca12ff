"""Takes stray punctuation off the ends of spans."""

import unicodedata
from dataclasses import replace

from ..batch.batch import Arguments, Batch
from ..vocabulary.marks import BRACKETS, MARK, QUOTES
from ..vocabulary.spelling import plain

_PARTNERS = BRACKETS | {closing: opening for opening, closing in BRACKETS.items()}
# Besides currency signs, these are part of the number or the name that they stand at.
_BEFORE, _AFTER = "#@+~§¿¡", "%+°‰#®™"


def trim(batch: Batch, arguments: Arguments) -> Arguments:
    """Shorten each span until it starts and ends with a word, or with a mark that belongs to it.

    A quote or bracket belongs if its partner is in the span. The head always stays.
    """
    if not len(arguments):
        return arguments
    is_mark = batch.marks & MARK > 0
    doubtful = (is_mark[arguments.start] | is_mark[arguments.end - 1]).nonzero()[0]
    starts, ends = arguments.start.copy(), arguments.end.copy()
    for i in doubtful.tolist():
        start, end, head = starts[i], ends[i], arguments.head[i]
        words = [plain(batch.strings[key]) for key in batch.columns["ORTH"][start:end].tolist()]
        while True:
            if start < head and is_mark[start] and not _belongs(words, 0):
                start, words = start + 1, words[1:]
            elif end - 1 > head and is_mark[end - 1] and not _belongs(words, -1):
                end, words = end - 1, words[:-1]
            else:
                break
        starts[i], ends[i] = start, end
    return replace(arguments, start=starts, end=ends)


def _belongs(words: list[str], edge: int) -> bool:
    """Tell whether the mark at the span's first (0) or last (-1) place is part of the span."""
    mark, is_last = words[edge], edge < 0
    if not mark:
        return False
    if mark in _PARTNERS:
        return (mark in BRACKETS) != is_last and words.count(_PARTNERS[mark]) >= words.count(mark)
    if mark[0] in QUOTES:
        is_possessive = is_last and mark == "'" and words[-2].endswith(("s", "S", "x", "z"))
        return is_possessive or words.count(mark) % 2 == 0
    return unicodedata.category(mark[0]) in ("Sc", "So") or mark in (_AFTER if is_last else _BEFORE)
