"""What the stages need to know of dependency trees, for a whole batch at once."""

from functools import cached_property

import numpy as np

from ..kernels.arrays import best_in_group, changes, offsets, ragged


class Tree:
    """One tree a sentence.

    heads: (tokens,) each token's head; a root is its own. Further roots of a sentence are
        attached to its first, so that a path joins any two of its tokens.
    sentence: (tokens,) each token's sentence number.
    """

    def __init__(self, heads: np.ndarray, sentence: np.ndarray) -> None:
        self.tokens = np.arange(len(heads))
        roots = (heads == self.tokens).nonzero()[0]
        first = changes(sentence[roots])
        self.heads = heads.copy()
        self.heads[roots] = roots[first][first.cumsum() - 1]
        self.is_root = self.heads == self.tokens

    @cached_property
    def _measures(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Depths and subtree edges, by doubling the distance to an ancestor."""
        depth = (~self.is_root).astype(np.int64)
        left, right, ancestor = self.tokens.copy(), self.tokens.copy(), self.heads
        for _ in range(len(ancestor).bit_length()):
            np.minimum.at(left, ancestor, left.copy())
            np.maximum.at(right, ancestor, right.copy())
            if self.is_root[ancestor].all():
                break
            depth = depth + depth[ancestor]
            ancestor = ancestor[ancestor]
        return depth, left, right

    @property
    def depth(self) -> np.ndarray:
        return self._measures[0]

    @property
    def left(self) -> np.ndarray:
        """The first token of each subtree."""
        return self._measures[1]

    @property
    def right(self) -> np.ndarray:
        """The last token of each subtree."""
        return self._measures[2]

    @cached_property
    def _children(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        dependents = (~self.is_root).nonzero()[0]
        heads = self.heads[dependents]
        counts = np.bincount(heads, minlength=len(self.heads))
        return dependents[heads.argsort(kind="stable")], offsets(counts), counts

    def children(self, tokens: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every child of the tokens, as (position in `tokens`, child), in text order."""
        dependents, starts, counts = self._children
        owner, index = ragged(starts[tokens], counts[tokens])
        return owner, dependents[index]

    def span_heads(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every token of the spans whose head lies outside, as (span number, token)."""
        owner, token = ragged(starts, ends - starts)
        head = self.heads[token]
        outside = (head < starts[owner]) | (head >= ends[owner]) | (head == token)
        return owner[outside], token[outside]

    def top_heads(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Each span's token nearest the root; of several, the one with the widest subtree."""
        owner, token = self.span_heads(starts, ends)
        width = self.right[token] - self.left[token]
        return token[best_in_group(owner, width - self.depth[token] * len(self.heads))]
