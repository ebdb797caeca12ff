"""A low-rank tensor over dense vectors (after Lei et al. 2015)."""

from collections.abc import Callable

from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array
from .dense import Dense, init_dense
from .join import Join, init_join
from .pair_sum import pair_sources
from .regularize import dropout

_MODES = ("predicate", "candidate", "path")


def LowRankTensor(rank: int) -> Model[Pairs, Array]:
    """score(p, a, r) = sum over i of [1 + P p]_i [1 + Q a]_i [1 + R path]_i S_ir

    The ones let the product cover the lower orders too. It needs a PairSum with a path.
    """
    layers = [*(Join(rank, 1, linear=True) for _ in _MODES), Dense(bias=False)]
    return Model("tensor", forward, init=init, layers=layers, attrs={"dropout_rate": 0.0})


def init(model: Model, X: Pairs, Y: Array) -> None:
    *modes, output = model.layers
    sources = pair_sources(X)
    for layer, name in zip(modes, _MODES):
        init_join(layer, [sources[name].vectors.width])
    init_dense(output, modes[0].get_dim("nO"), Y.shape[1], scale=0.0)


def forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    *modes, output = model.layers
    sources = pair_sources(pairs)
    results = [layer(([sources[name]], None), is_train) for layer, name in zip(modes, _MODES)]
    # The factor keeps the product of three near 1 at the start.
    P, Q, R = (1 + 0.3 * projected for projected, _ in results)
    product, backprop_dropout = dropout(model, P * Q * R, is_train)
    scores, backprop_output = output(product, is_train)

    def backprop(dY: Array) -> None:
        d_product = 0.3 * backprop_dropout(backprop_output(dY))
        for (_, callback), others in zip(results, (Q * R, P * R, P * Q)):
            callback(d_product * others)

    return scores, backprop
