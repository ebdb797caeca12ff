"""The best dependency forest for given arc scores."""

from collections.abc import Callable

import numpy as np


def best_heads(
    greedy: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    scores: Callable[[np.ndarray], np.ndarray],
) -> np.ndarray:
    """Exact decoding of a batch. Only sentences in which the greedy heads form a cycle take work.

    greedy: (tokens,) each token's best head; a root is its own.
    scores: tokens -> (tokens, positions) their scores for each position in their sentence.
    """
    top = greedy
    for _ in range(int(lengths.max()).bit_length()):
        top = top[top]
    stuck = (greedy[top] != top).nonzero()[0]
    if not len(stuck):
        return greedy
    cyclic = np.unique(starts.searchsorted(stuck, side="right") - 1)
    ranges = [np.arange(starts[i], starts[i] + lengths[i]) for i in cyclic]
    table, heads, done = scores(np.concatenate(ranges)), greedy.copy(), 0
    for rows in ranges:
        heads[rows] = rows[0] + best_forest(table[done : done + len(rows), : len(rows)])
        done += len(rows)
    return heads


def best_forest(scores: np.ndarray) -> np.ndarray:
    """Chu-Liu-Edmonds. scores: (dependents, heads), with the diagonal for being a root.

    A cycle is contracted in place, into the row and the column of its first member.
    """
    size = len(scores)
    tokens = np.arange(size)
    table = np.full((size, size + 1), -np.inf)
    table[:, :size] = scores
    table[:, size] = scores.diagonal()
    table[tokens, tokens] = -np.inf
    heads, contractions = table.argmax(axis=1), []
    while cycle := _find_cycle(heads.tolist()):
        members, node = np.array(cycle), cycle[0]
        entering = table[members] - table[members, heads[members]][:, None]
        leaving = table[:, members]
        contractions.append((members, heads[members], entering.argmax(0), leaving.argmax(1)))
        table[node], table[:, node] = entering.max(axis=0), leaving.max(axis=1)
        table[members[1:]] = table[:, members[1:]] = table[node, node] = -np.inf
        table[members[1:], size] = 0
        heads[np.isin(heads, members)] = node
        heads[members] = table[members].argmax(axis=1)
    for members, inner, entry, exit_ in reversed(contractions):
        outer = heads[members[0]]
        dependents = (heads == members[0]).nonzero()[0]
        heads[dependents] = members[exit_[dependents]]
        heads[members] = inner
        heads[members[entry[outer]]] = outer
    return np.where(heads == size, tokens, heads)


def _find_cycle(heads: list[int]) -> list[int]:
    seen_from = [-1] * len(heads)
    for start in range(len(heads)):
        node = start
        while node < len(heads) and seen_from[node] < 0:
            seen_from[node], node = start, heads[node]
        if node < len(heads) and seen_from[node] == start:
            cycle = [node]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]])
            return cycle
    return []
