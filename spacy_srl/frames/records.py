"""How annotations are stored on a Doc.

Each predicate has one plain record under a Token extension, with character offsets relative
to the predicate. Only that survives bytes, pickle, DocBin, `Doc.from_docs`, `Span.as_doc`
and retokenizing. Format 2:

    (2, word, roleset, kind, score, sentence start, sentence end,
     ((role, start, end, head, score), ...), tree)

`trees.py` explains the tree's bytes, which may be empty. Format 1 is the same without them.

Components write records straight from arrays. Other code reads and writes them as
`Proposition`s, which count in tokens.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc, Span

from .trees import Word, pack_trees, unpack_trees

FORMAT_VERSION = 2
READABLE_FORMATS = (1, 2)
KINDS = ("verb", "noun", "adjective", "auxiliary")
# Roles that mark further words of the predicate: beside it, and apart from it.
PARTICLE_ROLES = ("V", "C-V")

RECORD = "srl_record"
MARK = "srl_given"

# A Doc's records, by their keys in `user_data`.
Records = dict[tuple, tuple]

# What views have derived from a Doc's records. Writing records drops it.
derived: WeakKeyDictionary[Doc, Any] = WeakKeyDictionary()


class Arg(NamedTuple):
    """A role on tokens `start:end`. A corpus may lack the span or the head, but not both."""

    role: str
    start: int | None
    end: int | None
    head: int | None
    score: float = 1.0


class Proposition(NamedTuple):
    """A frame in token indices. An unknown roleset or kind is the empty string.

    `args` includes the particle roles. A `V` argument holds only the words on one side of the
    predicate, never the predicate.
    """

    predicate: int
    roleset: str
    args: Sequence[Arg]
    sentence: tuple[int, int]
    kind: str = ""
    score: float = 1.0


def make_records(offsets: Iterable[int], *fields: Iterable) -> Iterator[tuple[tuple, tuple]]:
    """Return items for `user_data`, from the predicates' offsets and the later fields."""
    keys = zip(repeat("._."), repeat(RECORD), offsets, repeat(None))
    return zip(keys, zip(repeat(FORMAT_VERSION), *fields))


def set_records(doc: Doc, records: Records) -> None:
    """Replace the Doc's frames."""
    _replace(doc, RECORD, records)


def set_propositions(
    doc: Doc, propositions: Iterable[Proposition], *, tree: Sequence[Word] = ()
) -> None:
    """Replace the Doc's frames, and the tree that is stored with them."""
    starts, ends = _offsets(doc)
    rows = []
    for predicate, roleset, args, (first, last), kind, score in propositions:
        at = starts[predicate]
        stored_args = [
            (
                role,
                None if start is None else starts[start] - at,
                None if end is None else ends[end - 1] - at,
                None if head is None else starts[head] - at,
                confidence,
            )
            for role, start, end, head, confidence in args
        ]
        sentence = starts[first] - at, ends[last - 1] - at
        rows.append((at, doc[predicate].text, roleset, kind, score, *sentence, tuple(stored_args)))
    places = [(at, at + first, at + last) for at, *_, first, last, _ in rows] if tree else []
    trees = pack_trees(tree, places) if tree else repeat(b"")
    set_records(doc, dict(make_records(*zip(*rows), trees)) if rows else {})


def get_propositions(doc: Doc) -> list[Proposition]:
    """Return the Doc's frames in token order.

    An offset inside a merged token widens to that token. An argument that `Span.as_doc` has
    cut off is left out.
    """
    stored = _stored_records(doc)
    if not stored:
        return []
    starts, ends = _offsets(doc)
    valid = [(at, r) for at, r in stored if _locate(doc, starts, at, r[1]) is not None]
    return place_records(valid, starts, ends[-1] if ends else 0)


def valid_records(doc: Doc, text: str) -> list[tuple[int, tuple]]:
    """Return in order the (offset, record) pairs whose predicate stands in the Doc's `text`."""
    return [(at, r) for at, r in _stored_records(doc) if at >= 0 and text.startswith(r[1], at)]


def stored_tree(records: Iterable[tuple[int, tuple]], size: int) -> list[Word]:
    """Return the words of the trees in these valid records, of a text with `size` characters."""
    return unpack_trees([(at + r[5], r[8]) for at, r in records if r[0] > 1], size)


def place_records(
    records: Iterable[tuple[int, tuple]], starts: Sequence[int], size: int
) -> list[Proposition]:
    """Return valid records as propositions that count in the tokens or words at these `starts`."""
    found = []
    for at, record in records:
        roleset, kind, score, first, last, stored_args = record[2:8]
        args = [
            Arg(
                role,
                None if start is None else bisect_right(starts, at + start) - 1,
                None if end is None else bisect_left(starts, at + end),
                None if head is None else bisect_right(starts, at + head) - 1,
                confidence,
            )
            for role, start, end, head, confidence in stored_args
            if (0 <= at + head < size if start is None else at + start >= 0 and at + end <= size)
        ]
        sentence = max(bisect_right(starts, at + first) - 1, 0), bisect_left(starts, at + last)
        predicate = bisect_right(starts, at) - 1
        found.append(Proposition(predicate, roleset, args, sentence, kind, score))
    return found


def _stored_records(doc: Doc) -> list[tuple[int, tuple]]:
    stored = _stored(doc, RECORD)
    for _, record in stored:
        if record[0] not in READABLE_FORMATS:
            raise ValueError(
                f"This Doc's frames have format {record[0]!r}, and this spacy_srl reads formats "
                f"up to {FORMAT_VERSION}. Upgrade spacy_srl."
            )
    return stored


def has_records(doc: Doc) -> bool:
    """Tell whether any frame is stored on the Doc."""
    return any(_keys(doc.user_data, RECORD))


def mark_predicates(doc: Doc, indices: Iterable[int]) -> None:
    """Name the tokens that a component with `predicates="given"` labels, in place of any before."""
    if isinstance(doc, Span):
        raise TypeError("mark_predicates takes a Doc, not a Span. Pass span.doc and its indices.")
    mark_tokens(doc, MARK, indices)


def mark_tokens(doc: Doc, name: str, indices: Iterable[int]) -> None:
    """Store a set of possible predicates under this name, in place of any before."""
    marks = {}
    for i in indices:
        if not 0 <= i < len(doc):
            raise IndexError(f"Predicate index {i} is outside this Doc of {len(doc)} tokens.")
        token = doc[i]
        if token.is_space:
            raise ValueError(f"Token {i} is whitespace and cannot be a predicate.")
        marks["._.", name, token.idx, None] = token.text
    _replace(doc, name, marks)


def marked_predicates(doc: Doc) -> list[int]:
    """Return the tokens named by `mark_predicates`, in order."""
    return marked_tokens(doc, MARK)


def marked_tokens(doc: Doc, name: str) -> list[int]:
    """Return the tokens that `mark_tokens` has stored under this name, in order."""
    stored = _stored(doc, name)
    starts = _offsets(doc)[0] if stored else []
    located = (_locate(doc, starts, at, word) for at, word in stored)
    return sorted({i for i in located if i is not None})


def _offsets(doc: Doc) -> tuple[list[int], list[int]]:
    starts, lengths = doc.to_array([IDX, LENGTH]).T
    return starts.tolist(), (starts + lengths).tolist()


def _keys(data: dict, name: str) -> Iterator[tuple]:
    return (k for k in data if type(k) is tuple and len(k) == 4 and k[1] == name)


def _stored(doc: Doc, name: str) -> list[tuple[int, Any]]:
    """The (character offset, value) pairs of a Token extension, in order."""
    data: dict = doc.user_data
    return sorted([(k[2], data[k]) for k in _keys(data, name) if data[k] is not None])


def _replace(doc: Doc, name: str, values: dict) -> None:
    data: dict = doc.user_data
    if data:
        for key in list(_keys(data, name)):
            del data[key]
    data.update(values)
    if derived:
        derived.pop(doc, None)


def _locate(doc: Doc, starts: list[int], at: int, word: str) -> int | None:
    """The token that holds `word` at offset `at`. `as_doc` leaves keys for which none does."""
    i = bisect_right(starts, at) - 1
    if i < 0:
        return None
    if starts[i] == at and doc[i].text == word:
        return i
    text = doc[i : bisect_left(starts, at + len(word))].text
    return i if text.startswith(word, at - starts[i]) else None
