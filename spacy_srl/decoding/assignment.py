"""Roles for each predicate's candidates: a maximum-weight assignment, as in Lei et al. (2015)."""

import numpy as np

from ..kernels.arrays import best_in_group

# The costs of Lei et al. (2015).
FALSE_ARC, MISSED_ARC, WRONG_ROLE = 1.0, 2.0, 0.5


def best_assignment(scores: np.ndarray, predicate: np.ndarray, unique: np.ndarray) -> np.ndarray:
    """Return the (candidates,) roles with the highest sum of scores.

    scores: (candidates, roles). Role 0 is no role, and must not be unique.
    predicate: (candidates,) ascending.
    unique: (roles,) whether a predicate has the role at most once.
    """
    roles = scores.argmax(axis=1)
    if not _contested(roles, predicate, unique):
        return roles
    # A role goes to the candidate that would lose most without it, and the others take their second
    # best. No assignment can beat that, so it is the answer wherever no two then want the same.
    rows, others = np.arange(len(roles)), scores.astype(float)
    others[rows, roles] = -np.inf
    loses = unique[roles]
    regret = scores[rows, roles] - others.max(axis=1)
    loses[best_in_group(predicate * len(unique) + roles, regret)] = False
    roles[loses] = others[loses].argmax(axis=1)
    for contested in _contested(roles, predicate, unique):
        start, end = predicate.searchsorted([contested, contested + 1])
        roles[start:end] = _assign(scores[start:end], unique)
    return roles


def _contested(roles: np.ndarray, predicate: np.ndarray, unique: np.ndarray) -> set[int]:
    """Return the predicates that give a unique role to several candidates."""
    taken = np.sort((predicate * len(unique) + roles)[unique[roles]])
    return set((taken[1:][taken[1:] == taken[:-1]] // len(unique)).tolist())


def _assign(scores: np.ndarray, unique: np.ndarray) -> np.ndarray:
    """Each candidate has its best unlimited role, and competes with what it gains over that."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and seldom needed

    limited, free = unique.nonzero()[0], np.where(unique, -np.inf, scores)
    roles = free.argmax(axis=1)
    gains = np.maximum(scores[:, limited] - free.max(axis=1, keepdims=True), 0)
    rows, columns = linear_sum_assignment(gains, maximize=True)
    won = gains[rows, columns] > 0
    roles[rows[won]] = limited[columns[won]]
    return roles


def role_costs(gold: np.ndarray, roles: int) -> np.ndarray:
    """(candidates, roles) what each answer costs, given the (candidates,) gold roles."""
    costs = np.where(gold > 0, WRONG_ROLE, FALSE_ARC).astype("f")[:, None].repeat(roles, axis=1)
    costs[:, 0] = MISSED_ARC
    costs[np.arange(len(gold)), gold] = 0
    return costs
