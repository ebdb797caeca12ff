"""An LSTM along the tree path from a predicate to each candidate (Roth and Lapata 2016)."""

from collections.abc import Callable

from thinc.api import Model, glorot_uniform_init

from ..batch.pairs import Pairs
from ..kernels.arrays import Array
from ..kernels.cell import by_gate, step, step_back
from ..kernels.functions import add_rows, gather, to_device_of, zeros
from ..kernels.products import multiply, project
from ..kernels.vectors import Rows
from .join import Join, init_join
from .naming import children


def PathLSTM(width: int) -> Model[Pairs, Array]:
    """Build an LSTM that embeds the path from a predicate to each candidate, as (paths, width).

    It follows Roth and Lapata (2016), but a step reads the encoder's vector of a token and the
    relation that led to it. Paths share their prefixes, so each costs one step, and all paths of
    one length take it at once.
    """
    inputs = Join(3 * width, 1, features=True, linear=True)
    return Model(
        "path_lstm",
        _forward,
        init=_init,
        **children(inputs=inputs),
        dims={"nO": width},
        params={"W": None},
    )


def _init(model: Model, X: Pairs, Y: None = None) -> None:
    width = model.get_dim("nO")
    init_join(
        model.layers[0], [X.batch.vectors.width], 1 + 2 * len(X.batch.inventory.labels["DEP"])
    )
    model.set_param("W", glorot_uniform_init(model.ops, (width, 3 * width)))


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    paths, W = pairs.paths, model.get_param("W")
    source = Rows(pairs.batch.vectors, paths.token)
    Z, backprop_inputs = model.layers[0](([source], paths.step[None]), is_train)
    # The last row stays zero: the state before the first step.
    H, C = (zeros(W, len(paths) + 1, len(W)) for _ in range(2))
    parent, levels = to_device_of(W, paths.parent % len(H)), paths.levels()
    gates = by_gate(Z)
    for level in levels:
        if level.start:
            Z[level] += project(gather(H, parent[level]), W)
        H[level], C[level] = step(gates[:, level], gather(C, parent[level]))

    def backprop(dY: Array) -> None:
        dH, dC, dZ = zeros(W, *H.shape), zeros(W, *C.shape), zeros(W, *Z.shape)
        dH[:-1] = dY
        for level in reversed(levels):
            dZ[level], dc = step_back(gates[:, level], C[level], dH[level], dC[level])
            if level.start:
                add_rows(dC, parent[level], dc)
                add_rows(dH, parent[level], multiply(dZ[level], W.T))
        model.inc_grad("W", multiply(gather(H, parent).T, dZ))
        backprop_inputs(dZ)

    return H[:-1], backprop
