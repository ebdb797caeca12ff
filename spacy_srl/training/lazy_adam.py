"""Adam for models with large embedding tables, of which a batch reads few rows."""

from collections.abc import Iterable
from typing import Any

from thinc.api import Optimizer, get_array_module

from ..kernels.arrays import Array
from ..kernels.functions import gather
from ..kernels.products import row_dots

# A matrix with more rows than this is taken for a table.
_TABLE_ROWS = 4096


class LazyAdam(Optimizer):
    """An Adam that leaves a table's rows without gradient as they are, moments and decay too."""

    def __call__(
        self, key: tuple[int, str], weights: Array, gradient: Array, *, lr_scale: float = 1.0
    ) -> tuple[Array, Array]:
        if len(weights) <= _TABLE_ROWS or weights.ndim > 2:
            return super().__call__(key, weights, gradient, lr_scale=lr_scale)
        xp = get_array_module(weights)
        if key not in self.mom1:
            self.mom1[key], self.mom2[key] = (xp.zeros(weights.size, "f") for _ in range(2))
        mom1, mom2 = (moments[key].reshape(weights.shape) for moments in (self.mom1, self.mom2))
        self.nr_update[key] += 1
        size = gradient if gradient.ndim == 1 else row_dots(gradient, gradient)
        rows = (size != 0).nonzero()[0]
        step, first, second, kept = (gather(X, rows) for X in (gradient, mom1, mom2, weights))
        gradient[rows] = 0
        first *= self.b1
        first += (1 - self.b1) * step
        second *= self.b2
        step *= step
        second += (1 - self.b2) * step
        mom1[rows], mom2[rows] = first, second
        rate, count = lr_scale * self.learn_rate, self.nr_update[key]
        first *= rate * (1 - self.b2**count) ** 0.5 / (1 - self.b1**count)
        first /= xp.sqrt(second) + self.eps
        kept *= 1 - rate * self.L2
        weights[rows] = kept - first
        return weights, gradient


def make_lazy_adam(
    learn_rate: float | Iterable[float],
    beta1: float = 0.9,
    beta2: float = 0.98,
    L2: float = 0.0,
) -> Optimizer:
    """Make an Adam optimizer that skips the rows of large tables that a batch does not read."""
    rate: Any = learn_rate
    return LazyAdam(rate, beta1=beta1, beta2=beta2, L2=L2, grad_clip=0.0, use_averages=False)
