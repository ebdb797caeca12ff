"""The recurrence of a BiLSTM over packed sentences, without padding."""

from collections.abc import Callable

import numpy as np
from thinc.api import get_array_module

from . import eight_bit
from .arrays import Array, offsets, ragged
from .cell import step, step_back
from .eight_bit_scan import EightBitScan
from .functions import gather, to_device_of, zeros
from .products import multiply, project


class Scan:
    """Visits the tokens step by step: all sentences at once, longest first, in both directions."""

    def __init__(self, lengths: np.ndarray) -> None:
        order = (-lengths).argsort(kind="stable")
        sizes = np.bincount(lengths)[::-1].cumsum()[-2::-1]
        time, rank = ragged(0, sizes)
        first = offsets(lengths)[order][rank]
        # (2, tokens): the token of each place in the order of visits, for each direction.
        self.tokens = np.stack([first + time, first + lengths[order][rank] - 1 - time])
        self.places = np.empty((len(time), 2), dtype=np.int64)
        self.places[self.tokens, [[0], [1]]] = np.arange(2 * len(time)).reshape(2, -1)
        self.steps = [slice(a, a + n) for a, n in zip(offsets(sizes).tolist(), sizes.tolist())]

    def __call__(
        self, inputs: Array, rows: np.ndarray | None, W: Array, is_train: bool
    ) -> tuple[Array, Callable[[Array], Array]]:
        """Run the LSTM in both directions.

        inputs: (any, 2 * 3 * width) the projected inputs; token i reads row `rows[i]`.
        W: (2, width, 3 * width) the recurrent weights.
        Returns (tokens, 2 * width), and a function from its gradient to that of each token's input.
        """
        xp, (_, width, size) = get_array_module(W), W.shape
        direction = np.array([[0], [1]])
        source = 2 * (self.tokens if rows is None else rows[self.tokens]) + direction
        # Each gate is gathered into a block of its own, since NumPy is slow on strided arrays.
        source = to_device_of(W, 3 * source + np.arange(3)[:, None, None])
        inputs = inputs.reshape(-1, width)
        H = xp.empty((2, len(self.places), width), dtype=W.dtype)
        h = c = zeros(W, 2, self.steps[0].stop, width)
        saved = []
        for at in self.steps:
            if (n := at.stop - at.start) < h.shape[1]:
                h, c = h[:, :n], c[:, :n]
            Z = inputs.take(source[:, :, at], axis=0)
            if at.start:
                Z += project(h, W).reshape(2, n, 3, width).transpose(2, 0, 1, 3)
            h, c = step(Z, c)
            H[:, at] = h
            if is_train:
                saved.append((Z, c))

        def backprop(dY: Array) -> Array:
            dH = gather(dY.reshape(-1, width), 2 * self.tokens + direction)
            dZ = xp.empty((2, len(self.places), size), dtype=W.dtype)
            dh, dc = (zeros(W, 2, self.steps[0].stop, width) for _ in range(2))
            back = xp.ascontiguousarray(W.transpose(0, 2, 1))
            for at, (Z, c) in zip(reversed(self.steps), reversed(saved)):
                n = at.stop - at.start
                dZ[:, at], dc[:, :n] = step_back(Z, c, dH[:, at] + dh[:, :n], dc[:, :n])
                dh[:, :n] = multiply(dZ[:, at], back)
            return gather(dZ.reshape(-1, size), self.places).reshape(-1, 2 * size)

        return gather(H.reshape(-1, width), self.places).reshape(-1, 2 * width), backprop


def fastest_scan(lengths: np.ndarray, W: Array) -> Callable:
    """Return the fastest `Scan` of these sentences for the device and width of the weights."""
    if not isinstance(W, np.ndarray):
        from .scan_kernel import MAX_WIDTH, KernelScan

        if W.shape[1] <= MAX_WIDTH:
            return KernelScan(lengths)
    return EightBitScan(lengths) if eight_bit.is_on.get() else Scan(lengths)
