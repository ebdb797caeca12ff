"""Names for a layer's children and for what it learns, by which its weights are stored."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from thinc.api import Model
from thinc.backends import ParamServer

# The attribute that lists a layer's other attributes which come from training, not the config.
LEARNED = "learned"


def children(**layers: Model | None) -> dict[str, Any]:
    """Return the `Model` arguments for these children, in order, leaving out any that is None."""
    given = {name: layer for name, layer in layers.items() if layer is not None}
    return {"layers": list(given.values()), "refs": given}


def named_layers(model: Model, path: str = "") -> Iterator[tuple[str, Model]]:
    """Yield the model and each layer below it with its path, such as "labeler/scorer/mlp".

    A child without a name, as in thinc's own layers, goes by its type and a count of that type.
    """
    yield path, model
    names = {model.get_ref(name).id: name for name in model.ref_names if model.has_ref(name)}
    counts: Counter[str] = Counter()
    for layer in model.layers:
        counts[layer.name] += 1
        name = names.get(layer.id, f"{layer.name}{counts[layer.name]}")
        yield from named_layers(layer, f"{path}/{name}" if path else name)


def parameters(model: Model) -> list[Any]:
    """Return a layer's own parameters in order, without the checks that slow `get_param`."""
    return [model._params.get_param(model.id, name) for name in model._has_params]


def resize(model: Model, dim: str, size: int) -> None:
    """Set a size, also of a layer that has weights, which thinc's `set_dim` refuses."""
    model._dims[dim] = size


def renew(model: Model) -> None:
    """Part a layer from its gradients and from any optimizer's moments, which go by its id."""
    params = {name: model.get_param(name) for name in model.param_names if model.has_param(name)}
    model.id = Model("", model._func).id
    model._params = ParamServer()
    for name, value in params.items():
        model.set_param(name, value)
