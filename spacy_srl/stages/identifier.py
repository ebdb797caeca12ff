"""Which candidates are arguments at all."""

from dataclasses import replace

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.pairs import Pairs
from ..kernels.functions import sigmoid, to_host
from ..layers.losses import binary_cross_entropy
from ..layers.pair_sum import PairScores
from .base import Losses, Stage


class Identifier(Stage[Pairs, Pairs]):
    """Keeps the pairs that are likely enough to be arguments, so that the labeler sees few."""

    def __init__(self, scorer: Model, *, threshold: float) -> None:
        super().__init__("identifier", scorer=scorer)
        self.scorer, self.threshold = scorer, threshold

    def prepare(self, pairs: Pairs, gold: Batch) -> Pairs:
        self.scorer.initialize(X=pairs, Y=np.zeros((len(pairs), 1)))
        return pairs

    def predict(self, pairs: Pairs) -> Pairs:
        return self._kept(pairs, self.scorer.predict(pairs), False)

    def learn(self, pairs: Pairs, gold: Batch) -> tuple[Pairs, Losses]:
        pair, answers = pairs.answers(gold.arguments)
        truth = np.bincount(pair, answers.score, len(pairs))
        output, backprop = self.scorer(pairs, True)
        loss, gradient = binary_cross_entropy(output.scores, truth)
        backprop(gradient)
        return self._kept(pairs, output, truth > 0), {"identifier": loss}

    def _kept(self, pairs: Pairs, output: PairScores, needed: np.ndarray | bool) -> Pairs:
        identified = to_host(sigmoid(output.scores))[:, 0]
        scored = replace(pairs, identified=identified, hidden=pairs.hidden + output.hidden)
        return scored.select(((identified >= self.threshold) | needed).nonzero()[0])


def build_identifier(scorer: Model, *, threshold: float = 0.02) -> Model:
    """Build the stage that prunes the candidates.

    scorer: a pair scorer with one class.
    threshold: the least probability of being an argument with which a candidate is kept.
    """
    return Identifier(scorer, threshold=threshold)
