"""Muon (Jordan et al. 2024) for the dense matrices, and Adam for the rest.

Each matrix moves along its momentum with all singular values set near 1, scaled to the size of
an Adam step (Liu et al. 2025), so one learning rate and weight decay serve both.
"""

from collections.abc import Iterable
from typing import Any

from thinc.api import Optimizer, get_array_module

from ..kernels.arrays import Array

_MOMENTUM = 0.95
_STEP_SIZE = 0.2  # the root mean square of a typical Adam step
_POLYNOMIAL = 3.4445, -4.7750, 2.0315


def orthogonalize(X: Array, steps: int = 5) -> Array:
    """Return (..., rows, columns) matrices with singular values near 1, by Newton-Schulz steps."""
    if X.shape[-2] > X.shape[-1]:
        return orthogonalize(X.swapaxes(-1, -2), steps).swapaxes(-1, -2)
    a, b, c = _POLYNOMIAL
    X = X / ((X * X).sum(axis=(-1, -2), keepdims=True) ** 0.5 + 1e-12)
    identity = a * get_array_module(X).eye(X.shape[-2], dtype=X.dtype)
    for _ in range(steps):
        A = X @ X.swapaxes(-1, -2)
        X = (identity + b * A + c * (A @ A)) @ X
    return X


class Muon(Optimizer):
    """Muon for the parameters named W, W0, ... with at least `min_size` weights, and else Adam."""

    min_size, matrix_L2 = 0, 0.0

    def __call__(
        self, key: tuple[int, str], weights: Array, gradient: Array, *, lr_scale: float = 1.0
    ) -> tuple[Array, Array]:
        if not key[1].startswith("W") or weights.size < self.min_size:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        if key not in self.mom1:
            for moments in self.mom1, self.mom2:
                moments[key] = get_array_module(weights).zeros(weights.size, dtype=weights.dtype)
        momentum = self.mom1[key].reshape(weights.shape)
        momentum *= _MOMENTUM
        momentum += gradient
        rate = lr_scale * self.learn_rate
        weights *= 1 - rate * self.matrix_L2
        size = rate * _STEP_SIZE * max(weights.shape[-2:]) ** 0.5
        weights -= size * orthogonalize(gradient + _MOMENTUM * momentum)
        gradient.fill(0)
        return weights, gradient


def make_muon(
    learn_rate: float | Iterable[float],
    L2: float = 0.01,
    eps: float = 0.01,
    min_size: int = 20000,
    matrix_L2: float | None = None,
) -> Optimizer:
    """Make an optimizer with Muon (Jordan et al. 2024) for large matrices and Adam for the rest.

    eps: Adam's. Losses are sums, so it only slows the vectors of rare words that already fit.
    matrix_L2: another weight decay for the large matrices. Too little lets them grow until the
        gates saturate, and too much for the rest erases the vectors of rare words.
    """
    rate: Any = learn_rate
    optimizer = Muon(rate, beta1=0.9, beta2=0.98, L2=L2, eps=eps, grad_clip=0.0, use_averages=False)
    optimizer.min_size, optimizer.matrix_L2 = min_size, L2 if matrix_L2 is None else matrix_L2
    return optimizer
