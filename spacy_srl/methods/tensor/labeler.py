"""The labeler of the tensor method: assignment decoding, and max-margin training."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from thinc.api import Model

from ...batch.batch import Batch
from ...batch.pairs import Pairs
from ...decoding.assignment import best_assignment
from ...kernels.arrays import Array
from ...layers.study import study
from ...stages.arguments import chosen_roles, on_subtrees
from ...stages.base import Losses
from ...stages.identifier import pairs_of
from ...stages.labeler import Labeler, gold_roles
from .scorer import SparseTensor


class Learner(Protocol):
    """Changes the weights itself, since its step needs the loss, which no optimizer sees.

    Pairs come with their gold role numbers. `unique` tells the roles that do not repeat.
    """

    def start(
        self, model: SparseTensor, corpus: Sequence[tuple[Pairs, np.ndarray]], unique: np.ndarray
    ) -> None: ...

    def learn(
        self, model: SparseTensor, pairs: Pairs, gold: np.ndarray, unique: np.ndarray
    ) -> float: ...


class MarginLabeler(Labeler):
    """sharpness: an argument's score is the softmax of the margins times this."""

    def __init__(
        self, scorer: Model, learner: Learner, repeat_rate: float, sharpness: float
    ) -> None:
        if not isinstance(scorer, SparseTensor):
            raise ValueError("MarginLabeler needs spacy_srl.SparseTensor.v1 as its scorer.")
        super().__init__(scorer, None, repeat_rate, 0.0)
        self.learner, self.sharpness = learner, sharpness
        self.attrs["study"] = _study

    def prepare(self, batch: Batch, gold: Batch) -> None:
        """Nothing is left to do: the scorer was initialized on the whole corpus."""

    def _scores(self, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
        scores, backprop = super()._scores(pairs, is_train)
        return scores * self.sharpness, backprop

    def decode(self, pairs: Pairs, chances: np.ndarray) -> None:
        likely = (chances.argmax(axis=1) > 0).nonzero()[0]
        pairs, chances = pairs.select(likely), chances[likely]
        unique = self.unique_roles(pairs.batch)
        roles = best_assignment(np.log(chances + 1e-37), pairs.predicate, unique)
        found = chosen_roles(pairs, chances, roles, pairs.token, pairs.token)
        pairs.batch.arguments = on_subtrees(pairs.batch, found)

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        pairs, unique = pairs_of(batch), self.unique_roles(batch)
        roles = gold_roles(gold, pairs.match(gold.arguments))
        return {"margin": self.learner.learn(self.layer("scorer"), pairs, roles, unique)}


def _study(labeler: MarginLabeler, corpus: Sequence[Pairs]) -> None:
    scorer, unique = labeler.layer("scorer"), labeler.unique_roles(corpus[0].batch)
    study(scorer, corpus)
    scorer.initialize(X=corpus[0], Y=np.zeros((0, len(unique))))
    roles = [gold_roles(pairs.batch, pairs.match(pairs.batch.arguments)) for pairs in corpus]
    labeler.learner.start(scorer, list(zip(corpus, roles)), unique)


def build_margin_labeler(
    scorer: Model, learner: Any, repeat_rate: float = 0.02, sharpness: float = 6.0
) -> Model:
    return MarginLabeler(scorer, learner, repeat_rate, sharpness)
