"""Finds the best few ways to make several independent choices, for many groups at once."""

import numpy as np


def n_best(scores: np.ndarray, n: int) -> np.ndarray:
    """Return each group's `n` best ways to choose an option for every slot, the best first.

    scores: (groups, slots, options). An option at -inf is impossible; each slot has another.
    Returns (groups, n, slots) options. A group with fewer ways has -1 in the rows left over.
    """
    groups, slots, _ = scores.shape
    group = np.arange(groups)[:, None]
    ranked = (-scores).argsort(axis=2, kind="stable")[:, :, :n]
    scores = np.take_along_axis(scores, ranked, axis=2)
    regret, options = scores[:, :, :1] - scores, ranked.shape[2]
    ranks = np.zeros((groups, n, slots), dtype=np.int64)
    totals = np.full((groups, n), np.inf)
    totals[:, 0] = 0
    if options > 1:
        # Only the n - 1 slots with the closest runner-up can leave their best option.
        for slot in regret[:, :, 1].argsort(axis=1, kind="stable")[:, : n - 1].T:
            widened = (totals[:, :, None] + regret[group, slot[:, None]]).reshape(groups, -1)
            best = widened.argsort(axis=1, kind="stable")[:, :n]
            totals, ranks = widened[group, best], ranks[group, best // options]
            ranks[group[:, 0], :, slot] = best % options
    chosen = ranked[group[:, :, None], np.arange(slots), ranks]
    chosen[np.isinf(totals)] = -1
    return chosen


def best_structures(
    probabilities: np.ndarray, predicate: np.ndarray, sets: int, labellings: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each predicate's likeliest sets of arguments, with the likeliest labellings of each.

    probabilities: (candidates, roles) probabilities; role 0 is no role.
    predicate: (candidates,) ascending.
    Returns the (groups, slots) candidates of each predicate that has any, padded with -1, and
    their (groups, sets * labellings, slots) roles, which are -1 where structures run out.
    """
    _, first, counts = np.unique(predicate, return_index=True, return_counts=True)
    slot = np.arange(counts.max())
    members = np.where(slot < counts[:, None], first[:, None] + slot, -1)
    real = members >= 0

    likeliest = (-probabilities[:, 1:]).argsort(axis=1, kind="stable")[:, :labellings] + 1
    with np.errstate(divide="ignore"):
        presence = np.log(np.stack([probabilities[:, 0], probabilities[:, 1:].sum(axis=1)], axis=1))
        by_role = np.log(np.take_along_axis(probabilities, likeliest, axis=1))
    present = n_best(_or_fixed(presence[members], real), sets)
    options = _or_fixed(by_role[members][:, None], present > 0)
    ranks = n_best(options.reshape(-1, *options.shape[2:]), labellings)
    ranks = ranks.reshape(len(members), sets, labellings, -1)
    roles = likeliest[members[:, None, None], ranks] * (present > 0)[:, :, None]
    roles[(ranks < 0) | (present < 0)[:, :, None]] = -1
    return members, roles.reshape(len(members), sets * labellings, -1)


def _or_fixed(scores: np.ndarray, is_open: np.ndarray) -> np.ndarray:
    """Leave the slots that are not open only their first option."""
    fixed = np.where(np.arange(scores.shape[-1]) == 0, 0, -np.inf)
    return np.where(is_open[..., None], scores, fixed)
