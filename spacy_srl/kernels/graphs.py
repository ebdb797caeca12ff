"""Small ONNX graphs, run by onnxruntime on one thread.

The few messages that they need are written here, since importing `onnx` takes longer than loading
a model. The numbers are the fields of onnx.proto.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int64": 7}
_IR_VERSION, _OPSETS = 8, {"": 18, "com.microsoft": 1}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields: tuple[int, int | str | bytes]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


class Graph(NamedTuple):
    """Steps made by `node`, with inputs and outputs made by `declared`, and named constants."""

    nodes: Sequence[bytes]
    inputs: Sequence[bytes]
    outputs: Sequence[bytes]
    constants: Mapping[str, Any]

    def to_bytes(self) -> bytes:
        """Return it as a message."""
        tensors = [_tensor(name, values) for name, values in self.constants.items()]
        parts = {1: self.nodes, 5: tensors, 11: self.inputs, 12: self.outputs}
        return _message((2, "kernel"), *((n, item) for n, items in parts.items() for item in items))


def _attribute(name: str, value: int | Graph) -> bytes:
    if isinstance(value, Graph):
        return _message((1, name), (20, 5), (6, value.to_bytes()))
    return _message((1, name), (20, 2), (3, value))


def node(outputs: str, operator: str, *inputs: str, **attributes: int | Graph) -> bytes:
    """Return a step of a graph. Spaces part the names of its outputs."""
    domain, _, name = operator.rpartition(".")
    return _message(
        *((1, text) for text in inputs),
        *((2, text) for text in outputs.split()),
        (4, name),
        *((5, _attribute(*item)) for item in attributes.items()),
        (7, domain),
    )


def declared(names: str, width: int | None = None) -> list[bytes]:
    """Declare float32 arrays of any shape or, with a width, of the shape (rows, width)."""
    kind = _message((1, _TYPES["float32"]))
    if width is not None:
        kind += _message((2, _message((1, _message((2, "rows"))), (1, _message((1, width))))))
    return [_message((1, name), (2, _message((1, kind)))) for name in names.split()]


def _tensor(name: str, values: np.ndarray) -> bytes:
    dims = ((1, size) for size in values.shape)
    return _message(*dims, (2, _TYPES[values.dtype.name]), (8, name), (9, values.tobytes()))


def compile_graph(graph: Graph) -> Callable[[dict[str, np.ndarray]], list[np.ndarray]]:
    """Return a function from the graph's inputs, by name, to its outputs."""
    import onnxruntime

    opsets = ((8, _message((1, domain), (2, version))) for domain, version in _OPSETS.items())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Each graph would keep an arena of its own, as large as its largest input.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    model = _message((1, _IR_VERSION), (7, graph.to_bytes()), *opsets)
    session = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])
    return partial(session.run, [output.name for output in session.get_outputs()])
