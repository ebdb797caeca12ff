"""The labeler of the tensor method: assignment decoding, and max-margin training."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
from thinc.api import Model

from ...batch.batch import Arguments, Batch
from ...batch.pairs import LabeledPairs, Pairs
from ...decoding.assignment import best_assignment
from ...layers.corpus_features import COLLECT, collect_features
from ...layers.pair_sum import PairScores
from ...stages.arguments import chosen_roles, on_subtrees
from ...stages.base import Losses
from ...stages.labeler import Labeler, gold_roles
from .scorer import SparseTensor


class Learner(Protocol):
    """Changes the weights itself, since its step needs the loss, which no optimizer sees.

    Pairs come with their gold role numbers. `unique` tells the roles that do not repeat.
    """

    def start(
        self, model: SparseTensor, corpus: Sequence[tuple[Pairs, np.ndarray]], unique: np.ndarray
    ) -> None:
        """Choose the first weights, given the whole training corpus."""

    def learn(
        self, model: SparseTensor, pairs: Pairs, gold: np.ndarray, unique: np.ndarray
    ) -> float:
        """Change the weights on one batch, and return its loss."""


class MarginLabeler(Labeler):
    """A labeler whose learner changes the weights itself, on margins and not probabilities."""

    scorer: SparseTensor

    def __init__(
        self, scorer: Model, learner: Learner, *, repeat_rate: float, sharpness: float
    ) -> None:
        if not isinstance(scorer, SparseTensor):
            raise ValueError("MarginLabeler needs spacy_srl.SparseTensor.v1 as its scorer.")
        super().__init__(scorer, None, repeat_rate=repeat_rate, min_score=0.0)
        self.learner, self.sharpness = learner, sharpness
        self.attrs[COLLECT] = _collect

    def prepare(self, pairs: Pairs, gold: Batch) -> LabeledPairs:
        """Return the next stage's sample. The scorer was initialized on the whole corpus."""
        return self.predict(pairs)

    def _score(self, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
        output, backprop = super()._score(pairs, is_train)
        return PairScores(output.scores * self.sharpness), backprop

    def decode(self, pairs: LabeledPairs) -> Arguments:
        """Choose the roles with the highest sum of margins, as training does."""
        pairs = pairs.select((pairs.roles.argmax(axis=1) > 0).nonzero()[0])
        roles = best_assignment(np.log(pairs.roles + 1e-37), pairs.predicate, pairs.rules.unique)
        found = chosen_roles(pairs, pairs.roles, roles, pairs.token, pairs.token)
        return on_subtrees(pairs.batch, found)

    def learn(self, pairs: Pairs, gold: Batch) -> tuple[Pairs, Losses]:
        """Let the learner change the weights, and return its loss."""
        roles = gold_roles(gold, pairs.match(gold.arguments))
        unique = self.unique_roles(gold.inventory)
        return pairs, {"margin": self.learner.learn(self.scorer, pairs, roles, unique)}


def _collect(labeler: MarginLabeler, corpus: Sequence[Pairs]) -> None:
    scorer, unique = labeler.scorer, labeler.unique_roles(corpus[0].batch.inventory)
    collect_features(scorer, corpus)
    scorer.initialize(X=corpus[0], Y=np.zeros((0, len(unique))))
    roles = [gold_roles(pairs.batch, pairs.match(pairs.batch.arguments)) for pairs in corpus]
    labeler.learner.start(scorer, list(zip(corpus, roles)), unique)


def build_margin_labeler(
    scorer: Model, learner: Any, *, repeat_rate: float = 0.02, sharpness: float = 6.0
) -> Model:
    """Build the labeler of Lei et al. (2015), which decodes by assignment and learns by margin.

    scorer: a SparseTensor.
    learner: changes its weights, such as spacy_srl.PassiveAggressive.v1.
    repeat_rate: a role is given at most once a frame, unless training repeats it more often.
    sharpness: an argument's score is the softmax of the margins times this.
    """
    return MarginLabeler(scorer, learner, repeat_rate=repeat_rate, sharpness=sharpness)
