"""(Predicate, candidate) pairs: the input of every pair scorer."""

from dataclasses import dataclass, field

import numpy as np

from .arrays import Array, lookup
from .batch import Arguments, Batch
from .layers.functions import Vectors
from .paths import Paths


@dataclass
class Pairs:
    """Sorted by predicate, then by token.

    rows: (pairs,) the row of `paths` that leads to each candidate.
    identified: (pairs,) the identifier's probability that the candidate is an argument.
    hidden: the (pairs, width) layers that scorers have computed, for the reranker.
    roles: (pairs, roles) the labeler's probabilities; role 0 is no role.
    """

    batch: Batch
    paths: Paths
    rows: np.ndarray
    identified: np.ndarray
    hidden: list[Array] = field(default_factory=list)
    roles: np.ndarray | None = None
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
        roles = None if self.roles is None else self.roles[chosen]
        return Pairs(self.batch, paths, rows, self.identified[chosen], hidden, roles)

    def match(self, arguments: Arguments) -> np.ndarray:
        """(pairs,) the position of the argument that each candidate heads, or -1."""
        size = len(self.batch)
        keys = arguments.predicate * size + arguments.head
        return lookup(keys, self.predicate * size + self.token)
