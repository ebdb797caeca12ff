"""(Predicate, candidate) pairs: the input of every pair scorer."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ..kernels.arrays import Array, lookup
from ..kernels.vectors import Vectors
from .batch import Arguments, Batch
from .paths import Paths

# A candidate whose likeliest role is less probable than this is no matter for the reranker.
_PLAUSIBLE = 0.01


class Rules(NamedTuple):
    """How the labeler turns probabilities into arguments.

    unique: (roles,) whether a frame has the role at most once.
    min_score: the least probability, of role and span together, that makes an argument.
    """

    unique: np.ndarray
    min_score: float


@dataclass
class Pairs:
    """Sorted by predicate, then by token.

    rows: (pairs,) the row of `paths` that leads to each candidate.
    identified: (pairs,) the identifier's probability that the candidate is an argument.
    hidden: the (pairs, width) layers that scorers have computed, for the reranker.
    roles: (pairs, roles) the labeler's probabilities; role 0 is no role.
    rules: set together with `roles`.
    edges: (pairs, 2, reach) probabilities of span edges, if they are handed over on the Doc.
    """

    batch: Batch
    paths: Paths
    rows: np.ndarray
    identified: np.ndarray
    hidden: list[Array] = field(default_factory=list)
    roles: np.ndarray | None = None
    rules: Rules | None = None
    edges: np.ndarray | None = None
    path_vectors: Vectors | None = None  # one for each row of `paths`
    sense_vectors: Vectors | None = None  # one for each predicate

    def __post_init__(self) -> None:
        self.predicate = self.paths.predicate[self.rows]
        self.token = self.paths.token[self.rows]
        self.predicate_token = self.batch.predicates.token[self.predicate]

    @classmethod
    def of(cls, batch: Batch, paths: Paths) -> "Pairs":
        rows = (paths.predicate * len(batch) + paths.token).argsort()
        return cls(batch, paths, rows, np.ones(len(rows), dtype=np.float32))

    def __len__(self) -> int:
        return len(self.rows)

    def select(self, chosen: np.ndarray) -> "Pairs":
        """Only the pairs at these ascending positions, and only the paths that they need."""
        paths, rows = self.paths.prefixes(self.rows[chosen])
        hidden = [layer[chosen] for layer in self.hidden]
        roles, edges = (None if X is None else X[chosen] for X in (self.roles, self.edges))
        identified = self.identified[chosen]
        return Pairs(self.batch, paths, rows, identified, hidden, roles, self.rules, edges)

    def plausible(self) -> "Pairs":
        """Only the pairs to which the labeler gives some role a chance."""
        assert self.roles is not None
        return self.select((self.roles[:, 1:].max(axis=1) >= _PLAUSIBLE).nonzero()[0])

    def annotated(self) -> "Pairs":
        """Only the pairs that are among the batch's arguments."""
        return self.select((self.match(self.batch.arguments) >= 0).nonzero()[0])

    def match(self, arguments: Arguments) -> np.ndarray:
        """(pairs,) the position of the argument that each candidate heads, or -1."""
        size = len(self.batch)
        keys = arguments.predicate * size + arguments.head
        return lookup(keys, self.predicate * size + self.token)
