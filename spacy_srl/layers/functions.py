"""Small array functions that the layers and losses share. They run on NumPy and on CuPy."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model, NumpyOps, get_array_module

from ..arrays import Array

# A score that softmax turns into 0.
IMPOSSIBLE = -1e9
_CPU = NumpyOps()


def to_host(X: Array) -> np.ndarray:
    return X if isinstance(X, np.ndarray) else X.get()


def beside(X: Array, values: Array) -> Array:
    """`values` on the device of `X`."""
    return values if isinstance(X, np.ndarray) else get_array_module(X).asarray(values)


def zeros(X: Array, *shape: int) -> Array:
    """Zeros with the device and type of `X`."""
    return get_array_module(X).zeros(shape, dtype=X.dtype)


def gather(X: Array, rows: Array) -> Array:
    return X.take(beside(X, rows), axis=0)


def add_rows(target: Array, rows: Array, values: Array) -> Array:
    """`target[rows] += values`, where rows may repeat. Returns the target."""
    if isinstance(target, np.ndarray):
        _CPU.scatter_add(target, rows.astype(np.int32), np.ascontiguousarray(values))
    elif len(rows):
        get_array_module(target).add.at(target, beside(target, rows), values)
    return target


def sum_rows(values: Array, rows: Array, size: int) -> Array:
    """The gradient of `gather`: `size` rows, each the sum of the values that name it."""
    return add_rows(zeros(values, size, *values.shape[1:]), rows, values)


def relu(X: Array) -> Array:
    """In place."""
    return get_array_module(X).maximum(X, 0, out=X)


def softmax(scores: Array) -> Array:
    xp = get_array_module(scores)
    Y = scores - scores.max(axis=-1, keepdims=True)
    xp.exp(Y, out=Y)
    Y /= Y.sum(axis=-1, keepdims=True)
    return Y


def sigmoid(scores: Array) -> Array:
    return 0.5 + 0.5 * get_array_module(scores).tanh(0.5 * scores)


def cross_entropy(scores: Array, truth: np.ndarray) -> tuple[Array, Array]:
    """The summed loss and its gradient. Rows whose `truth` is -1 do not count."""
    xp = get_array_module(scores)
    gradient = softmax(scores)
    known = beside(scores, (truth >= 0).astype(scores.dtype))
    cells = beside(scores, np.arange(len(truth)) * scores.shape[1] + np.maximum(truth, 0))
    flat = gradient.reshape(-1)
    right = flat.take(cells)
    flat[cells] = right - 1
    gradient *= known[:, None]
    return -(xp.log(right + 1e-12) * known).sum(), gradient


def binary_cross_entropy(scores: Array, truth: np.ndarray) -> tuple[Array, Array]:
    """As `cross_entropy`, for (rows, 1) logits and a `truth` of 0, 1 or -1."""
    known = beside(scores, (truth >= 0).astype(scores.dtype)[:, None])
    gradient = (sigmoid(scores) - beside(scores, truth.astype(scores.dtype)[:, None])) * known
    return -get_array_module(scores).log(1 - abs(gradient) + 1e-12).sum(), gradient


def dropout(model: Model, X: Array, is_train: bool) -> tuple[Array, Callable[[Array], Array]]:
    """Drop at the rate that `set_dropout_rate` has given the model."""
    rate = model.attrs["dropout_rate"]
    if not is_train or not rate:
        return X, lambda dY: dY
    mask = (model.ops.xp.random.random(X.shape) >= rate).astype(X.dtype)
    mask *= 1 / (1 - rate)
    return X * mask, lambda dY: dY * mask


def normalize(X: Array) -> tuple[Array, Callable[[Array], Array]]:
    """Scale each row to a root mean square of 1 (Zhang and Sennrich 2019), without a gain."""
    scale = (row_dots(X, X)[:, None] / X.shape[1] + 1e-5) ** -0.5
    Y = X * scale
    return Y, lambda dY: (dY - Y * (row_dots(dY, Y)[:, None] / X.shape[1])) * scale


def row_dots(A: Array, B: Array) -> Array:
    # NumPy's einsum needs no temporary; CuPy's is slow to start.
    return np.einsum("ij,ij->i", A, B) if isinstance(A, np.ndarray) else (A * B).sum(axis=1)


class Vectors:
    """An array that several layers read, and the sum of their gradients for it."""

    def __init__(self, data: Array) -> None:
        self.data = data
        self._gradient = None

    @property
    def width(self) -> int:
        return self.data.shape[1]

    @property
    def gradient(self) -> Array:
        if self._gradient is None:
            self._gradient = zeros(self.data, *self.data.shape)
        return self._gradient

    def add_gradient(self, values: Array, rows: Array = None) -> None:
        gradient = self.gradient
        if rows is None:
            gradient += values
        else:
            add_rows(gradient, rows, values)
