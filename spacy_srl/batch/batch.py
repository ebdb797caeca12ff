"""Sentences as flat arrays: what every stage reads and fills in.

A row is a word, which is usually a token that is not whitespace: see `words.py`.
Gold annotation is a second Batch with the same rows.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeVar

import numpy as np
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc

from ..frames.records import KINDS
from ..kernels.arrays import Table, objects, offsets, ragged
from ..kernels.vectors import Vectors
from ..vocabulary.inventory import Inventory
from .trees import Tree

# The "covered" column of complete annotation.
ALL_COVERED = 2 ** len(KINDS) - 1
BatchT = TypeVar("BatchT", bound="Batch")
# A head, or an end of a span, that the annotation does not give.
UNKNOWN = -1


@dataclass
class Predicates(Table):
    """A batch's predicates, sorted by token. An unknown roleset or kind is the empty string."""

    token: np.ndarray
    roleset: np.ndarray
    kind: np.ndarray
    score: np.ndarray

    @classmethod
    def at(
        cls, tokens: Sequence[int] | np.ndarray = (), score: np.ndarray | None = None
    ) -> "Predicates":
        """Make predicates at these rows, with no roleset or kind."""
        blank = objects([""] * len(tokens))
        score = np.ones(len(tokens)) if score is None else score
        return cls(np.asarray(tokens, dtype=np.int64), blank, blank.copy(), score)


@dataclass
class Arguments(Table):
    """A batch's arguments, sorted by predicate. The head, or both ends, may be UNKNOWN."""

    predicate: np.ndarray  # a position in Predicates
    role: np.ndarray
    start: np.ndarray
    end: np.ndarray
    head: np.ndarray
    score: np.ndarray

    @classmethod
    def none(cls) -> "Arguments":
        """Make a table without arguments."""
        empty = np.zeros(0, dtype=np.int64)
        return cls(empty, objects([]), empty, empty, empty, np.zeros(0))

    def certain(self) -> "Arguments":
        """Return the arguments with a score of 1."""
        return replace(self, score=np.ones(len(self)))

    def likely(self) -> "Arguments":
        """Of a teacher's alternatives, return those that it holds more likely than not."""
        return self[self.score > 0.5].certain()


@dataclass
class Batch:
    """Sentences as flat arrays, with a row for each word. Stages change copies, never their input.

    columns: (rows,) arrays. Upper-case names are spaCy attributes, with strings as hashes and 0
        for unknown. The others:
        document: the Doc's number in `docs`. `words.py` lists the rest that reading a Doc gives.
        given: 1 if the Doc says that the word starts a sentence, -1 if it says not, and else 0.
        covered: in a gold batch, a bit for each of KINDS. It is set if a word of that kind
            without a frame is known to be no predicate.
    lengths: (sentences,)
    heads: (rows,) each token's head; a root is its own, and an unknown head is UNKNOWN.
    """

    strings: StringStore
    inventory: Inventory
    columns: dict[str, np.ndarray]
    lengths: np.ndarray
    heads: np.ndarray
    predicates: Predicates = field(default_factory=Predicates.at)
    arguments: Arguments = field(default_factory=Arguments.none)
    docs: Sequence[Doc] = ()

    def __len__(self) -> int:
        return len(self.heads)

    @cached_property
    def starts(self) -> np.ndarray:
        """(sentences,) each sentence's first row."""
        return offsets(self.lengths)

    @cached_property
    def sentence(self) -> np.ndarray:
        """(rows,) each token's sentence number."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    @cached_property
    def tree(self) -> Tree:
        """The sentences' trees, in which a word with an unknown head counts as a root."""
        return Tree(np.where(self.heads < 0, np.arange(len(self)), self.heads), self.sentence)

    @cached_property
    def relations(self) -> np.ndarray:
        """(rows,) the inventory's number for each token's relation; 0 if it has none."""
        return self.inventory.labels["DEP"].numbers(self.columns["DEP"])

    @cached_property
    def _word_features(self) -> tuple[np.ndarray, np.ndarray]:
        keys, word = np.unique(self.columns["ORTH"], return_inverse=True)
        return self.inventory.word_features(keys, self.strings), word

    @property
    def words(self) -> tuple[np.ndarray, np.ndarray]:
        """(features, distinct words) vocabulary number, hashes and class, and each row's word."""
        features, word = self._word_features
        return features[:-1], word

    @cached_property
    def marks(self) -> np.ndarray:
        """(rows,) each word's `mark_bits`."""
        features, word = self._word_features
        return features[-1][word]

    def _changed(self: BatchT, *stale: str, **fields: object) -> BatchT:
        """Copy the batch with other fields, keeping what is cached except for `stale`."""
        batch = object.__new__(type(self))
        batch.__dict__ = {k: v for k, v in (vars(self) | fields).items() if k not in stale}
        return batch

    def with_syntax(self: BatchT, heads: np.ndarray, columns: dict[str, np.ndarray]) -> BatchT:
        """Return the batch with this tree, and these tags and relations."""
        return self._changed("tree", "relations", heads=heads, columns=self.columns | columns)

    def with_predicates(self: BatchT, predicates: Predicates) -> BatchT:
        """Return the batch with these predicates."""
        return self._changed(predicates=predicates)

    def with_arguments(self: BatchT, arguments: Arguments) -> BatchT:
        """Return the batch with these arguments of its predicates."""
        return self._changed(arguments=arguments)

    def with_vectors(self, vectors: Vectors) -> "EncodedBatch":
        """Return the batch with a vector for each row."""
        batch = object.__new__(EncodedBatch)
        batch.__dict__ = vars(self) | {"vectors": vectors}
        return batch

    def has(self, column: str, names: Iterable[str]) -> np.ndarray:
        """Return, for each row, whether its string in the column is one of these."""
        return np.isin(self.columns[column], np.array([*map(get_string_id, names)], np.uint64))

    def label_name(self, column: str, key: int) -> str:
        """The text of a tag or relation. A predicted one need not be among the Docs' strings."""
        labels = self.inventory.labels[column]
        return (
            labels.names[labels.numbers(np.array([key], dtype=np.uint64))[0]] or self.strings[key]
        )

    def take(self, starts: np.ndarray, lengths: np.ndarray) -> "Batch":
        """A batch whose sentences are these ranges of rows.

        A token whose head is cut off becomes a root. A span is shortened to its range, and an
        argument with nothing left in the range is dropped.
        """
        sentence, rows = ragged(starts, lengths)
        ends, shift = starts + lengths, offsets(lengths) - starts
        heads = self.heads[rows]
        inside = (heads >= starts[sentence]) & (heads < ends[sentence])
        heads = np.where(heads < 0, UNKNOWN, np.where(inside, heads, rows) + shift[sentence])
        columns = {name: column[rows] for name, column in self.columns.items()}
        taken = Batch(self.strings, self.inventory, columns, lengths, heads, docs=self.docs)
        if not len(self.predicates):
            return taken

        first, last = self.predicates.token.searchsorted([starts, ends])
        sentence, chosen = ragged(first, last - first)
        taken.predicates = self.predicates[chosen]
        taken.predicates.token += shift[sentence]
        first, last = self.arguments.predicate.searchsorted([chosen, chosen + 1])
        predicate, chosen = ragged(first, last - first)
        args, sentence = self.arguments[chosen], sentence[predicate]
        low, high, moved = starts[sentence], ends[sentence], shift[sentence]
        start, end = np.maximum(args.start, low), np.minimum(args.end, high)
        has_span, has_head = start < end, (args.head >= low) & (args.head < high)
        args.predicate = predicate
        args.start = np.where(has_span, start + moved, UNKNOWN)
        args.end = np.where(has_span, end + moved, UNKNOWN)
        args.head = np.where(has_head, args.head + moved, UNKNOWN)
        taken.arguments = args[has_span | has_head]
        return taken

    def sentences(self, numbers: np.ndarray) -> "Batch":
        """Return a batch of these sentences."""
        return self.take(self.starts[numbers], self.lengths[numbers])

    @staticmethod
    def concatenate(batches: Sequence["Batch"]) -> "Batch":
        """Join batches that share their strings and docs."""

        def moved(values: np.ndarray, by: int) -> np.ndarray:
            return np.where(values < 0, UNKNOWN, values + by)

        heads, predicates, arguments, rows, count = [], [], [], 0, 0
        for batch in batches:
            args = batch.arguments
            heads.append(moved(batch.heads, rows))
            predicates.append(replace(batch.predicates, token=batch.predicates.token + rows))
            positions = {k: moved(getattr(args, k), rows) for k in ("start", "end", "head")}
            arguments.append(replace(args, predicate=args.predicate + count, **positions))
            rows, count = rows + len(batch), count + len(batch.predicates)
        first = batches[0]
        return Batch(
            first.strings,
            first.inventory,
            {name: np.concatenate([b.columns[name] for b in batches]) for name in first.columns},
            np.concatenate([b.lengths for b in batches]),
            np.concatenate(heads),
            Predicates.concatenate(predicates),
            Arguments.concatenate(arguments),
            first.docs,
        )


@dataclass
class EncodedBatch(Batch):
    """A batch with (rows, width) vectors. A model without an encoder has a width of 0."""

    vectors: Vectors = field(kw_only=True)
