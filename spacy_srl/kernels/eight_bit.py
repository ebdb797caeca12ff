"""Products of 8-bit integers, which prediction on a CPU uses in place of the float ones.

Each row of an input has a scale of its own, and integer sums are exact. So a row's result depends
neither on the other rows nor on the instruction set.
"""

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from .graphs import Graph, compile_graph, declared, node

# Whether the products of the running pass are to be made in 8 bits.
is_on: ContextVar[bool] = ContextVar("eight_bit", default=False)
# A smaller matrix is multiplied faster than its input is rounded.
_LEAST_WEIGHTS, _LEAST_COLUMNS = 16_000, 80
# Weights have 7 bits, since AVX2 adds two products in 16 bits, where 8 would saturate.
_LARGEST = 63
# So many rows are multiplied at once, which bounds the memory of the steps between.
_ROWS = 2048
_SAMPLE = 11
PRODUCT = "com.microsoft.MatMulIntegerToFloat"
# How values from -1 to 1 become bytes.
ROUNDING = {"step": np.array(1 / 127, dtype=np.float32), "zero": np.array(128, dtype=np.uint8)}

_prepared: dict[tuple[int, int], tuple[list[bytes], Callable]] = {}


@contextmanager
def turned(on: bool) -> Iterator[None]:
    """Turn 8-bit products on or off for a block, in this thread alone."""
    token = is_on.set(on)
    try:
        yield
    finally:
        is_on.reset(token)


def suits(W: np.ndarray) -> bool:
    """Tell whether a product with these weights is faster in 8 bits."""
    return W.ndim == 2 and W.size >= _LEAST_WEIGHTS and W.shape[1] >= _LEAST_COLUMNS


def prepared(build: Callable[..., Callable], *weights: np.ndarray) -> Callable:
    """Return `build(*weights)`, which is kept for as long as they live and do not change.

    An optimizer changes them in place, so a sample of their values is compared.
    """
    sample = [W.ravel()[:: W.size // _SAMPLE | 1].tobytes() for W in weights]
    key = id(weights[0]), len(weights)
    found = _prepared.get(key)
    if found is None or found[0] != sample:
        if found is None:
            weakref.finalize(weights[0], _prepared.pop, key, None)
        found = _prepared[key] = sample, build(*weights)
    return found[1]


def round_columns(W: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (..., in, out) weights as integers, and the (..., out) scale of each column."""
    scales = np.maximum(np.maximum(W.max(axis=-2), -W.min(axis=-2)), 1e-12) / np.float32(_LARGEST)
    return np.rint(W / scales[..., None, :]).astype(np.int8), scales


def _compile_products(*weights: np.ndarray) -> Callable:
    rounded = [
        node("size", "Abs", "X"),
        node("most", "ReduceMax", "size", "axes"),
        node("scale", "Max", "most", "tiny"),
        node("inverse", "Reciprocal", "scale"),
        node("unit", "Mul", "X", "inverse"),
        node("rounded", "QuantizeLinear", "unit", "step", "zero"),
    ]
    constants = {"axes": np.array([1], dtype=np.int64), "tiny": np.array(1e-12, dtype=np.float32)}
    nodes, names = [], [f"Y{i}" for i in range(len(weights))]
    for i, W in enumerate(weights):
        constants[f"W{i}"], constants[f"scales{i}"] = round_columns(W)
        nodes.append(node(f"sums{i}", PRODUCT, "rounded", f"W{i}", "step", f"scales{i}", "zero"))
        nodes.append(node(names[i], "Mul", f"sums{i}", "scale"))
    outputs = declared(" ".join(names))
    return compile_graph(Graph(rounded + nodes, declared("X"), outputs, constants | ROUNDING))


def products(X: np.ndarray, *weights: np.ndarray) -> list[np.ndarray]:
    """Return `X @ W` for (rows, in) inputs and each of several (in, out) weights."""
    run = prepared(_compile_products, *weights)
    if 0 < len(X) <= _ROWS:
        return run({"X": X})
    results = [np.empty((len(X), W.shape[1]), dtype=np.float32) for W in weights]
    for start in range(0, len(X), _ROWS):
        for Y, part in zip(results, run({"X": X[start : start + _ROWS]})):
            Y[start : start + _ROWS] = part
    return results
