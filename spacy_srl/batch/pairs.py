"""Pairs of a predicate and a candidate argument, before and after they are given roles."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, lookup
from ..kernels.vectors import Rows
from .batch import Arguments, EncodedBatch
from .paths import Paths

# A candidate whose likeliest role is less probable than this is no matter for the reranker.
_PLAUSIBLE = 0.01


@dataclass
class Pairs:
    """Predicates with their candidates: the input of every pair scorer. Sorted by both tokens.

    rows: (pairs,) the row of `paths` that leads to each candidate.
    identified: (pairs,) the identifier's probability that the candidate is an argument, or 1.
    hidden: the (pairs, width) layers that scorers have computed, for the reranker.
    shared: further inputs for the parts of a sum of scorers, by name.
    """

    batch: EncodedBatch
    paths: Paths
    rows: np.ndarray
    identified: np.ndarray
    hidden: tuple[Array, ...] = ()
    shared: Mapping[str, Rows] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.predicate = self.paths.predicate[self.rows]
        self.token = self.paths.token[self.rows]
        self.predicate_token = self.batch.predicates.token[self.predicate]

    @staticmethod
    def of(batch: EncodedBatch, paths: Paths) -> "Pairs":
        """Make a pair of each path."""
        rows = (paths.predicate * len(batch) + paths.token).argsort()
        return Pairs(batch, paths, rows, np.ones(len(rows), dtype=np.float32))

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def inputs(self) -> dict[str, Rows]:
        """The vectors that describe each pair: "candidate", "predicate" and the shared ones."""
        vectors = self.batch.vectors
        return {
            "candidate": Rows(vectors, self.token),
            "predicate": Rows(vectors, self.batch.predicates.token, self.predicate),
            **self.shared,
        }

    def with_inputs(self, shared: Mapping[str, Rows]) -> "Pairs":
        """Return the pairs with these further inputs."""
        return replace(self, shared=shared)

    def select(self, chosen: np.ndarray) -> "Pairs":
        """Return the pairs at these ascending positions, with only the paths that they need."""
        paths, rows = self.paths.prefixes(self.rows[chosen])
        hidden = tuple(layer[chosen] for layer in self.hidden)
        return Pairs(self.batch, paths, rows, self.identified[chosen], hidden)

    def annotated(self) -> "Pairs":
        """Return the pairs that are among the batch's arguments."""
        return self.select((self.match(self.batch.arguments) >= 0).nonzero()[0])

    def match(self, arguments: Arguments) -> np.ndarray:
        """Return the (pairs,) position of the argument that each candidate heads, or -1."""
        size = len(self.batch)
        keys = arguments.predicate * size + arguments.head
        return lookup(keys, self.predicate * size + self.token)

    def answers(self, arguments: Arguments) -> tuple[np.ndarray, Arguments]:
        """Return the arguments that a candidate heads, after the position of each one's pair.

        Their scores are weights, which add up to 1 at most for each pair.
        """
        size = len(self.batch)
        keys = self.predicate * size + self.token
        pair = lookup(keys, arguments.predicate * size + arguments.head)
        pair, found = pair[pair >= 0], arguments[pair >= 0]
        found.score = found.score / np.maximum(np.bincount(pair, found.score), 1)[pair]
        return pair, found


class Rules(NamedTuple):
    """How probabilities of roles become arguments.

    unique: (roles,) whether a frame has the role at most once.
    min_score: the least probability, of role and span together, that makes an argument.
    """

    unique: np.ndarray
    min_score: float


@dataclass(kw_only=True)
class LabeledPairs(Pairs):
    """Pairs with a labeler's probabilities.

    roles: (pairs, roles) probabilities; role 0 is no role.
    edges: gives some of the pairs their (pairs, 2, reach) probabilities that the span reaches so
        far left and right. It is None if the labeler has no model of spans.
    """

    roles: np.ndarray
    rules: Rules
    edges: Callable[[Pairs], np.ndarray] | None = None

    def select(self, chosen: np.ndarray) -> "LabeledPairs":
        return with_roles(super().select(chosen), self.roles[chosen], self.rules, self.edges)

    def plausible(self) -> "LabeledPairs":
        """Return the pairs for which some role is not all but impossible."""
        return self.select((self.roles[:, 1:].max(axis=1) >= _PLAUSIBLE).nonzero()[0])


def with_roles(
    pairs: Pairs,
    roles: np.ndarray,
    rules: Rules,
    edges: Callable[[Pairs], np.ndarray] | None = None,
) -> LabeledPairs:
    """Return the pairs with these probabilities."""
    fields = pairs.batch, pairs.paths, pairs.rows, pairs.identified, pairs.hidden
    return LabeledPairs(*fields, roles=roles, rules=rules, edges=edges)
