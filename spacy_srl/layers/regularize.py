"""Dropout and normalization, which have no weights."""

from collections.abc import Callable

from thinc.api import Model

from ..kernels.arrays import Array
from ..kernels.products import row_dots


def dropout(model: Model, X: Array, is_train: bool) -> tuple[Array, Callable[[Array], Array]]:
    """Return `X` after dropout at the model's `dropout_rate`, and the backward pass."""
    rate = model.attrs["dropout_rate"]
    if not is_train or not rate:
        return X, lambda dY: dY
    draws = model.ops.xp.random.randint(0, 2**16, X.shape, "uint16")  # floats take 3 times as long
    mask = (draws >= int(rate * 2**16)).astype(X.dtype)
    mask *= 1 / (1 - rate)
    return X * mask, lambda dY: dY * mask


def normalize(X: Array) -> tuple[Array, Callable[[Array], Array]]:
    """Scale each row to a root mean square of 1 (Zhang and Sennrich 2019), without a gain."""
    scale = (row_dots(X, X)[:, None] / X.shape[1] + 1e-5) ** -0.5
    Y = X * scale
    return Y, lambda dY: (dY - Y * (row_dots(dY, Y)[:, None] / X.shape[1])) * scale
