"""Spans around argument heads, such that no two of one predicate overlap.

Arguments are sorted by predicate, then by head.
"""

import numpy as np

from ..batch.trees import Tree


def best_spans(
    edges: np.ndarray, predicate: np.ndarray, head: np.ndarray, strength: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each argument's likeliest span. Of two that overlap, the weaker gives way.

    It shrinks, or is dropped if the other holds its head.

    edges: (arguments, 2, reach) probabilities that the span reaches so far left and right.
    strength: (arguments,) probabilities that they are arguments at all.
    Returns starts, ends and each span's probability, which is 0 for a dropped argument.
    """
    reach = edges.argmax(axis=2)
    chance = edges.max(axis=2)
    alive = np.arange(len(head))
    while True:
        start, end, probability = head - reach[:, 0], head + reach[:, 1] + 1, chance.prod(axis=1)
        a, b = alive[:-1], alive[1:]
        clash = ((predicate[a] == predicate[b]) & (end[a] > start[b])).nonzero()[0]
        if not len(clash):
            return start, end, probability
        a, b, value = a[clash], b[clash], probability * strength
        right_loses = value[a] >= value[b]
        loser, winner = np.where(right_loses, b, a), np.where(right_loses, a, b)
        # A winner that must itself give way waits for the next round.
        loses = np.zeros(len(head), dtype=bool)
        loses[loser] = True
        ready = ~loses[winner]
        room = np.where(right_loses, head[b] - end[a], start[b] - 1 - head[a])[ready]
        loser, side = loser[ready], 1 - right_loses[ready]
        options = np.where(np.arange(edges.shape[2]) <= room[:, None], edges[loser, side], 0)
        reach[loser, side], chance[loser, side] = options.argmax(axis=1), options.max(axis=1)
        alive = np.setdiff1d(alive, loser[room < 0], assume_unique=True)


def subtree_spans(
    tree: Tree, predicate: np.ndarray, head: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each head's subtree, less the predicate's branch and the subtrees of deeper arguments.

    predicate: (arguments,) tokens.
    """
    start, end = tree.left[head], tree.right[head] + 1
    # The branch is the child of the head that leads to the predicate, if the head is above it.
    branch, steps = predicate, tree.depth[predicate] - tree.depth[head] - 1
    for step in range(int(steps.max(initial=0))):
        branch = np.where(step < steps, tree.heads[branch], branch)
    above = tree.heads[branch] == head
    low = np.where(above, tree.left[branch], predicate)
    high = np.where(above, tree.right[branch], predicate) + 1
    start = np.where(predicate <= head, np.clip(high, start, head), start)
    end = np.where(predicate >= head, np.clip(low, head + 1, end), end)

    a = ((predicate[:-1] == predicate[1:]) & (end[:-1] > start[1:])).nonzero()[0]
    b = a + 1
    cut = np.where(tree.depth[head[a]] > tree.depth[head[b]], end[a], start[b])
    cut = np.clip(cut, head[a] + 1, head[b])
    end[a], start[b] = np.minimum(end[a], cut), np.maximum(start[b], cut)
    return start, end
