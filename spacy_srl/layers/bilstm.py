"""An encoder of word vectors under a stack of BiLSTMs, on sentences without padding."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model, glorot_uniform_init

from ..batch.batch import Batch
from ..kernels.arrays import Array
from ..kernels.functions import gather, sum_rows, to_device_of, zeros
from ..kernels.products import multiply
from ..kernels.scan import fastest_scan
from .dense import Dense, init_dense, no_backprop
from .naming import children
from .regularize import dropout, normalize


def BiLSTM(embed: Model, width: int, depth: int) -> Model[Batch, Array]:
    """Build an encoder that gives each word of a batch a vector in context, as (rows, 2 * width).

    embed: Batch -> (vectors, each token's row in them), so that the first layer's input is
        projected once for each distinct word.
    width: the size of each direction's state.
    depth: the number of layers. Each after the first adds to the output of the one below.
    """
    return Model(
        "bilstm",
        _forward,
        init=_init,
        **children(embed=embed, **{f"inputs{i}": Dense(6 * width) for i in range(depth)}),
        dims={"nO": 2 * width},
        params={f"W{i}": None for i in range(depth)},
        attrs={"dropout_rate": 0.0},
    )


def _init(model: Model, X: Batch, Y: Any = None) -> None:
    embed, *projections = model.layers
    embed.initialize(X=X)
    width = model.get_dim("nO") // 2
    for i, dense in enumerate(projections):
        init_dense(dense, 2 * width if i else embed.get_dim("nO"))
        W: Array = glorot_uniform_init(model.ops, (2 * width, 3 * width))
        model.set_param(f"W{i}", W.reshape(2, width, 3 * width))


def _layer(
    model: Model,
    i: int,
    batch: Batch,
    scan: Callable,
    X: Array,
    rows: np.ndarray | None,
    is_train: bool,
) -> tuple[Array, Callable]:
    W: Array = model.get_param(f"W{i}")
    X, backprop_norm = normalize(X)
    X, backprop_dropout = dropout(model, X, is_train)
    inputs, backprop_dense = model.layers[i + 1](X, is_train)
    H, backprop_scan = scan(inputs, rows, W, is_train)

    def backprop(dH: Array) -> Array:
        dZ, width = backprop_scan(dH), W.shape[1]
        # Each direction's state before a token is its neighbour's output, if in the sentence.
        joined = to_device_of(
            H, (batch.sentence[1:] == batch.sentence[:-1]).astype(H.dtype)[:, None]
        )
        dW = zeros(W, *W.shape)
        dW[0] = multiply((H[:-1, :width] * joined).T, dZ[1:, : 3 * width])
        dW[1] = multiply((H[1:, width:] * joined).T, dZ[:-1, 3 * width :])
        model.inc_grad(f"W{i}", dW)
        return backprop_norm(backprop_dropout(backprop_dense(dZ)))

    return H, backprop if is_train else no_backprop


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
    (words, rows), backprop_embed = model.layers[0](batch, is_train)
    scan = fastest_scan(batch.lengths, model.get_param("W0"))
    if is_train:  # so that each token has its own dropout
        X, first = _layer(model, 0, batch, scan, gather(words, rows), None, is_train)
    else:
        X, first = _layer(model, 0, batch, scan, words, rows, is_train)
    callbacks = []
    for i in range(1, len(model.layers) - 1):
        H, callback = _layer(model, i, batch, scan, X, None, is_train)
        X = X + H
        callbacks.append(callback)
    X, backprop_norm = normalize(X)
    X, backprop_dropout = dropout(model, X, is_train)

    def backprop(dY: Array) -> None:
        dX = backprop_norm(backprop_dropout(dY))
        for callback in reversed(callbacks):
            dX += callback(dX)
        backprop_embed(sum_rows(first(dX), rows, len(words)))

    return X, backprop
