"""Small array functions that the layers and losses share. They run on NumPy and on CuPy."""

import numpy as np
from thinc.api import NumpyOps, get_array_module

from .arrays import Array

# A score that softmax turns into 0.
IMPOSSIBLE = -1e9
_CPU = NumpyOps()


def to_host(X: Array) -> np.ndarray:
    """Return the array as NumPy's, copying it from the GPU if it is there."""
    return X if isinstance(X, np.ndarray) else X.get()


def to_device_of(X: Array, values: Array) -> Array:
    """Return `values` on the device of `X`."""
    return values if isinstance(X, np.ndarray) else get_array_module(X).asarray(values)


def zeros(X: Array, *shape: int) -> Array:
    """Return zeros with the device and type of `X`."""
    return get_array_module(X).zeros(shape, dtype=X.dtype)


def gather(X: Array, rows: Array) -> Array:
    """Return `X[rows]`, wherever `rows` is stored."""
    return X.take(rows if isinstance(X, np.ndarray) else to_device_of(X, rows), 0)


def add_rows(target: Array, rows: Array, values: Array) -> Array:
    """Add each value to its row of `target`, which is returned. Rows may repeat."""
    if isinstance(target, np.ndarray):
        _CPU.scatter_add(target, rows.astype(np.int32), np.ascontiguousarray(values))
    elif len(rows):
        get_array_module(target).add.at(target, to_device_of(target, rows), values)
    return target


def sum_rows(values: Array, rows: Array, size: int) -> Array:
    """Return `size` rows, each the sum of the values that name it: the gradient of `gather`."""
    return add_rows(zeros(values, size, *values.shape[1:]), rows, values)


def relu(X: Array) -> Array:
    """Set the negative values to 0, in place."""
    return get_array_module(X).maximum(X, 0, out=X)


def softmax(scores: Array) -> Array:
    """Turn scores into probabilities along the last axis."""
    xp = get_array_module(scores)
    Y = scores - scores.max(axis=-1, keepdims=True)
    xp.exp(Y, out=Y)
    Y /= Y.sum(axis=-1, keepdims=True)
    return Y


def sigmoid(scores: Array) -> Array:
    """Turn logits into probabilities."""
    return 0.5 + 0.5 * get_array_module(scores).tanh(0.5 * scores)
