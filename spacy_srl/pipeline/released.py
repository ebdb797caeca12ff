"""Opens the pipelines that version 0.1.0 saved: their weights, and two names in their configs."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import srsly
from thinc.api import Model

from ..layers.naming import LEARNED, named_layers
from ..layers.pair_mlp import PairMLP
from ..pretrained.catalogue import Entry
from ..stages.stages import Stages, build_stages
from .weights import Layers, Mismatch


def named_weights(model: Stages, state: dict[str, Any], wanted: Callable[[str], bool]) -> Layers:
    """Migrate format 1, which is thinc's `Model.to_dict` and so lists the layers by position.

    The model gives them their names. Those whose path is not `wanted` were not stored.
    """
    paths = {layer.id: path for path, layer in named_layers(model)}
    own = [layer for layer in model.walk() if wanted(paths[layer.id])]
    own = [
        layer for layer in own if not paths[layer.id].startswith("sentences/layout")
    ]  # it is new
    if len(own) != len(state["nodes"]):
        raise Mismatch(f"{len(state['nodes'])} layers are stored, not {len(own)}")
    layers = {}
    for layer, *stored in zip(own, *(state[k] for k in ("nodes", "params", "attrs", "shims"))):
        node, params, attrs, shims = stored
        if node["name"] != layer.name:
            raise Mismatch(f"a layer {node['name']!r} is stored in place of {layer.name!r}")
        learned = [name for name in layer.attrs.get(LEARNED, ()) if name in attrs]
        layers[paths[layer.id]] = {
            "dims": {name: size for name, size in node["dims"].items() if size is not None},
            "params": {name: {"values": X} for name, X in params.items() if X is not None},
            "learned": {name: srsly.msgpack_loads(attrs[name]) for name in learned},
            "files": _transformer_files(shims[0]) if shims else {},
        }
        params.clear()
    return layers


def _transformer_files(shim: bytes) -> dict[str, bytes]:
    """Turn what spacy-transformers stored into the files of a Hugging Face model's folder."""
    stored = srsly.msgpack_loads(shim)
    files = {name: data for name, data in stored["tokenizer"].items() if name != "kwargs"}
    config = srsly.json_dumps(stored["config"]).encode()
    return files | {"config.json": config, "model.safetensors": stored["state"]}


@wraps(build_stages, assigned=("__annotations__",))
def build_english(*args: Any, **kwargs: Any) -> Model:
    """Build `spacy_srl.Stages.v1`, with the small English weights unless others are loaded."""
    model = build_stages(*args, **kwargs)
    model.attrs["entry"] = Entry("en", "small")
    return model


def build_pair_mlp(
    width: int, *, path: bool = False, sense: bool = False, rivals: bool = False
) -> Model:
    """Build `spacy_srl.PairMLP.v2`, whose `other_candidates` is called `rivals` here."""
    return PairMLP(width, path=path, sense=sense, other_candidates=rivals)
