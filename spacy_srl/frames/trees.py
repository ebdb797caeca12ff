"""How the model's tree and tags are stored in a Doc's records.

A record holds a row for each word of its sentence that lies between the predicates before and after
its own. So a word is stored at most twice, and any slice of a Doc with a frame has all its words.
A row has the word's start and size, its head's start, and the numbers of its three tags. Starts
count characters from the sentence's. The lists of tags belong to the format: only append to them.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from struct import Struct

import numpy as np

from ..pretrained.catalogue import FALLBACK_LANGUAGE
from ..pretrained.language import event_words

POS = [""] + (
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()
)
FORMS = ["", "plural", "base", "present", "past", "gerund", "participle", "modal", "future"]
RELATIONS = [""] + (
    "acl acl:relcl advcl advmod amod appos aux aux:pass case cc cc:preconj ccomp clf compound "
    "compound:prt conj cop csubj dep det discourse dislocated expl fixed flat goeswith iobj list "
    "mark nmod nmod:poss nmod:tmod nsubj nsubj:pass nummod obj obl obl:tmod orphan parataxis punct "
    "reparandum root vocative xcomp"
).split()
# By the spaCy attribute that each comes from, the number of each tag.
TAG_COLUMNS = {
    column: {name: number for number, name in enumerate(names)}
    for column, names in (("POS", POS), ("TAG", FORMS), ("DEP", RELATIONS))
}
MAX_WORD_SIZE = 2**16 - 1
ROW_TYPE = np.dtype(
    [("start", "<i4"), ("size", "<u2"), ("head", "<i4"), *((name, "u1") for name in TAG_COLUMNS)]
)
_ROW = Struct("<iHiBBB")

# A word's start and end in the Doc, its head's start, and its numbers in POS, FORMS and RELATIONS.
Word = tuple[int, int, int, int, int, int]


def tag_code(column: str, name: str, lang: str) -> int:
    """Return the number that stands for a label of one of TAG_COLUMNS, or 0 if none does."""
    if column == "TAG":
        name = event_words(lang or FALLBACK_LANGUAGE).forms.get(name, "")
    codes = TAG_COLUMNS[column]
    return codes.get(name) or codes.get(name.partition(":")[0], 0)


def pack_trees(words: Sequence[Word], places: Sequence[tuple[int, int, int]]) -> list[bytes]:
    """Return the bytes for each predicate, given its offset and its sentence's start and end."""
    starts = [word[0] for word in words]
    own = sorted(bisect_right(starts, at) - 1 for at, _, _ in places)
    packed = []
    for at, first, last in places:
        low, high = bisect_left(starts, first), bisect_left(starts, last)
        word = bisect_right(starts, at) - 1
        before, after = bisect_left(own, word), bisect_right(own, word)
        low = max(low, own[before - 1] + 1) if before else low
        high = min(high, own[after]) if after < len(own) else high
        rows = [
            _ROW.pack(start - first, min(end - start, MAX_WORD_SIZE), head - first, *tags)
            for start, end, head, *tags in words[low:high]
        ]
        packed.append(b"".join(rows))
    return packed


def unpack_trees(parts: Iterable[tuple[int, bytes]], length: int) -> list[Word]:
    """Return the words that lie in a text of this length, from (sentence start, bytes) in order."""
    words: list[Word] = []
    done = -1
    for first, data in parts:
        low, high = done - first, length - first
        words += [
            (first + start, first + start + size, first + head, pos, form, relation)
            for start, size, head, pos, form, relation in _ROW.iter_unpack(data)
            if start > low and start + size <= high
        ]
        done = words[-1][0] if words else done
    return words
