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
LEAST_WEIGHTS, LEAST_COLUMNS = 16_000, 80
# Weights have 7 bits, since AVX2 adds two products in 16 bits, where 8 would saturate.
_LARGEST = 63
# So many rows are multiplied at once, to stay in the cache.
_ROWS = 256
_SAMPLE = 11
PRODUCT = "com.microsoft.MatMulIntegerToFloat"
# How values from -1 to 1 become bytes.
ROUNDING = {"step": np.array(1 / 127, dtype=np.float32), "zero": np.array(128, dtype=np.uint8)}

_prepared: dict[int, tuple[bytes, Callable]] = {}


@contextmanager
def turned(on: bool) -> Iterator[None]:
    """Turn 8-bit products on or off for a block, in this thread alone."""
    token = is_on.set(on)
    try:
        yield
    finally:
        is_on.reset(token)


def prepared(build: Callable[[np.ndarray], Callable], W: np.ndarray) -> Callable:
    """Return `build(W)`, which is kept for as long as the weights live and do not change.

    An optimizer changes them in place, so a sample of their values is compared.
    """
    sample = W.ravel()[:: W.size // _SAMPLE | 1].tobytes()
    found = _prepared.get(id(W))
    if found is None or found[0] != sample:
        if found is None:
            weakref.finalize(W, _prepared.pop, id(W), None)
        found = _prepared[id(W)] = sample, build(W)
    return found[1]


def round_columns(W: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return (..., in, out) weights as integers, and the (..., out) scale of each column."""
    scales = np.maximum(np.maximum(W.max(axis=-2), -W.min(axis=-2)), 1e-12) / np.float32(_LARGEST)
    return np.rint(W / scales[..., None, :]).astype(np.int8), scales


def _compile_product(W: np.ndarray) -> Callable:
    nodes = [
        node("size", "Abs", "X"),
        node("most", "ReduceMax", "size", "axes"),
        node("scale", "Max", "most", "tiny"),
        node("unit", "Div", "X", "scale"),
        node("rounded", "QuantizeLinear", "unit", "step", "zero"),
        node("sums", PRODUCT, "rounded", "W", "step", "scales", "zero"),
        node("Y", "Mul", "sums", "scale"),
    ]
    constants = dict(zip(("W", "scales"), round_columns(W))) | ROUNDING
    constants |= {"axes": np.array([1], dtype=np.int64), "tiny": np.array(1e-12, dtype=np.float32)}
    return compile_graph(Graph(nodes, declared("X"), declared("Y"), constants))


def product(X: np.ndarray, W: np.ndarray) -> np.ndarray:
    """Return `X @ W` for (rows, in) inputs and (in, out) weights."""
    run = prepared(_compile_product, W)
    if 0 < len(X) <= _ROWS:
        return run({"X": X})
    Y = np.empty((len(X), W.shape[1]), dtype=np.float32)
    for start in range(0, len(X), _ROWS):
        Y[start : start + _ROWS] = run({"X": X[start : start + _ROWS]})
    return Y
