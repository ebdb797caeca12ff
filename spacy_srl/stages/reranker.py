"""Chooses among each predicate's likeliest argument structures (Roth and Lapata 2016)."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.pairs import LabeledPairs, Pairs, Rules
from ..decoding.n_best import best_structures
from ..kernels.functions import softmax, to_device_of, to_host
from ..layers.losses import binary_cross_entropy
from ..layers.structures import Structures, StructureScorer
from .base import Losses, Stage

_TINY = 1e-6


class NBestLists:
    """Each predicate's likeliest structures, padded to (predicates, structures, slots).

    members: (predicates, slots) pairs, or -1.
    roles: (predicates, structures, slots).
    valid: (predicates, structures) whether the structure exists.
    own: (predicates, structures, slots) the labeler's probability of each of `roles`.
    local: (predicates, structures) the product of those.
    structures: the existing structures, as the regression's input.
    """

    def __init__(self, pairs: LabeledPairs, sets: int, labellings: int) -> None:
        self.members, roles = best_structures(pairs.roles, pairs.predicate, sets, labellings)
        self.valid, self.roles = roles[:, :, 0] >= 0, np.maximum(roles, 0)
        self.is_real = (self.members >= 0)[:, None]
        self.own = np.where(self.is_real, pairs.roles[self.members[:, None], self.roles], 1)
        self.local = self.own.prod(axis=2, dtype=np.float64) * self.valid
        group, rank = self.valid.nonzero()
        structure, slot = self.roles[group, rank].nonzero()
        self.structures = Structures(
            pairs,
            pairs.predicate[self.members[group, 0]],
            structure,
            self.members[group[structure], slot],
            self.roles[group[structure], rank[structure], slot],
        )

    def roles_of_best(self, scores: np.ndarray) -> np.ndarray:
        """Return the (predicates, slots) roles of each list's structure with the highest score."""
        return self.roles[np.arange(len(scores)), scores.argmax(axis=1)]

    def is_nearest(self, right: np.ndarray) -> np.ndarray:
        """Return whether each existing structure is its list's nearest to the (pairs,) roles."""
        right = right[self.members][:, None]
        # A wrong role is both a false argument and a missed one.
        errors = (self.roles != right) * ((self.roles > 0) + (right > 0) * 1) * self.is_real
        errors = np.where(self.valid, errors.sum(axis=2), np.inf)
        nearest = (errors - self.local / 2).argmin(axis=1)
        return (np.arange(errors.shape[1]) == nearest[:, None])[self.valid]


class Reranker(Stage[LabeledPairs, LabeledPairs]):
    """Chooses a structure from each n-best list, by the rule "product".

    Logistic regression tells a list's best structure from the rest, starting from the odds that
    the other stages give it. The winner has the highest geometric mean of the regression's
    probability and the product of all its candidates' own. See `build_reranker` for the settings.
    """

    def __init__(self, scorer: Model, *, sets: int, labellings: int, weight: float) -> None:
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
        """Set the regression's weights to zero."""
        self.scorer.initialize()

    def prepare(self, pairs: Pairs, gold: Batch) -> Any:
        """Start anew. The regression needs no sample."""
        self.reset()
        return pairs

    def predict(self, pairs: LabeledPairs) -> LabeledPairs:
        """Leave each pair only the role that the winner gives it."""
        pairs = self._pruned(pairs)
        if not len(pairs):
            return pairs
        lists = NBestLists(pairs, self.sets, self.labellings)
        logits = self._prior_log_odds(lists) + to_host(self.scorer.predict(lists.structures))
        means = np.full(lists.valid.shape, -np.inf)
        means[lists.valid] = self._log_means(lists, -np.logaddexp(0, -logits))
        return self._with_winners(pairs, lists, means)

    def learn(self, pairs: LabeledPairs, gold: Batch) -> tuple[LabeledPairs, Losses]:
        """Teach the regression which structure of each list is nearest to the gold one."""
        pairs = self._pruned(pairs)
        if not len(pairs):
            return pairs, {}
        lists = NBestLists(pairs, self.sets, self.labellings)
        # Held-out text may have roles that the labeler lacks. No structure has those right.
        labels = gold.inventory.labels["role"]
        roles = labels.numbers(gold.arguments.role)
        roles[roles == 0] = len(labels)
        is_best = lists.is_nearest(np.append(roles, 0)[pairs.match(gold.arguments)])
        scores, backprop = self.scorer(lists.structures, True)
        logits = scores + to_device_of(scores, self._prior_log_odds(lists).astype(scores.dtype))
        loss, gradient = binary_cross_entropy(logits[:, None], is_best.astype(int))
        backprop(gradient[:, 0])
        return pairs, {"reranker": loss}

    def _pruned(self, pairs: LabeledPairs) -> LabeledPairs:
        return pairs.plausible()

    def _prior_log_odds(self, lists: NBestLists) -> np.ndarray:
        """Return what the regression starts from, for each existing structure."""
        local = lists.local[lists.valid]
        return _log(local) - np.log(1 + _TINY - np.minimum(local, 1))

    def _log_means(self, lists: NBestLists, log_regression: np.ndarray) -> np.ndarray:
        """Return the logarithm of each existing structure's geometric mean."""
        return self.weight * log_regression + (1 - self.weight) * _log(lists.local[lists.valid])

    def _with_winners(
        self, pairs: LabeledPairs, lists: NBestLists, means: np.ndarray
    ) -> LabeledPairs:
        """Give each winning role the probability of all structures that agree with it.

        The list's share of the probability is first divided anew among them, by their means.
        """
        winner, real = lists.roles_of_best(means), lists.members >= 0
        moved = softmax(means) * lists.local.sum(axis=1, keepdims=True) - lists.local
        gain = (moved[:, :, None] * (lists.roles == winner[:, None])).sum(axis=1)
        probabilities = (pairs.roles + gain[real][:, None]).clip(0, 1).astype(pairs.roles.dtype)
        return replace(pairs, roles=_only(winner[real], probabilities))


class PaperReranker(Reranker):
    """Chooses a structure from each n-best list, by the rule of Roth and Lapata (2016).

    The regression starts from even odds, and no candidate is pruned. The winner has the highest
    geometric mean of the regression's probability and each argument's own, and stands as it is.
    """

    def _pruned(self, pairs: LabeledPairs) -> LabeledPairs:
        return pairs

    def _prior_log_odds(self, lists: NBestLists) -> np.ndarray:
        return np.zeros(len(lists.structures.predicate))

    def _log_means(self, lists: NBestLists, log_regression: np.ndarray) -> np.ndarray:
        weights = (1 - self.weight) * (lists.roles[lists.valid] > 0)
        total = self.weight * log_regression + (weights * _log(lists.own[lists.valid])).sum(axis=1)
        return total / np.maximum(self.weight + weights.sum(axis=1), _TINY)

    def _with_winners(
        self, pairs: LabeledPairs, lists: NBestLists, means: np.ndarray
    ) -> LabeledPairs:
        """Give each winning role the labeler's probability, and lift the labeler's limits."""
        winner = lists.roles_of_best(means)[lists.members >= 0]
        rules = Rules(np.zeros_like(pairs.rules.unique), _TINY)
        return replace(pairs, roles=_only(winner, pairs.roles), rules=rules)


def _log(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities.astype(np.float64) + 1e-300)


def _only(roles: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """Return the (pairs, roles) probabilities with 0 for all but one role of each pair."""
    return probabilities * (np.arange(probabilities.shape[1]) == roles[:, None])


def build_reranker(
    *,
    rule: str = "product",
    sets: int = 4,
    labellings: int = 4,
    weight: float = 0.5,
    core_roles: Sequence[str] = ("*[0-9]*",),
    rows: int = 65521,
    hidden_scale: float = 1.0,
    rate_scale: float = 3.0,
) -> Model:
    """Build the stage that chooses among each predicate's likeliest argument structures.

    rule: "product", or "paper" for the rule and the features of Roth and Lapata (2016).
        docs/methods.md compares them.
    sets, labellings: how many sets of arguments a list has, and how many labellings of each.
    weight: of the regression in the geometric mean. Each other factor has 1 - weight.
    core_roles: shell patterns for the roles whose sequence is a feature.
    rows: the size of the table that the indicators are hashed into.
    hidden_scale: the length of an argument's hidden vector. An indicator has 1.
    rate_scale: multiplies the optimizer's learning rate.
    """
    stages = {"product": Reranker, "paper": PaperReranker}
    if rule not in stages:
        raise ValueError(f"The reranker's `rule` is {rule!r}. Choose from {list(stages)}.")
    scorer = StructureScorer(
        core_roles=core_roles,
        rows=rows,
        hidden_scale=hidden_scale,
        rate_scale=rate_scale,
        extra_features=rule != "paper",
    )
    return stages[rule](scorer, sets=sets, labellings=labellings, weight=weight)
