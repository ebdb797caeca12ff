"""Sentence boundaries, for Docs that have none."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import Array, changes, runs, windows
from ..kernels.functions import gather, sigmoid, sum_rows, to_host
from ..layers.dense import Dense, init_dense
from ..layers.losses import binary_cross_entropy
from .base import Losses, Stage

_WINDOW = 96
_CONTEXT = 12


class Sentences(Stage):
    """A small encoder of its own reads a Doc in overlapping windows.

    threshold: the probability at which a token starts a sentence.
    paragraph_threshold: the same after a blank line. It is not 0, so that a blank line in the
        middle of a sentence, as in double-spaced text, leaves the sentence whole.
    """

    def __init__(self, encoder: Model, threshold: float, paragraph_threshold: float) -> None:
        super().__init__("sentences", encoder=encoder, output=(output := Dense(1)))
        self.encoder, self.output = encoder, output
        self.threshold = threshold
        self.paragraph_threshold = paragraph_threshold

    def prepare(self, batch: Batch, gold: Batch) -> None:
        encoder = self.encoder.initialize(X=batch)
        init_dense(self.output, encoder.predict(batch).shape[1])

    def _score(self, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
        first, sizes = runs(changes(batch.columns["document"]))
        starts, lengths = windows(first, sizes, _WINDOW)
        document = first.searchsorted(starts, side="right") - 1
        low = np.maximum(starts - _CONTEXT, first[document])
        high = np.minimum(starts + lengths + _CONTEXT, (first + sizes)[document])
        bare = Batch(
            batch.strings, batch.inventory, {"ORTH": batch.columns["ORTH"]}, sizes, batch.heads
        )
        read = bare if len(starts) == len(first) else bare.take(low, high - low)
        rows = np.arange(len(batch)) + (read.starts - low).repeat(lengths)
        vectors, backprop_encoder = self.encoder(read, is_train)
        scores, backprop_output = self.output(vectors, is_train)
        return gather(scores, rows), lambda dY: backprop_encoder(
            backprop_output(sum_rows(dY, rows, len(read)))
        )

    def predict(self, batch: Batch) -> np.ndarray:
        """(rows,) whether each token starts a sentence."""
        probability = to_host(sigmoid(self._score(batch, False)[0]))[:, 0]
        return probability > np.where(
            batch.columns["paragraph"], self.paragraph_threshold, self.threshold
        )

    def learn(self, batch: Batch, gold: Batch) -> tuple[Batch, Losses]:
        truth = changes(gold.sentence).astype(np.int64)
        truth[changes(gold.columns["document"]) | gold.columns["unsplit"]] = -1
        truth[gold.columns["covered"] == 0] = -1
        scores, backprop = self._score(batch, True)
        loss, gradient = binary_cross_entropy(scores, truth)
        backprop(gradient)
        return batch, {"sentences": loss}


def build_sentences(
    encoder: Model, threshold: float = 0.5, paragraph_threshold: float = 0.01
) -> Model:
    return Sentences(encoder, threshold, paragraph_threshold)
