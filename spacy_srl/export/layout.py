"""Where a Doc's tokens and sentences lie, worked out once for all of its frames."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from spacy.attrs import IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from ..frames import extent
from ..records import Proposition

# Repeating a longer "sentence" for each of its frames would take quadratic time and space.
MAX_PASSAGE = 250


class Layout:
    """A Doc's words and text by token index. `offset` is where the Doc starts in its document."""

    def __init__(self, doc: Doc, offset: int = 0) -> None:
        columns = doc.to_array([ORTH, IDX, LENGTH, SPACY, SENT_START]).T
        orths, starts, lengths, spaces, sentence_starts = columns
        strings = doc.vocab.strings
        self.offset = offset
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
        cuts = set(self._sentence_starts)
        for start, end in {proposition.sentence for proposition in propositions}:
            while end < size and end not in cuts and self.words[end].isspace():
                end += 1
            cuts.update((start, end))
        return list(pairwise(sorted({0, *cuts, size})))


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
