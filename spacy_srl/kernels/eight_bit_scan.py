"""A whole BiLSTM layer in 8 bits, by onnxruntime's fused LSTM. `scan.py` is what it must equal.

That operator scales its inputs and states by their extremes over the batch, which would make a
sentence depend on its neighbours. So each has two more columns, which always hold those extremes.
"""

from collections.abc import Callable

import numpy as np

from .arrays import offsets, ragged
from .eight_bit import prepared, round_columns
from .graphs import compile_graph, node

# Inputs have a root mean square of 1, and are clipped to this size.
INPUT_RANGE = 6.0
# A bias that saturates its gate.
_SATURATED = 30.0
# Sentences are padded together in groups that stay in the cache, and waste little.
_GROUP_WORDS, _LEAST_SHARE = 240, 0.6


def _as_four_gates(W: np.ndarray, more_rows: int) -> np.ndarray:
    """Turn (2, rows, 3, width) weights of `cell.py` into ONNX's input, output, forget and cell."""
    _, rows, _, width = W.shape
    gates = np.zeros((2, rows + more_rows, 4, width + 2), dtype=np.float32)
    for gate, own, factor in (0, 0, -2), (1, 1, 2), (3, 2, 1):
        np.multiply(W[:, :, own], factor, out=gates[:, :rows, gate, :width])
    return gates


def _compile_layer(R: np.ndarray, W: np.ndarray, b: np.ndarray) -> Callable:
    width = R.shape[1]
    bias = _as_four_gates(b.reshape(2, 1, 3, width), 1)  # the second row is the recurrence's bias
    bias[:, 0, :, width:] = _SATURATED
    bias[:, 0, 3, -1] = -_SATURATED
    constants = {"b": bias.reshape(2, -1), "zeros": np.zeros((2, 4 * width + 8), dtype=np.int8)}
    by_direction = W.reshape(-1, 2, 3, width).swapaxes(0, 1)
    for name, weights in ("W", by_direction), ("R", R.reshape(2, width, 3, width)):
        gates = _as_four_gates(weights, 2)
        constants[name], constants[f"{name} scales"] = round_columns(
            gates.reshape(2, -1, 4 * width + 8)
        )
    lstm = node(
        "Y",
        "com.microsoft.DynamicQuantizeLSTM",
        *("X", "W", "R", "b", "lengths", "", "", "", "W scales", "zeros", "R scales", "zeros"),
        hidden_size=width + 2,
        direction="bidirectional",
        input_forget=1,
        activations=["Sigmoid", "Affine", "Tanh"] * 2,
        activation_alpha=[1.0, 1.0],
        activation_beta=[0.0, 0.0],
    )
    return compile_graph([lstm], {"X": "float32", "lengths": "int32"}, constants)


class EightBitScan:
    """Runs BiLSTM layers over these sentences, without a backward pass."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.size, starts = int(lengths.sum()), offsets(lengths)
        order, self.groups = (-lengths).argsort(kind="stable"), []
        while len(order):
            longest = int(lengths[order[0]])
            group = order[: _GROUP_WORDS // longest + 1]
            group = group[lengths[group] + 2 >= _LEAST_SHARE * longest]
            order, sizes, first = order[len(group) :], lengths[group], starts[group]
            read = first + np.minimum(np.arange(longest)[:, None], sizes - 1)
            sentence, time = ragged(0, sizes)
            outputs = (2 * time[:, None] + [0, 1]) * len(group) + sentence[:, None]
            self.groups.append((read, sizes.astype(np.int32), first[sentence] + time, outputs))

    def __call__(
        self, X: np.ndarray, rows: np.ndarray | None, W: np.ndarray, b: np.ndarray, R: np.ndarray
    ) -> np.ndarray:
        """Return the (tokens, 2 * width) outputs.

        X: (any, in) normalized inputs; token i reads row `rows[i]`.
        W, b: the (in, 2 * 3 * width) weights and the bias of the inputs.
        R: the (2, width, 3 * width) recurrent weights.
        """
        run, width = prepared(_compile_layer, R, W, b), R.shape[1]
        bounded = np.empty((len(X), X.shape[1] + 2), dtype=np.float32)
        X.clip(-INPUT_RANGE, INPUT_RANGE, out=bounded[:, :-2])
        bounded[:, -2:] = INPUT_RANGE, -INPUT_RANGE
        H = np.empty((self.size, 2, width), dtype=np.float32)
        for read, lengths, tokens, outputs in self.groups:
            padded = bounded.take(read if rows is None else rows[read], axis=0)
            states = run({"X": padded, "lengths": lengths}).reshape(-1, width + 2)
            H[tokens] = states[outputs, :width]
        return H.reshape(self.size, -1)
