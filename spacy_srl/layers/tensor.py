"""A low-rank tensor over dense vectors (after Lei et al. 2015)."""

from collections.abc import Callable

from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array
from .classes import ClassOutput
from .dense import init_dense
from .join import Join, init_join
from .naming import children
from .pair_sum import PairScores
from .regularize import dropout

_MODES = ("predicate", "candidate", "path")


def LowRankTensor(rank: int) -> Model[Pairs, PairScores]:
    """Build a pair scorer that multiplies projections of predicate, candidate and path.

        score(p, a, r) = sum over i of [1 + P p]_i [1 + Q a]_i [1 + R path]_i S_ir

    The ones let the product cover the lower orders too. It needs a PairSum with a path.
    """
    modes = {name: Join(rank, 1, linear=True) for name in _MODES}
    layers = children(**modes, output=ClassOutput(bias=False))
    return Model("tensor", _forward, init=_init, **layers, attrs={"dropout_rate": 0.0})


def _init(model: Model, X: Pairs, Y: Array) -> None:
    *modes, output = model.layers
    sources = X.inputs
    for layer, name in zip(modes, _MODES):
        init_join(layer, [sources[name].vectors.width])
    init_dense(output, modes[0].get_dim("nO"), Y.shape[1], scale=0.0)


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    *modes, output = model.layers
    sources = pairs.inputs
    results = [layer(([sources[name]], None), is_train) for layer, name in zip(modes, _MODES)]
    # The factor keeps the product of three near 1 at the start.
    P, Q, R = (1 + 0.3 * projected for projected, _ in results)
    product, backprop_dropout = dropout(model, P * Q * R, is_train)
    scores, backprop_output = output(product, is_train)

    def backprop(dY: Array) -> None:
        d_product = 0.3 * backprop_dropout(backprop_output(dY))
        for (_, callback), others in zip(results, (Q * R, P * R, P * Q)):
            callback(d_product * others)

    return PairScores(scores), backprop
