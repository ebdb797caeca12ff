"""Which candidates are arguments at all."""

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.pairs import Pairs
from ..kernels.functions import sigmoid, to_host
from ..layers.losses import binary_cross_entropy
from .base import Losses, Stage


class Identifier(Stage):
    """Keeps the pairs whose probability reaches `threshold`, so the labeler sees few.

    scorer: a pair scorer with one class.
    """

    def __init__(self, scorer: Model, threshold: float) -> None:
        super().__init__("identifier", {"scorer": scorer})
        self.threshold = threshold

    def prepare(self, batch: Batch, gold: Batch) -> None:
        pairs = pairs_of(batch)
        self.layer("scorer").initialize(X=pairs, Y=np.zeros((len(pairs), 1)))
        self.layer("scorer").predict(pairs)

    def annotate(self, batch: Batch) -> None:
        pairs = pairs_of(batch)
        pairs.identified = to_host(sigmoid(self.layer("scorer").predict(pairs)))[:, 0]
        batch.pairs = pairs.select((pairs.identified >= self.threshold).nonzero()[0])

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        pairs = pairs_of(batch)
        is_argument = pairs.match(gold.arguments) >= 0
        scores, backprop = self.layer("scorer")(pairs, True)
        loss, gradient = binary_cross_entropy(scores, is_argument.astype(np.int64))
        backprop(gradient)
        pairs.identified = to_host(sigmoid(scores))[:, 0]
        batch.pairs = pairs.select(
            (is_argument | (pairs.identified >= self.threshold)).nonzero()[0]
        )
        return {"identifier": loss}


def pairs_of(batch: Batch) -> Pairs:
    assert batch.pairs is not None
    return batch.pairs


def build_identifier(scorer: Model, threshold: float = 0.02) -> Model:
    return Identifier(scorer, threshold)
