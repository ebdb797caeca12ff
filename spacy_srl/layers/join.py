"""A hidden layer over vectors from several places: the building block of the scorers."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from thinc.api import Model

from ..kernels import eight_bit
from ..kernels.arrays import Array
from ..kernels.functions import gather, relu, sum_rows
from ..kernels.vectors import Rows, Vectors
from .bag import Bag, init_bag
from .dense import Dense, init_dense, no_backprop
from .naming import children, parameters
from .regularize import dropout

# The sources, and (features, rows) integers to embed, if any.
Joined = tuple[Sequence[Rows], np.ndarray | None]


def Join(nO: int, sources: int, *, features: bool = False, linear: bool = False) -> Model:
    """Build a hidden layer over several sources of vectors, from `Joined` to (rows, nO).

        relu(sum of W_i source_i + embedded features + b), with dropout

    The backward pass adds to the sources' gradients.

    sources: how many there are.
    features: also embed the input's integer features.
    linear: return the sum alone, without relu and dropout.
    """
    inputs = {f"input{i}": Dense(nO, bias=i == 0) for i in range(sources)}
    layers = children(**inputs, features=Bag(nO) if features else None)
    attrs = {"dropout_rate": 0.0, "linear": linear}
    return Model("join", _forward, **layers, dims={"nO": nO}, attrs=attrs)


def init_join(model: Model, widths: Sequence[int], table_rows: int = 0) -> None:
    """Give a `Join` random weights, for sources of these widths and so many features."""
    for layer, width in zip(model.layers, widths):
        init_dense(layer, width, scale=len(widths) ** -0.5)
    if table_rows:
        init_bag(model.layers[-1], table_rows)


def readers(models: Iterable[Model], width: int) -> list[Model]:
    """Return the input layers of the models' `Join`s that read this width, in 8 bits."""
    joins = (layer for model in models for layer in model.walk() if layer.name == "join")
    inputs = (layer for join in joins for layer in join.layers if layer.name == "dense")
    return [d for d in inputs if len(W := parameters(d)[0]) == width and eight_bit.suits(W)]


def project_ahead(vectors: Vectors, layers: Sequence[Model]) -> None:
    """Compute the outputs of several `readers` at once, which rounds the vectors only once."""
    if layers:
        weights = list(map(parameters, layers))
        outputs = eight_bit.products(vectors.data, *[W for W, *_ in weights])
        for layer, Y, (_, *bias) in zip(layers, outputs, weights):
            if bias:
                Y += bias[0]
            vectors.ahead[layer.id] = Y


def _project(dense: Model, source: Rows, is_train: bool) -> tuple[Array, Callable]:
    vectors, rows, repeat = source
    if (Y := vectors.ahead.pop(dense.id, None)) is not None:
        Y = Y if rows is None else gather(Y, rows)
        return (Y if repeat is None else gather(Y, repeat)), no_backprop
    if repeat is None and rows is not None and len(rows) > len(vectors.data):
        rows, repeat = None, rows
    Y, backprop_dense = dense(
        vectors.data if rows is None else gather(vectors.data, rows), is_train
    )
    size = len(Y)

    def backprop(dY: Array) -> None:
        dY = dY if repeat is None else sum_rows(dY, repeat, size)
        vectors.add_gradient(backprop_dense(dY), rows)

    return (Y if repeat is None else gather(Y, repeat)), backprop


def _forward(model: Model, X: Joined, is_train: bool) -> tuple[Array, Callable]:
    sources, features = X
    Y, first = _project(model.layers[0], sources[0], is_train)
    callbacks = [first]
    for layer, source in zip(model.layers[1:], sources[1:]):
        part, callback = _project(layer, source, is_train)
        Y += part
        callbacks.append(callback)
    if features is not None:
        part, callback = model.layers[-1](features, is_train)
        Y += part
        callbacks.append(callback)
    linear = model.attrs["linear"]
    if not linear:
        Y, backprop_dropout = dropout(model, relu(Y), is_train)

    def backprop(dY: Array) -> None:
        if not linear:
            dY = backprop_dropout(dY) * (Y > 0)
        for callback in callbacks:
            callback(dY)

    return Y, backprop
