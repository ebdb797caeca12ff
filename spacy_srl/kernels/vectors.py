"""Vectors that several layers read, and that collect those layers' gradients."""

from typing import NamedTuple

import numpy as np

from .arrays import Array
from .functions import add_rows, zeros


class Vectors:
    """An array that several layers read, and the sum of their gradients for it.

    ahead: by layer id, outputs that were computed beforehand, in one call for several layers.
    """

    def __init__(self, data: Array) -> None:
        self.data = data
        self.ahead: dict[int, Array] = {}
        self._gradient = None

    @property
    def width(self) -> int:
        """The length of one vector."""
        return self.data.shape[1]

    @property
    def gradient(self) -> Array:
        """The sum of the gradients so far, in the shape of `data`."""
        if self._gradient is None:
            self._gradient = zeros(self.data, *self.data.shape)
        return self._gradient

    def add_gradient(self, values: Array, rows: Array = None) -> None:
        """Add a layer's gradient for all vectors, or for those at `rows`."""
        gradient = self.gradient
        if rows is None:
            gradient += values
        else:
            add_rows(gradient, rows, values)


class Rows(NamedTuple):
    """A selection of vectors that is not yet made: `vectors[rows][repeat]`, where None takes all.

    A layer projects the rows before it repeats them, which is why the two are kept apart.
    """

    vectors: Vectors
    rows: np.ndarray | None = None
    repeat: np.ndarray | None = None
