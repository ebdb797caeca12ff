"""The approximate randomization test of a difference in F1 (Yeh, COLING 2000)."""

from collections.abc import Sequence

import numpy

from .counts import Counts

_CELLS_AT_ONCE = 1_000_000


def randomization_test(
    first: Sequence[Counts], second: Sequence[Counts], *, trials: int = 10_000, seed: int = 0
) -> float:
    """Return the two-sided p-value, from two systems' counts on each sentence.

    A trial swaps each sentence's outputs with probability 1/2. If r trials give a difference at
    least as large as the real one, p = (r + 1) / (trials + 1).
    """
    a, b = (
        numpy.array([(c.correct, c.predicted + c.gold) for c in side], dtype=float)
        for side in (first, second)
    )
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)
    changes = (b - a)[(a != b).any(axis=1)]
    observed = abs(_f1(total_a) - _f1(total_b))
    random = numpy.random.default_rng(seed)
    step = max(_CELLS_AT_ONCE // max(len(changes), 1), 1)
    as_large = 0
    for done in range(0, trials, step):
        moved = (random.random((min(step, trials - done), len(changes))) < 0.5) @ changes
        differences = abs(_f1(total_a + moved) - _f1(total_b - moved))
        as_large += int((differences >= observed - 1e-12).sum())
    return (as_large + 1) / (trials + 1)


def _f1(totals: numpy.ndarray) -> numpy.ndarray:
    return 2 * totals[..., 0] / numpy.maximum(totals[..., 1], 1)
