"""A trained model as bytes: msgpack, never pickle.

The bytes are a map of "format", "checksum" (CRC-32 of the body) and "body", which is msgpack too,
and compressed if "zlib" is true. In format 2 the body has "layers", and whatever else its writer
adds, such as the "inventory". "layers" maps each layer's path, such as "labeler/edges", to:

    dims      its sizes
    params    name -> {"values": array}, as float32 or float16, or as int8 with "scales": one
              float32 for each row, by which that row is multiplied
    learned   its attributes that come from training, such as the keys of its features
    files     name -> bytes, for a transformer that is stored whole; None for a file in a folder
              at the layer's path, beside these weights

Settings are not stored: the config governs them.
"""

import zlib
from collections.abc import Callable, Mapping
from typing import Any, Literal

import numpy as np
import srsly
from thinc.api import Model

from ..kernels.arrays import Array
from ..kernels.functions import to_host
from ..layers.naming import LEARNED, named_layers, resize
from ..stages.stages import Stages

FORMAT_VERSION = 2
Precision = Literal["float32", "float16", "int8"]
# By path.
Layers = dict[str, dict[str, Any]]
# In 8 bits, a smaller array saves too little to be worth the rounding.
_LEAST_TO_ROUND = 10_000


class Mismatch(ValueError):
    """The stored layers are not those of the model."""


def pack(body: Mapping[str, Any], *, compress: bool = False) -> bytes:
    """Return the bytes of a file with this body."""
    data = srsly.msgpack_dumps(body)
    data = zlib.compress(data) if compress else data
    header = {"format": FORMAT_VERSION, "checksum": zlib.crc32(data), "zlib": compress}
    return srsly.msgpack_dumps(header | {"body": data})


def unpack(data: bytes, origin: str) -> tuple[int, dict[str, Any]]:
    """Return the format and the body of a file. `origin` names it in errors."""
    try:
        stored = srsly.msgpack_loads(data)
        version = stored["format"]
        is_known = version in (1, FORMAT_VERSION)
        intact = not is_known or zlib.crc32(stored["body"]) == stored["checksum"]
    except (ValueError, KeyError, TypeError):
        intact = False
    if not intact:
        raise ValueError(
            f"The SRL weights in {origin} are damaged. Install or copy them again."
        ) from None
    if not is_known:
        raise ValueError(
            f"The SRL weights in {origin} have format {version!r}, and this spacy_srl reads "
            f"formats up to {FORMAT_VERSION}. Upgrade spacy_srl."
        )
    body = zlib.decompress(stored["body"]) if stored.get("zlib") else stored["body"]
    # Tuples, since the lexicon as lists would set off a full garbage collection.
    return version, srsly.msgpack_loads(body, use_list=False)


def get_layers(model: Model, *, precision: Precision = "float32", whole: bool = True) -> Layers:
    """Return what the model's layers have learned, by path.

    whole: also store the pretrained transformer that adapters belong to.
    """
    layers = {}
    for path, layer in named_layers(model):
        params = {
            name: layer.get_param(name) for name in layer.param_names if layer.has_param(name)
        }
        state: dict[str, Any] = {
            "dims": {name: layer.get_dim(name) for name in layer.dim_names if layer.has_dim(name)},
            "learned": {name: layer.attrs[name] for name in layer.attrs.get(LEARNED, ())},
        }
        shim: Any
        for shim in layer.shims:
            adapters, state["files"] = shim.get_state(whole=whole)
            params |= adapters
        state["params"] = {name: encode(to_host(X), precision) for name, X in params.items()}
        if any(state.values()):
            layers[path] = {key: value for key, value in state.items() if value}
    return layers


def set_layers(model: Stages, layers: Layers, wanted: Callable[[str], bool]) -> None:
    """Give stored state to the model's layers whose path is `wanted`, emptying `layers`.

    Raises a Mismatch, before anything has changed, if the layers or their sizes differ.
    """
    own = {path: layer for path, layer in named_layers(model) if wanted(path)}
    if extra := [path for path in layers if wanted(path) and path not in own]:
        raise Mismatch(f"the layer {extra[0]!r} is stored, but not in the config")
    for path, layer in own.items():
        _check(path, layer, layers.get(path, {}), model.fixed_dims[path])
    for path, layer in own.items():
        state = layers.pop(path, {})  # one layer at a time, so that two copies are never held
        for name, size in state.get("dims", {}).items():
            resize(layer, name, size)
        layer.attrs.update(state.get("learned", {}))
        params = {name: decode(stored) for name, stored in state.get("params", {}).items()}
        for name in layer.param_names:
            layer.set_param(name, layer.ops.xp.asarray(params.pop(name)))
        shim: Any
        for shim in layer.shims:
            shim.set_state(params, state.get("files", {}))


def _check(path: str, layer: Model, state: Mapping[str, Any], dims: Mapping[str, int]) -> None:
    stored, names = set(state.get("params", ())), set(layer.param_names)
    if names - stored:
        raise Mismatch(f"{path}/{min(names - stored)} is in the config, but not stored")
    if stored - names and not layer.shims:
        raise Mismatch(f"{path}/{min(stored - names)} is stored, but not in the config")
    for name, size in state.get("dims", {}).items():
        if name not in layer.dim_names or dims.get(name, size) != size:
            raise Mismatch(f"{name} of {path!r} is stored as {size}, not {dims.get(name)}")


def encode(values: np.ndarray, precision: Precision) -> dict[str, np.ndarray]:
    """Return a parameter as it is stored."""
    if precision == "float32" or values.dtype != np.float32:
        return {"values": values}
    if precision == "float16" or values.ndim < 2 or values.size < _LEAST_TO_ROUND:
        return {"values": values.astype(np.float16)}
    scales = np.maximum(abs(values).max(axis=-1, keepdims=True), 1e-12) / np.float32(127)
    return {"values": (values / scales).round().astype(np.int8), "scales": scales}


def decode(stored: Mapping[str, np.ndarray]) -> Array:
    """Return a stored parameter as a new array, in float32 if it was stored in less."""
    values = stored["values"]
    if "scales" in stored:
        return values * stored["scales"]
    return values.astype(np.float32 if values.dtype == np.float16 else values.dtype)
