"""A low-rank approximation of a sparse tensor, one component at a time (Lei et al. 2015)."""

from collections.abc import Sequence
from math import prod

import numpy as np

from ...kernels.arrays import Array


def power_method(
    indices: Sequence[np.ndarray],
    values: np.ndarray,
    rank: int,
    *,
    tolerance: float = 1e-4,
    max_rounds: int = 100,
) -> list[np.ndarray]:
    """Return the factors of a low-rank tensor that is close to a sparse one.

    The tensor has `values` at `indices`, which are one array for each mode. The result has
    a (rank, highest index + 1) matrix for each mode. The rows of all but the last are unit
    vectors. Neither the tensor nor what remains of it is ever made dense.
    """
    factors = [np.zeros((rank, int(index.max()) + 1)) for index in indices]
    for found in range(rank):
        vectors = [_unit(np.random.normal(size=factor.shape[1])) for factor in factors]
        at_entries = [vector[index] for vector, index in zip(vectors, indices)]
        overlaps = [factor[:found] @ vector for factor, vector in zip(factors, vectors)]
        norm = 0.0
        for _ in range(max_rounds):
            for mode, (index, factor) in enumerate(zip(indices, factors)):
                weights = prod(at_entries[:mode] + at_entries[mode + 1 :], start=values)
                vector: Array = np.bincount(index, weights, factor.shape[1])
                vector -= prod(overlaps[:mode] + overlaps[mode + 1 :]) @ factor[:found]
                vectors[mode] = vector if mode == len(factors) - 1 else _unit(vector)
                at_entries[mode] = vectors[mode][index]
                overlaps[mode] = factor[:found] @ vectors[mode]
            before, norm = norm, float(np.linalg.norm(vectors[-1]))
            if abs(norm - before) <= tolerance * norm:
                break
        for factor, vector in zip(factors, vectors):
            factor[found] = vector
    return factors


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / (np.linalg.norm(vector) or 1.0)
