"""From the probabilities of pairs to a batch's arguments."""

from collections.abc import Callable

import numpy as np

from ..batch.batch import Arguments, Batch
from ..batch.pairs import Pairs, Rules
from ..decoding.roles import best_roles
from ..decoding.spans import best_spans, subtree_spans
from ..kernels.arrays import objects

# The role of an argument that is identified but not yet labelled.
UNLABELED = "ARG"


def decode(
    pairs: Pairs,
    chances: np.ndarray,
    rules: Rules,
    find_edges: Callable[[Pairs], np.ndarray] | None = None,
) -> None:
    """Set the batch's arguments from (pairs, roles) probabilities.

    Spans come from `find_edges`, or else from the pairs' own edges, or else from the tree.
    """
    batch, strength = pairs.batch, chances[:, 1:].max(axis=1)
    likely = (strength >= rules.min_score).nonzero()[0]
    if not len(likely):
        batch.arguments = Arguments.none()
        return
    pairs, chances = pairs.select(likely), chances[likely]
    start = end = pairs.token
    edges = pairs.edges if find_edges is None else find_edges(pairs)
    if edges is not None:
        start, end, chance = best_spans(edges, pairs.predicate, pairs.token, strength[likely])
        chances *= chance[:, None]
    chances[:, 0] = max(rules.min_score, 1e-9)
    roles = best_roles(chances, pairs.predicate, rules.unique)
    found = chosen_roles(pairs, chances, roles, start, end)
    batch.arguments = on_subtrees(batch, found) if edges is None else found


def decode_unlabeled(pairs: Pairs) -> None:
    """Set the batch's arguments to the pairs that the identifier takes for such."""
    token, roles = pairs.token, objects([UNLABELED] * len(pairs))
    found = Arguments(pairs.predicate, roles, token, token, token, pairs.identified)
    pairs.batch.arguments = on_subtrees(pairs.batch, found[pairs.identified >= 0.5])


def chosen_roles(
    pairs: Pairs, chances: np.ndarray, roles: np.ndarray, start: np.ndarray, end: np.ndarray
) -> Arguments:
    """The pairs whose number in `roles` is not 0."""
    names = pairs.batch.inventory.labels["role"].names
    scores = chances[np.arange(len(roles)), roles]
    return Arguments(pairs.predicate, names[roles], start, end, pairs.token, scores)[roles > 0]


def on_subtrees(batch: Batch, found: Arguments) -> Arguments:
    """Give arguments the spans of their heads' subtrees."""
    predicate = batch.predicates.token[found.predicate]
    found.start, found.end = subtree_spans(batch.tree, predicate, found.head)
    return found
