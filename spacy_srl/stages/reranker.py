"""Chooses among each predicate's likeliest argument structures (Roth and Lapata 2016)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.pairs import LabeledPairs, Pairs
from ..decoding.n_best import best_structures
from ..kernels.functions import softmax, to_device_of, to_host
from ..layers.losses import binary_cross_entropy
from ..layers.structures import Structures, StructureScorer
from .base import Losses, Stage

_TINY = 1e-6


class Lists:
    """The n-best lists of a batch, padded to (predicates, structures, slots).

    members: (predicates, slots) pairs, or -1.
    roles: (predicates, structures, slots).
    valid: (predicates, structures) whether the structure exists.
    local: (predicates, structures) the product of its candidates' own probabilities.
    """

    def __init__(self, pairs: LabeledPairs, sets: int, labellings: int) -> None:
        self.members, roles = best_structures(pairs.roles, pairs.predicate, sets, labellings)
        self.valid, self.roles = roles[:, :, 0] >= 0, np.maximum(roles, 0)
        self.is_real = (self.members >= 0)[:, None]
        own = np.where(self.is_real, pairs.roles[self.members[:, None], self.roles], 1)
        self.local = own.prod(axis=2, dtype=np.float64) * self.valid
        group, rank = self.valid.nonzero()
        structure, slot = self.roles[group, rank].nonzero()
        self.structures = Structures(
            pairs,
            pairs.predicate[self.members[group, 0]],
            structure,
            self.members[group[structure], slot],
            self.roles[group[structure], rank[structure], slot],
        )

    @property
    def log_odds(self) -> np.ndarray:
        """(existing structures,) of `local`."""
        local = self.local[self.valid]
        return np.log(local + 1e-300) - np.log(1 + _TINY - np.minimum(local, 1))


class Reranker(Stage[LabeledPairs, LabeledPairs]):
    """Logistic regression tells a list's best structure from the rest, starting from the odds
    that the other stages give it. The highest geometric mean of both probabilities wins.

    sets, labellings: how many sets of arguments a list has, and how many labellings of each.
    weight: the regression's share of the geometric mean.
    """

    def __init__(self, scorer: Model, sets: int, labellings: int, weight: float) -> None:
        if min(sets, labellings) < 1 or not 0 <= weight <= 1:
            raise ValueError(
                f"The reranker has sets = {sets}, labellings = {labellings} and weight = {weight}. "
                "Give at least 1, at least 1, and 0 to 1."
            )
        super().__init__("reranker", scorer=scorer)
        self.scorer = scorer
        self.sets, self.labellings, self.weight = sets, labellings, weight

    @property
    def is_new(self) -> bool:
        """Whether it has learned nothing yet."""
        return not (self.scorer.has_param("w") and self.scorer.get_param("w").any())

    def reset(self) -> None:
        """Start from weights that agree with the other stages."""
        self.scorer.initialize()

    def prepare(self, pairs: Pairs, gold: Batch) -> Any:
        self.reset()
        return pairs

    def predict(self, pairs: LabeledPairs) -> LabeledPairs:
        """Leave each pair only the role that the winner gives it.

        Its probability is that of all structures that agree, once the list's share of the
        probability is divided anew among them.
        """
        pairs = pairs.plausible()
        if not len(pairs):
            return pairs
        lists = Lists(pairs, self.sets, self.labellings)
        logits = lists.log_odds + to_host(self.scorer.predict(lists.structures))
        mean = np.full(lists.valid.shape, -np.inf)
        mean[lists.valid] = (1 - self.weight) * np.log(lists.local[lists.valid] + 1e-300)
        mean[lists.valid] -= self.weight * np.logaddexp(0, -logits)
        winner = lists.roles[np.arange(len(mean)), mean.argmax(axis=1)]
        moved = softmax(mean) * lists.local.sum(axis=1, keepdims=True) - lists.local
        gain = (moved[:, :, None] * (lists.roles == winner[:, None])).sum(axis=1)
        real, rows = lists.members >= 0, np.arange(len(pairs))
        probabilities = np.zeros_like(pairs.roles)
        probabilities[rows, winner[real]] = (pairs.roles[rows, winner[real]] + gain[real]).clip(
            0, 1
        )
        return replace(pairs, roles=probabilities)

    def learn(self, pairs: LabeledPairs, gold: Batch) -> tuple[LabeledPairs, Losses]:
        pairs = pairs.plausible()
        if not len(pairs):
            return pairs, {}
        lists = Lists(pairs, self.sets, self.labellings)
        # Held-out text may have roles that the labeler lacks. No structure has those right.
        labels = gold.inventory.labels["role"]
        roles = labels.numbers(gold.arguments.role)
        roles[roles == 0] = len(labels)
        right = np.append(roles, 0)[pairs.match(gold.arguments)][lists.members][:, None]
        # A wrong role is both a false argument and a missed one.
        errors = (lists.roles != right) * ((lists.roles > 0) + (right > 0) * 1) * lists.is_real
        errors = np.where(lists.valid, errors.sum(axis=2), np.inf)
        is_best = np.arange(errors.shape[1]) == (errors - lists.local / 2).argmin(axis=1)[:, None]
        scores, backprop = self.scorer(lists.structures, True)
        logits = scores + to_device_of(scores, lists.log_odds.astype(scores.dtype))
        loss, gradient = binary_cross_entropy(logits[:, None], is_best[lists.valid].astype(int))
        backprop(gradient[:, 0])
        return pairs, {"reranker": loss}


def build_reranker(
    *,
    sets: int = 4,
    labellings: int = 4,
    weight: float = 0.5,
    core_roles: Sequence[str] = ("*[0-9]*",),
    rows: int = 65521,
    hidden_scale: float = 1.0,
    rate_scale: float = 3.0,
) -> Model:
    """Build the stage that chooses among each predicate's likeliest argument structures.

    core_roles: shell patterns for the roles whose sequence is a feature.
    rows: the size of the table that the indicators are hashed into.
    hidden_scale: the length of an argument's hidden vector. An indicator has 1.
    rate_scale: multiplies the optimizer's learning rate.
    """
    scorer = StructureScorer(core_roles, rows, hidden_scale, rate_scale)
    return Reranker(scorer, sets, labellings, weight)
