"""A Doc's text by token index, read once for all of its frames."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy
from spacy.attrs import IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from .records import Arg, Proposition

# Keys of `doc.user_data`: the document's id, its input's other fields, and the model's name.
FIELDS, MODEL = "srl_fields", "srl_model"
ABOUT = ("id", FIELDS, MODEL)


def extent(arg: Arg) -> tuple[int, int]:
    """Return the argument's tokens: its span, or its head if it has none."""
    if arg.start is None or arg.end is None:
        assert arg.head is not None
        return arg.head, arg.head + 1
    return arg.start, arg.end


class DocText:
    """A Doc's words, character offsets and text, which are quicker to read than its Tokens.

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
        """Return the text of tokens `start:end`."""
        return self.whole[self.starts[start] : self.ends[end - 1]]

    def of(self, arg: Arg) -> str:
        """Return the text of an argument's span, or of its head if it has no span."""
        start, end = extent(arg)
        return self.whole[self.starts[start] : self.ends[end - 1]]

    def characters(self, start: int, end: int) -> tuple[int, int]:
        """Return the offsets of tokens `start:end` in the whole document."""
        return self.offset + self.starts[start], self.offset + self.ends[end - 1]

    def sentences(self, propositions: Sequence[Proposition]) -> list[tuple[int, int]]:
        """Return the Doc's sentences, together with those that only its frames know of."""
        size = len(self.words)
        edges = (edge for proposition in propositions for edge in proposition.sentence)
        starts = [
            start
            for start, end in pairwise(sorted({0, *self._sentence_starts, *edges, size}))
            if not self.text(start, end).isspace()
        ]
        return list(pairwise([0, *starts[1:], size])) if size else []


def set_sentence_starts(doc: Doc, starts: Sequence[int]) -> None:
    """Say that sentences start at these tokens of an unparsed Doc, and at no others."""
    # Setting `token.is_sent_start` searches the whole Doc for a parse each time.
    flags: Any = numpy.full((len(doc), 1), -1)
    flags[list(starts)] = 1
    doc.from_array([SENT_START], flags.astype(numpy.uint64))
