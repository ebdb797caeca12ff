"""The recurrence of `scan.py` with 8-bit products, as one call of onnxruntime's Scan.

States lie between -1 and 1, so their scale is fixed, and no sentence depends on its batch.
"""

from collections.abc import Callable

import numpy as np

from .arrays import offsets, ragged
from .eight_bit import PRODUCT, ROUNDING, prepared, round_columns
from .graphs import Graph, compile_graph, declared, node

# Sentences are padded together in groups that stay in the cache, and waste little.
_GROUP_WORDS, _LEAST_SHARE = 800, 0.7


def _compile_scan(W: np.ndarray) -> Callable:
    """Build the graph from (steps, rows, 3 * width) inputs, whose later rows read backwards."""
    width = W.shape[1]
    # `cell.py` takes (1 + tanh(z)) / 2 for its gates, which is sigmoid(2 * z).
    gain = np.repeat(np.array([2, 2, 1], dtype=np.float32), width)
    weights, scales = round_columns(W * gain)
    cell = [
        node("rounded", "QuantizeLinear", "h", "step", "zero"),
        node("h0 h1", "Split", "rounded", num_outputs=2, axis=0),
        *(node(f"r{i}", PRODUCT, f"h{i}", f"W{i}", "step", f"scales{i}", "zero") for i in (0, 1)),
        node("recurrent", "Concat", "r0", "r1", axis=0),
        node("z", "Add", "x", "recurrent"),
        node("z_f z_o g", "Split", "z", num_outputs=3, axis=1),
        node("f", "Sigmoid", "z_f"),
        node("o", "Sigmoid", "z_o"),
        node("change", "Sub", "c", "g"),
        node("kept", "Mul", "change", "f"),
        node("next_c", "Add", "kept", "g"),
        node("squashed", "Tanh", "next_c"),
        node("next_h", "Mul", "squashed", "o"),
        node("y", "Identity", "next_h"),
    ]
    constants = {"W0": weights[0], "W1": weights[1], "scales0": scales[0], "scales1": scales[1]}
    body = Graph(cell, declared("h c x"), declared("next_h next_c y", width), constants | ROUNDING)
    nodes = [
        node("gained", "Mul", "X", "gain"),
        node("last_h last_c Y", "Scan", "start", "start", "gained", num_scan_inputs=1, body=body),
    ]
    return compile_graph(Graph(nodes, declared("X start"), declared("Y"), {"gain": gain}))


class EightBitScan:
    """A `Scan` for prediction on the CPU."""

    def __init__(self, lengths: np.ndarray) -> None:
        self.size, starts = int(lengths.sum()), offsets(lengths)
        order, self.groups = (-lengths).argsort(kind="stable"), []
        while len(order):
            longest = int(lengths[order[0]])
            group = order[: _GROUP_WORDS // longest + 1]
            group = group[lengths[group] + 2 >= _LEAST_SHARE * longest]
            order, last, first = order[len(group) :], lengths[group] - 1, starts[group]
            time = np.minimum(np.arange(longest)[:, None, None], last)
            # (steps, directions, sentences): the token that each row reads.
            read = np.concatenate([first + time, first + last - time], axis=1)
            sentence, place = ragged(0, last + 1)
            steps = np.array([2 * place, 2 * (last[sentence] - place) + 1])
            self.groups.append((read, first[sentence] + place, (steps * len(group) + sentence).T))

    def __call__(
        self, inputs: np.ndarray, rows: np.ndarray | None, W: np.ndarray, is_train: bool
    ) -> tuple[np.ndarray, None]:
        """Run the LSTM in both directions as `Scan` does, without a backward pass."""
        run, width = prepared(_compile_scan, W), W.shape[1]
        inputs, H = inputs.reshape(-1, 3 * width), np.empty((self.size, 2, width), np.float32)
        for read, tokens, outputs in self.groups:
            source = 2 * (read if rows is None else rows[read])
            source[:, 1] += 1
            X = inputs.take(source.reshape(len(source), -1), axis=0)
            (states,) = run({"X": X, "start": np.zeros((X.shape[1], width), np.float32)})
            H[tokens] = states.reshape(-1, width).take(outputs, axis=0)
        return H.reshape(self.size, -1), None
