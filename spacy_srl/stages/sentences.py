"""The sentence splitter: a small model that decides among the places where one could start."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..features.breaks import divide_loose_text, layout_features, loose_places, possible_starts
from ..kernels.arrays import Array, changes, ragged, runs, windows
from ..kernels.functions import gather, sigmoid, to_host
from ..kernels.vectors import Rows, Vectors
from ..layers.break_scorer import BreakScorer
from ..layers.dense import Dense, init_dense
from ..layers.losses import binary_cross_entropy
from ..layers.naming import LEARNED
from ..vocabulary.marks import PARAGRAPH
from .base import Losses, Stage

# The encoder reads so many words on each side of a place, and at most so many places at once.
_CONTEXT, _WINDOW = 8, 96
# Places scored at once in prediction, which bounds its memory.
_PLACES = 4000


class Sentences(Stage[Batch, np.ndarray]):
    """Tells which of a batch's rows start a sentence, where its Docs do not say.

    is_general: it was trained on its own, on much text, so training the other stages leaves it.
    """

    def __init__(
        self, encoder: Model, *, layout_width: int, threshold: float, paragraph_threshold: float
    ) -> None:
        self.encoder, self.output = encoder, Dense(1)
        self.layout = BreakScorer(layout_width) if layout_width else None
        super().__init__("sentences", encoder=encoder, output=self.output, layout=self.layout)
        self.threshold, self.paragraph_threshold = threshold, paragraph_threshold
        self.attrs.update({LEARNED: ("is_general",), "is_general": False})

    def prepare(self, batch: Batch, gold: Batch) -> np.ndarray:
        vectors = Vectors(self.encoder.initialize(X=batch).predict(batch))
        init_dense(self.output, vectors.width)
        if self.layout is not None:
            self.layout.initialize(X=([Rows(vectors)] * 2, np.zeros(0)))
        self.attrs["is_general"] = False
        return changes(gold.sentence)

    def _score(
        self, batch: Batch, rows: np.ndarray, features: np.ndarray, is_train: bool
    ) -> tuple[Array, Callable]:
        """Return (places, 1) logits for these rows, and their backward pass."""
        first, sizes = runs(changes(rows - np.arange(len(rows))))
        first, sizes = windows(first, sizes, _WINDOW)
        starts, document = rows[first], batch.columns["document"]
        low = np.maximum(starts - _CONTEXT, document.searchsorted(document[starts]))
        high = np.minimum(starts + sizes + _CONTEXT, document.searchsorted(document[starts] + 1))
        words = {"ORTH": batch.columns["ORTH"][ragged(low, high - low)[1]]}
        read = Batch(batch.strings, batch.inventory, words, high - low, words["ORTH"])
        at = rows + (read.starts - low).repeat(sizes)
        data, backprop_encoder = self.encoder(read, is_train)
        vectors = Vectors(data)
        scores, backprop_output = self.output(gather(data, at), is_train)
        if self.layout is not None:
            sides = Rows(vectors, at - 1), Rows(vectors, at)
            added, backprop_layout = self.layout((sides, features), is_train)
            scores += added

        def backprop(dY: Array) -> None:
            vectors.add_gradient(backprop_output(dY), at)
            if self.layout is not None:
                backprop_layout(dY)
            backprop_encoder(vectors.gradient)

        return scores, backprop

    def predict(self, batch: Batch) -> np.ndarray:
        is_start, is_open = batch.columns["given"] == 1, batch.columns["given"] == 0
        if not is_open.any() or not len(rows := (possible_starts(batch) & is_open).nonzero()[0]):
            return is_start
        features, probability = layout_features(batch, rows), np.zeros(len(batch))
        for at in range(0, len(rows), _PLACES):
            part = slice(at, at + _PLACES)
            scores, _ = self._score(batch, rows[part], features[:, part], False)
            probability[rows[part]] = to_host(sigmoid(scores))[:, 0] + 1e-9
        is_blank = batch.columns["gap"] == PARAGRAPH
        is_start |= probability > np.where(is_blank, self.paragraph_threshold, self.threshold)
        is_loose = loose_places(batch)
        return divide_loose_text(is_start, probability * is_loose) if is_loose.any() else is_start

    def learn(self, batch: Batch, gold: Batch) -> tuple[Batch, Losses]:
        """Learn from the gold batch's "given" column, in which 0 is unknown."""
        given = gold.columns["given"] * (gold.columns["covered"] > 0)
        rows = (possible_starts(batch) & (given != 0)).nonzero()[0]
        if not len(rows):
            return batch, {}
        scores, backprop = self._score(batch, rows, layout_features(batch, rows), True)
        loss, gradient = binary_cross_entropy(scores, (given[rows] == 1).astype(np.int64))
        backprop(gradient)
        return batch, {"sentences": loss}


def build_sentences(
    encoder: Model,
    *,
    layout_width: int = 0,
    threshold: float = 0.5,
    paragraph_threshold: float = 0.01,
) -> Model:
    """Build the sentence splitter, which cuts only after final punctuation or at a line break.

    encoder: Batch -> (rows, width) vectors. It reads a few words on each side of such a place.
    layout_width: that of a hidden layer which also sees line breaks, line lengths, list markers
        and brackets. 0 leaves it out.
    threshold: the probability at which a word starts a sentence.
    paragraph_threshold: the same after a blank line. It is not 0, so that a blank line in the
        middle of a sentence, as in double-spaced text, leaves the sentence whole.
    """
    return Sentences(
        encoder,
        layout_width=layout_width,
        threshold=threshold,
        paragraph_threshold=paragraph_threshold,
    )
