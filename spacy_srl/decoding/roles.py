"""Roles for each predicate's candidates, with some roles given at most once."""

import numpy as np

from ..kernels.arrays import best_in_group


def best_roles(scores: np.ndarray, predicate: np.ndarray, unique: np.ndarray) -> np.ndarray:
    """The best (candidate, role) takes the role, and its rivals take their next best.

    scores: (candidates, roles). Role 0 is no role, and must not be unique.
    unique: (roles,) whether a predicate has the role at most once.
    """
    scores, candidates = scores.copy(), np.arange(len(scores))
    roles = scores.argmax(axis=1)
    while True:
        limited = candidates[unique[roles[candidates]]]
        slots = predicate[limited] * scores.shape[1] + roles[limited]
        winners = best_in_group(slots, scores[limited, roles[limited]])
        if len(winners) == len(limited):
            return roles
        losers = np.delete(limited, winners)
        scores[losers, roles[losers]] = -np.inf
        roles[losers] = scores[losers].argmax(axis=1)
        contested = np.bincount(predicate[losers], minlength=predicate.max() + 1)
        candidates = contested[predicate].nonzero()[0]
