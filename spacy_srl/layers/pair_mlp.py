"""A feed-forward pair scorer."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import N_DISTANCES, Array, distance_bucket
from ..kernels.functions import gather, sum_rows, to_device_of
from ..kernels.vectors import Rows, Vectors
from .classes import ClassOutput
from .dense import init_dense
from .join import Join, init_join
from .naming import children
from .pair_sum import PairScores

_PATH_ROWS = 2003


def PairMLP(
    width: int, *, path: bool = False, sense: bool = False, other_candidates: bool = False
) -> Model[Pairs, PairScores]:
    """Build a pair scorer with a hidden layer over predicate, candidate, distance and relations.

    path, sense: also read those vectors of the enclosing PairSum.
    other_candidates: add a layer that sees the predicate's other candidates, each weighted by
        the identifier's probability, so that one role is seldom given twice.
    """
    names = ["candidate", "predicate", *["path"] * path, *["sense"] * sense]
    layers = children(
        hidden=Join(width, len(names), features=True),
        output=ClassOutput(),
        others=Join(width, 2) if other_candidates else None,
    )
    return Model("pair_mlp", _forward, init=_init, **layers, attrs={"sources": names})


def _init(model: Model, X: Pairs, Y: Array) -> None:
    hidden, output, *others = model.layers
    sources, width = X.inputs, hidden.get_dim("nO")
    widths = [sources[name].vectors.width for name in model.attrs["sources"]]
    init_join(hidden, widths, pair_feature_rows(X))
    init_dense(output, width, Y.shape[1], scale=0.3)
    for layer in others:
        init_join(layer, [width, width])


def pair_feature_rows(pairs: Pairs) -> int:
    """Return the size of a table that has a row for each value of `pair_features`."""
    return _PATH_ROWS + N_DISTANCES + 1 + 2 * len(pairs.batch.inventory.labels["DEP"])


def pair_features(pairs: Pairs) -> np.ndarray:
    """Return the (3, pairs) features of each pair: its hashed path, distance and last step."""
    path = (pairs.paths.key[pairs.rows] % np.uint64(_PATH_ROWS)).view(np.int64)
    distance = _PATH_ROWS + distance_bucket(pairs.token - pairs.predicate_token)
    return np.array([path, distance, _PATH_ROWS + N_DISTANCES + pairs.paths.step[pairs.rows]])


def _with_others(layer: Model, pairs: Pairs, X: Array, is_train: bool) -> tuple[Array, Callable]:
    weights = to_device_of(X, pairs.identified.astype(X.dtype)[:, None])
    own = Vectors(X)
    pooled = Vectors(sum_rows(X * weights, pairs.predicate, len(pairs.batch.predicates)))
    sources = Rows(own), Rows(pooled, repeat=pairs.predicate)
    Y, backprop_layer = layer((sources, None), is_train)

    def backprop(dY: Array) -> Array:
        backprop_layer(dY)
        return dY + own.gradient + gather(pooled.gradient, pairs.predicate) * weights

    return X + Y, backprop


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    hidden, output, *others = model.layers
    sources = [pairs.inputs[name] for name in model.attrs["sources"]]
    X, backprop_hidden = hidden((sources, pair_features(pairs)), is_train)
    if others:
        X, backprop_others = _with_others(others[0], pairs, X, is_train)
    scores, backprop_output = output(X, is_train)

    def backprop(dY: Array) -> None:
        dX = backprop_output(dY)
        backprop_hidden(backprop_others(dX) if others else dX)

    return PairScores(scores, (X,)), backprop
