"""A sum of pair scorers, over path and sense vectors that they share.

A pair scorer is a `Model[Pairs, PairScores]`. It is initialized with sample pairs as `X` and a
(pairs, classes) array as `Y`. Its backward pass takes the gradient of the scores, and adds to the
gradients of the vectors that it has read.
"""

from collections.abc import Callable
from typing import NamedTuple

from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array
from ..kernels.vectors import Rows, Vectors
from .naming import children

_SHARED = ("path", "sense")


class PairScores(NamedTuple):
    """What a pair scorer returns.

    scores: (pairs, classes).
    hidden: its (pairs, width) hidden layers, which a reranker reads.
    paths: each pair's path vector, if it has a path LSTM.
    """

    scores: Array
    hidden: tuple[Array, ...] = ()
    paths: Rows | None = None


def PairSum(
    *,
    mlp: Model | None = None,
    tensor: Model | None = None,
    sparse: Model | None = None,
    described: Model | None = None,
    path: Model | None = None,
    sense: Model | None = None,
) -> Model[Pairs, PairScores]:
    """Build a pair scorer that adds up the scores of several others.

    mlp, tensor, sparse, described: the parts to add up. Each may be any pair scorer.
    path: Pairs -> (paths, width) vectors, which the parts read as their input "path".
    sense: Pairs -> (predicates, width) vectors, which they read as "sense".
    """
    layers = children(
        mlp=mlp, tensor=tensor, sparse=sparse, described=described, path=path, sense=sense
    )
    return Model("pair_sum", _forward, init=_init, **layers)


def _parts(model: Model) -> list[Model]:
    return [model.get_ref(name) for name in model.ref_names if name not in _SHARED]


def _with_shared(model: Model, pairs: Pairs, is_train: bool) -> tuple[Pairs, Callable[[], None]]:
    """Return the pairs with path and sense vectors, and those vectors' backward pass."""
    inputs, callbacks = {}, {}
    for name in filter(model.has_ref, _SHARED):
        data, callbacks[name] = model.get_ref(name)(pairs, is_train)
        rows, repeat = (pairs.rows, None) if name == "path" else (None, pairs.predicate)
        inputs[name] = Rows(Vectors(data), rows, repeat)

    def backprop() -> None:
        for name, callback in callbacks.items():
            callback(inputs[name].vectors.gradient)

    return pairs.with_inputs(inputs), backprop


def _init(model: Model, X: Pairs, Y: Array) -> None:
    for name in filter(model.has_ref, _SHARED):
        model.get_ref(name).initialize(X=X)
    pairs, _ = _with_shared(model, X, False)
    for part in _parts(model):
        part.initialize(X=pairs, Y=Y)


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    pairs, backprop_shared = _with_shared(model, pairs, is_train)
    outputs, callbacks = zip(*[part(pairs, is_train) for part in _parts(model)])
    scores = sum((output.scores for output in outputs[1:]), outputs[0].scores)
    hidden = tuple(layer for output in outputs for layer in output.hidden)
    paths = next((output.paths for output in outputs if output.paths), pairs.inputs.get("path"))

    def backprop(dY: Array) -> None:
        for callback in callbacks:
            callback(dY)
        backprop_shared()

    return PairScores(scores, hidden, paths), backprop
