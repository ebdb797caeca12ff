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
# An alternative is less probable than this only if it is its pair's best.
_PLAUSIBLE = 0.03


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


def alternatives(pairs: LabeledPairs) -> Arguments:
    """Return each candidate's plausible roles and spans, which may overlap, for a student.

    A candidate's scores add up to its probability of being an argument.
    """
    kept = (pairs.roles[:, 0] <= 1 - _PLAUSIBLE).nonzero()[0]
    if not len(kept):
        return Arguments.none()
    pairs = pairs.select(kept)
    assert pairs.edges is not None
    edges = pairs.edges(pairs)
    roles, of_role = _likeliest(pairs.roles[:, 1:], 4)
    (left, of_left), (right, of_right) = _likeliest(edges[:, 0], 2), _likeliest(edges[:, 1], 2)
    joint = np.einsum("pi,pj,pk->pijk", of_role, of_left, of_right)
    is_kept = joint >= _PLAUSIBLE
    is_kept[:, 0, 0, 0] = True
    pair, i, j, k = is_kept.nonzero()
    scale = (1 - pairs.roles[:, 0]) / np.bincount(pair, joint[is_kept])
    names, head = pairs.batch.inventory.labels["role"].names[1 + roles[pair, i]], pairs.token[pair]
    places = head - left[pair, j], head + right[pair, k] + 1, head
    found = Arguments(pairs.predicate[pair], names, *places, joint[is_kept] * scale[pair])
    return trim(pairs.batch, found)


def _likeliest(probabilities: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's `count` best columns, best first, and their values."""
    best = (-probabilities).argsort(axis=1)[:, :count]
    return best, np.take_along_axis(probabilities, best, axis=1)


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
