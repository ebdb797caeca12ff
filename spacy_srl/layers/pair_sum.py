"""A sum of pair scorers, over path and sense vectors that they share.

A pair scorer is a `Model[Pairs, (pairs, classes)]`. It is initialized with sample pairs as `X`
and an array of that shape as `Y`. Its backward pass adds to the gradients of what it has read.
"""

from collections.abc import Callable

from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array
from ..kernels.vectors import Vectors
from .join import Source


def PairSum(
    mlp: Model | None = None,
    tensor: Model | None = None,
    sparse: Model | None = None,
    path: Model | None = None,
    sense: Model | None = None,
) -> Model:
    """
    mlp, tensor, sparse: the parts to add up. Each may be any pair scorer.
    path: Pairs -> (paths, width), left in `pairs.path_vectors` for the parts.
    sense: Pairs -> (predicates, width), left in `pairs.sense_vectors`.
    """
    parts = [part for part in (mlp, tensor, sparse) if part is not None]
    shared = {"path_vectors": path, "sense_vectors": sense}
    given = {name: layer for name, layer in shared.items() if layer is not None}
    return Model("pair_sum", forward, init=init, layers=[*parts, *given.values()], refs={**given})


def _parts(model: Model) -> list[Model]:
    return model.layers[: len(model.layers) - len(model.ref_names)]


def init(model: Model, X: Pairs, Y: Array) -> None:
    for name in model.ref_names:
        setattr(X, name, Vectors(model.get_ref(name).initialize(X=X).predict(X)))
    for part in _parts(model):
        part.initialize(X=X, Y=Y)


def forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    shared = []
    for name in model.ref_names:
        data, callback = model.get_ref(name)(pairs, is_train)
        setattr(pairs, name, Vectors(data))
        shared.append((getattr(pairs, name), callback))
    scores, callbacks = zip(*[part(pairs, is_train) for part in _parts(model)])

    def backprop(dY: Array) -> None:
        for callback in callbacks:
            callback(dY)
        for vectors, callback in shared:
            callback(vectors.gradient)

    return sum(scores[1:], scores[0]), backprop


def pair_sources(pairs: Pairs) -> dict[str, Source]:
    """The vectors that describe each pair. Path and sense are there if a PairSum made them."""
    vectors = pairs.batch.vectors
    sources = {
        "candidate": Source(vectors, pairs.token),
        "predicate": Source(vectors, pairs.batch.predicates.token, pairs.predicate),
    }
    if pairs.path_vectors is not None:
        sources["path"] = Source(pairs.path_vectors, pairs.rows)
    if pairs.sense_vectors is not None:
        sources["sense"] = Source(pairs.sense_vectors, repeat=pairs.predicate)
    return sources
