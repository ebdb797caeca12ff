"""Small ONNX graphs, run by onnxruntime on one thread.

The few messages that they need are written here, since importing `onnx` takes longer than loading
a model. The numbers are the fields of onnx.proto.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7}
_IR_VERSION, _OPSETS = 8, {"": 18, "com.microsoft": 1}


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields: tuple[int, int | float | str | bytes]) -> bytes:
    parts = []
    for number, value in fields:
        if isinstance(value, int):
            parts += [_varint(number << 3), _varint(value)]
        elif isinstance(value, float):
            parts += [_varint(number << 3 | 5), np.array(value, "<f4").tobytes()]
        else:
            data = value.encode() if isinstance(value, str) else value
            parts += [_varint(number << 3 | 2), _varint(len(data)), data]
    return b"".join(parts)


def _attribute(name: str, value: Any) -> bytes:
    if isinstance(value, list):
        field, kind = (9, 8) if isinstance(value[0], str) else (7, 6)
        return _message((1, name), (20, kind), *((field, item) for item in value))
    field, kind = (4, 3) if isinstance(value, str) else (3, 2)
    return _message((1, name), (20, kind), (field, value))


def node(output: str, operator: str, *inputs: str, **attributes: Any) -> bytes:
    """Return a step of a graph. An operator of onnxruntime's own starts with "com.microsoft."."""
    domain, _, name = operator.rpartition(".")
    described = ((5, _attribute(*item)) for item in attributes.items())
    return _message(
        *((1, text) for text in inputs), (2, output), (4, name), *described, (7, domain)
    )


def _tensor(name: str, values: np.ndarray) -> bytes:
    dims = ((1, size) for size in values.shape)
    return _message(*dims, (2, _TYPES[values.dtype.name]), (8, name), (9, values.tobytes()))


def _declared(name: str, dtype: str) -> bytes:
    return _message((1, name), (2, _message((1, _message((1, _TYPES[dtype]))))))


def compile_graph(
    nodes: Sequence[bytes], inputs: Mapping[str, str], constants: Mapping[str, Any]
) -> Callable[[dict[str, np.ndarray]], np.ndarray]:
    """Return a function from the graph's inputs to its float32 output "Y".

    inputs: the dtype of each.
    """
    import onnxruntime

    graph = _message(
        *((1, step) for step in nodes),
        (2, "kernel"),
        *((5, _tensor(name, values)) for name, values in constants.items()),
        *((11, _declared(*item)) for item in inputs.items()),
        (12, _declared("Y", "float32")),
    )
    opsets = ((8, _message((1, domain), (2, version))) for domain, version in _OPSETS.items())
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Each graph would keep an arena of its own, as large as its largest input.
    options.enable_cpu_mem_arena = options.enable_mem_pattern = False
    model = _message((1, _IR_VERSION), (7, graph), *opsets)
    run = onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"]).run
    return lambda arrays: run(["Y"], arrays)[0]
