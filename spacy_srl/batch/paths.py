"""Candidate arguments, as the tree paths that lead to them from a predicate."""

from dataclasses import dataclass

import numpy as np

from ..kernels.arrays import Table
from .trees import Tree

_MIX = np.uint64(0x9E3779B97F4A7C15)


@dataclass
class Paths(Table):
    """Paths that share their prefixes: each row adds one step to its parent row.

    Rows are sorted by length. The first rows are the predicates themselves.
    """

    predicate: np.ndarray  # the predicate's number in the batch
    token: np.ndarray  # where the path ends
    parent: np.ndarray  # the row of the path one step shorter, or -1
    ups: np.ndarray  # steps to a head; they all come first
    downs: np.ndarray  # steps to a child
    step: np.ndarray  # 0 at the predicate, else 1 + 2 * relation number + (1 if upward)
    key: np.ndarray  # uint64 hash of the whole sequence of steps

    def levels(self) -> list[slice]:
        """The rows of each length, shortest first."""
        ends = np.bincount(self.ups + self.downs).cumsum().tolist()
        return [slice(start, end) for start, end in zip([0, *ends], ends)]

    def prefixes(self, rows: np.ndarray) -> tuple["Paths", np.ndarray]:
        """Only these rows and their prefixes, and where these rows now are."""
        needed = np.zeros(len(self) + 1, dtype=bool)
        needed[-1] = True
        frontier = rows
        while len(frontier):
            needed[frontier] = True
            frontier = self.parent[frontier]
            frontier = frontier[~needed[frontier]]
        renumbered = needed.cumsum() - 1
        renumbered[-1] = -1
        kept = self[needed[:-1].nonzero()[0]]
        kept.parent = renumbered[kept.parent]
        return kept, renumbered[rows]


def find_paths(
    tree: Tree, relations: np.ndarray, predicates: np.ndarray, *, up: int, down: int
) -> Paths:
    """Paths to each token at most `down` steps below a predicate or one of `up` ancestors.

    relations: (tokens,) the number of each token's relation to its head.
    predicates: (predicates,) tokens.
    """
    zeros = np.zeros(len(predicates), dtype=np.int64)
    level = Paths(
        np.arange(len(predicates)), predicates, zeros - 1, zeros, zeros, zeros, zeros.view("u8")
    )
    levels, before, came_from = [level], 0, zeros - 1
    while True:
        token, downs = level.token, level.downs
        rising = ((downs == 0) & (level.ups < up) & ~tree.is_root[token]).nonzero()[0]
        falling = (downs < down).nonzero()[0]
        owner, child = tree.children(token[falling])
        falling = falling[owner]
        onward = child != came_from[falling]
        child = child[onward]
        source = np.concatenate([rising, falling[onward]])
        if not len(source):
            return Paths.concatenate(levels)
        came_from = token[source]
        left = came_from[: len(rising)]
        is_up = np.arange(len(source)) < len(rising)
        step = 1 + 2 * relations[np.concatenate([left, child])] + is_up
        level = Paths(
            level.predicate[source],
            np.concatenate([tree.heads[left], child]),
            source + before,
            level.ups[source] + is_up,
            downs[source] + ~is_up,
            step,
            (level.key[source] + step.view("u8")) * _MIX,
        )
        before += len(token)
        levels.append(level)
