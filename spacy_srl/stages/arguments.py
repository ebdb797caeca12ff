"""From the probabilities of pairs to a batch's arguments."""

from dataclasses import replace

import numpy as np

from ..batch.batch import Arguments, Batch
from ..batch.pairs import LabeledPairs, Pairs
from ..decoding.assignment import best_assignment
from ..decoding.spans import best_spans, subtree_spans
from ..decoding.trimming import trim
from ..kernels.arrays import objects

# The role of an argument that is identified but not yet labelled.
UNLABELED = "ARG"


def decode(pairs: LabeledPairs) -> Arguments:
    """Choose each predicate's arguments, with spans from the edges or else from the tree."""
    strength, rules = pairs.roles[:, 1:].max(axis=1), pairs.rules
    likely = (strength >= rules.min_score).nonzero()[0]
    if not len(likely):
        return Arguments.none()
    pairs = pairs.select(likely)
    probabilities, start, end = pairs.roles, pairs.token, pairs.token
    if pairs.edges is not None:
        edges = pairs.edges(pairs)
        start, end, of_span = best_spans(edges, pairs.predicate, pairs.token, strength[likely])
        probabilities *= of_span[:, None]
    probabilities[:, 0] = max(rules.min_score, 1e-9)
    roles = best_assignment(probabilities, pairs.predicate, rules.unique)
    found = chosen_roles(pairs, probabilities, roles, start, end)
    return on_subtrees(pairs.batch, found) if pairs.edges is None else trim(pairs.batch, found)


def decode_unlabeled(pairs: Pairs) -> Arguments:
    """Return the pairs that the identifier takes for arguments."""
    token, roles = pairs.token, objects([UNLABELED] * len(pairs))
    found = Arguments(pairs.predicate, roles, token, token, token, pairs.identified)
    return on_subtrees(pairs.batch, found[pairs.identified >= 0.5])


def chosen_roles(
    pairs: Pairs, probabilities: np.ndarray, roles: np.ndarray, start: np.ndarray, end: np.ndarray
) -> Arguments:
    """Return as arguments the pairs whose number in `roles` is not 0."""
    names = pairs.batch.inventory.labels["role"].names
    scores = probabilities[np.arange(len(roles)), roles]
    return Arguments(pairs.predicate, names[roles], start, end, pairs.token, scores)[roles > 0]


def on_subtrees(batch: Batch, found: Arguments) -> Arguments:
    """Give arguments the spans of their heads' subtrees."""
    predicate = batch.predicates.token[found.predicate]
    start, end = subtree_spans(batch.tree, predicate, found.head)
    return trim(batch, replace(found, start=start, end=end))
