"""Matrix products. The layers multiply only through these, so one place decides how."""

import numpy as np

from . import eight_bit
from .arrays import Array


def project(X: Array, W: Array) -> Array:
    """Multiply (..., rows, in) inputs by a layer's (..., in, out) weights, in a forward pass."""
    if eight_bit.is_on.get() and X.ndim == 2 and eight_bit.suits(W):
        return eight_bit.products(X, W)[0]
    return X @ W  # several times faster than thinc's `gemm`, and the same call on CuPy


def multiply(A: Array, B: Array) -> Array:
    """Multiply two (stacks of) matrices that are both inputs, or of which one is a gradient."""
    return A @ B


def row_dots(A: Array, B: Array) -> Array:
    """Return the (rows,) dot products of two (rows, width) arrays."""
    # NumPy's einsum needs no temporary; CuPy's is slow to start.
    return np.einsum("ij,ij->i", A, B) if isinstance(A, np.ndarray) else (A * B).sum(axis=1)
