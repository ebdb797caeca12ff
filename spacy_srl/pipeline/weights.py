"""A trained component as bytes: msgpack, never pickle.

Format 1 is a map of "format", "checksum" (CRC-32 of the body) and "body", which is msgpack too:
"inventory", and "model" as thinc's `Model.to_dict` gives it.
"""

from typing import Any
from zlib import crc32

import srsly
from thinc.api import Model

from ..kernels.arrays import Array
from ..kernels.functions import to_host
from ..vocabulary.inventory import Inventory

FORMAT_VERSION = 1
FILE_NAME = "weights.msgpack"


def _cast(value: Array, source: str, target: str) -> Array:
    """A copy on the host."""
    return to_host(value).astype(target if value.dtype == source else value.dtype)


def dump(model: Model, inventory: Inventory, *, half: bool = False) -> bytes:
    """half: store float16, at half the size."""
    state = model.to_dict()
    for params in state["params"]:
        for name, value in params.items():
            if value is not None:
                params[name] = _cast(value, "float32", "float16") if half else to_host(value)
    body = srsly.msgpack_dumps({"inventory": inventory.to_dict(), "model": state})
    return srsly.msgpack_dumps({"format": FORMAT_VERSION, "checksum": crc32(body), "body": body})


def load(model: Model, data: bytes, origin: str) -> Inventory:
    """Put stored weights into the model. `origin` names them in errors."""
    try:
        stored = srsly.msgpack_loads(data)
        version = stored["format"]
        intact = version != FORMAT_VERSION or crc32(stored["body"]) == stored["checksum"]
    except (ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        raise ValueError(
            f"The SRL weights in {origin} are damaged. Install or copy them again."
        ) from None
    if version != FORMAT_VERSION:
        raise ValueError(
            f"The SRL weights in {origin} have format {version!r}, and this spacy_srl reads "
            f"format {FORMAT_VERSION}. Upgrade spacy_srl."
        )
    # Tuples, since the lexicon as lists would set off a full garbage collection.
    body = srsly.msgpack_loads(stored.pop("body"), use_list=False)
    state = body["model"]
    try:
        _check_layers(model, state)
        model.from_dict(state | {"params": [dict.fromkeys(params) for params in state["params"]]})
    except ValueError as error:
        raise ValueError(
            f"The SRL weights in {origin} do not fit the `model` block of the config ({error}). "
            "Restore the config that they were trained with, or train this one."
        ) from None
    # One array at a time, since `from_dict` would hold three copies of them all.
    for node, params in zip(model.walk(), state["params"]):
        for name in list(params):
            if (value := params.pop(name)) is not None:
                node.set_param(name, node.ops.xp.asarray(_cast(value, "float16", "float32")))
    return Inventory(body["inventory"])


def _check_layers(model: Model, state: dict[str, Any]) -> None:
    nodes = list(model.walk())
    if len(nodes) != len(state["nodes"]):
        raise ValueError(f"{len(state['nodes'])} layers are stored, not {len(nodes)}")
    for node, info, params in zip(nodes, state["nodes"], state["params"]):
        if set(node.param_names) != set(params) or set(node.dim_names) != set(info["dims"]):
            raise ValueError(f"a layer {info['name']!r} is stored in place of {node.name!r}")
