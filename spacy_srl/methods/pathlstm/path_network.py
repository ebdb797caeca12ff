"""The classifier of Roth and Lapata (2016), over a path embedding and binary features."""

from collections.abc import Callable

from thinc.api import Model

from ...batch.pairs import Pairs
from ...kernels.arrays import Array
from ...kernels.functions import gather, relu, sum_rows, zeros
from ...kernels.vectors import Rows, Vectors
from ...layers.classes import ClassOutput
from ...layers.dense import Dense, init_dense
from ...layers.naming import children
from ...layers.pair_sum import PairScores
from .indicators import Indicators
from .path_cell import PathCell
from .path_features import (
    candidate_features,
    predicate_features,
    relation_features,
    roleset_features,
)


def PathNetwork(
    path_width: int,
    hidden: int,
    *,
    forget_gate: bool,
    memory_to_gates: bool,
    dropout: float,
    feature_dropout: float = 0.2,
    rate_scale: float = 1.0,
    path: bool = True,
    features: bool = True,
    sense: bool = False,
) -> Model[Pairs, PairScores]:
    """Build a pair scorer over binary features B and a path embedding e (Roth and Lapata 2016).

    With h = relu(W_B B + W_e e + b), the scores are linear in h and e.

    path_width, hidden: the sizes of e and of h.
    forget_gate, memory_to_gates: whether the LSTM has these. See `PathCell`.
    dropout: on h. `[training] dropout` does not apply.
    feature_dropout: how often training leaves out a binary feature or an item of the path.
    rate_scale: multiplies the optimizer's learning rate.
    path, features: false leaves out the path embedding e, or the binary features B.
    sense: the predicate's roleset is among the binary features, so something must predict it.
    """
    if not (path or features):
        raise ValueError("A PathNetwork needs `path` or `features`, and both are false.")
    templates = {
        "predicate": predicate_features,
        "candidate": candidate_features,
        "relation": relation_features,
        **({"roleset": roleset_features} if sense else {}),
    }
    binary = {name: Indicators(hidden, t, dropout=feature_dropout) for name, t in templates.items()}
    gates = {"forget_gate": forget_gate, "memory_to_gates": memory_to_gates}
    cell = PathCell(path_width, **gates, dropout=feature_dropout / 2) if path else None
    return Model(
        "path_network",
        _forward,
        init=_init,
        **children(
            output=ClassOutput(), mix=Dense(hidden), cell=cell, **(binary if features else {})
        ),
        dims={"hidden": hidden, "path": path_width * path},
        attrs={"hidden_dropout": dropout, "rate_scale": rate_scale},
    )


def _init(model: Model, X: Pairs, Y: Array) -> None:
    output, mix, *inputs = model.layers
    for layer in inputs:
        layer.initialize()
    init_dense(mix, model.get_dim("path"))
    init_dense(output, model.get_dim("hidden") + model.get_dim("path"), Y.shape[1], scale=0.3)


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    width, has_path = model.get_dim("hidden"), model.has_ref("cell")
    if has_path:
        embedded, backprop_cell = model.get_ref("cell")(pairs, is_train)
        e = gather(embedded, pairs.rows)
    else:
        e = zeros(model.get_ref("mix").get_param("W"), len(pairs), 0)
    h, backprop_mix = model.get_ref("mix")(e, is_train)
    callbacks = []
    for layer in model.layers[3 if has_path else 2 :]:
        part, callback = layer(pairs, is_train)
        h += part
        callbacks.append(callback)
    rate, h = model.attrs["hidden_dropout"] * is_train, relu(h)
    if rate:
        h *= model.ops.get_dropout_mask(h.shape, rate)
    both = model.ops.xp.hstack([h, e])
    scores, backprop_output = model.get_ref("output")(both, is_train)

    def backprop(dY: Array) -> None:
        d_both = backprop_output(dY)
        dh = d_both[:, :width] * (h > 0) / (1 - rate)
        for callback in callbacks:
            callback(dh)
        de = backprop_mix(dh) + d_both[:, width:]
        if has_path:
            backprop_cell(sum_rows(de, pairs.rows, len(embedded)))

    paths = Rows(Vectors(embedded), pairs.rows) if has_path else None
    return PairScores(scores, (both,), paths), backprop
