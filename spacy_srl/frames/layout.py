"""Where a Doc's tokens and sentences lie, worked out once for all of its frames."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from spacy.attrs import IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .records import Arg, Proposition
from .views import extent

# Repeating a longer "sentence" for each of its frames would take quadratic time and space.
MAX_PASSAGE = 250


class Layout:
    """A Doc's words and text by token index.

    `doc.user_data["offset"]` says where a Doc that is a piece of a document starts in it.
    """

    def __init__(self, doc: Doc) -> None:
        columns = doc.to_array([ORTH, IDX, LENGTH, SPACY, SENT_START]).T
        orths, starts, lengths, spaces, sentence_starts = columns
        strings = doc.vocab.strings
        self.offset: int = doc.user_data.get("offset", 0)
        self.words: list[str] = [strings[orth] for orth in orths.tolist()]
        self.starts: list[int] = starts.tolist()
        self.ends: list[int] = (starts + lengths).tolist()
        self.whole = "".join([w + " " if s else w for w, s in zip(self.words, spaces.tolist())])
        self._sentence_starts: list[int] = (sentence_starts == 1).nonzero()[0].tolist()

    def text(self, start: int, end: int) -> str:
        return self.whole[self.starts[start] : self.ends[end - 1]]

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """The offsets of tokens `start:end` in the whole document."""
        return self.offset + self.starts[start], self.offset + self.ends[end - 1]

    def sentences(self, propositions: Sequence[Proposition]) -> list[tuple[int, int]]:
        """The Doc's sentences, together with those that only its frames know of."""
        size = len(self.words)
        edges = (edge for proposition in propositions for edge in proposition.sentence)
        starts = [
            start
            for start, end in pairwise(sorted({0, *self._sentence_starts, *edges, size}))
            if not self.text(start, end).isspace()
        ]
        return list(pairwise([0, *starts[1:], size])) if size else []


def marked_spans(proposition: Proposition) -> list[Arg]:
    """The predicate with its adjoining particles as one `V`, and the other spans, in text order.

    They can overlap where a noun is its own argument, or tokens have been merged. Then `V`, or
    else the earlier one, keeps the tokens, and a span with none left is dropped.
    """
    at = proposition.predicate
    last = max([at + 1, *(extent(a)[1] for a in proposition.args if a.role == "V")])
    marked, done = [Arg("V", at, last, at, proposition.score)], 0
    for arg in sorted(proposition.args, key=extent):
        start, end = extent(arg)
        start = max(start, done)
        if start < last and end > at:
            start, end = (start, at) if start < at else (last, end)
        if start < end:
            marked.append(
                arg._replace(role="C-V" if arg.role == "V" else arg.role, start=start, end=end)
            )
            done = end
    return sorted(marked, key=extent)


def passage(proposition: Proposition) -> tuple[int, int]:
    """The tokens to show with a frame: its sentence or, if that is very long, the frame's own."""
    start, end = proposition.sentence
    if end - start > MAX_PASSAGE:
        start, end = proposition.predicate, proposition.predicate + 1
    for first, last in map(extent, proposition.args):
        start, end = min(start, first), max(end, last)
    return start, end


def passages(
    propositions: Sequence[Proposition],
) -> Iterator[tuple[tuple[int, int], list[Proposition]]]:
    """Each passage that has frames, with those frames."""
    return ((where, list(group)) for where, group in groupby(propositions, passage))
