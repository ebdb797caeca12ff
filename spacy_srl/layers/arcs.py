"""Biaffine scores for each token's head (Dozat and Manning 2017)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import EncodedBatch
from ..kernels.arrays import N_DISTANCES, Array, distance_bucket, ragged
from ..kernels.functions import IMPOSSIBLE, gather, sum_rows, to_device_of, zeros
from ..kernels.products import multiply
from ..kernels.vectors import Rows
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children

_LONG = 200


def Arcs(width: int) -> Model[EncodedBatch, Array]:
    """Build a layer that scores each word of a sentence as each word's head: (rows, longest).

        score(i, j) = query(i) . key(j) + distances(i)[bucket(j - i)]

    A token's own position stands for the root.
    """
    layers = children(hidden=Join(2 * width, 1), query=Dense(width + N_DISTANCES))
    return Model("arcs", _forward, init=_init, **layers, dims={"width": width})


def _init(model: Model, X: EncodedBatch, Y: Any = None) -> None:
    init_join(model.layers[0], [X.vectors.width])
    init_dense(model.layers[1], model.get_dim("width"), scale=0.1)


def _padded_products(lengths: np.ndarray, queries: Array, keys: Array) -> tuple[Array, Callable]:
    """Multiply each word's query with its sentence's keys, with all sentences padded alike."""
    count, longest = len(lengths), int(lengths.max())
    slots = to_device_of(keys, ragged(np.arange(count) * longest, lengths)[1])

    def pad(X: Array) -> Array:
        padded = zeros(X, count * longest, X.shape[1])
        padded[slots] = X
        return padded.reshape(count, longest, -1)

    def unpad(X: Array) -> Array:
        return gather(X.reshape(count * longest, -1), slots)

    Q, K = pad(queries), pad(keys)

    def backprop(dY: Array) -> tuple[Array, Array]:
        padded = pad(dY)
        return unpad(multiply(padded, K)), unpad(multiply(padded.transpose(0, 2, 1), Q))

    return unpad(multiply(Q, K.transpose(0, 2, 1))), backprop


def _products(batch: EncodedBatch, queries: Array, keys: Array) -> tuple[Array, Callable]:
    """Return (rows, longest sentence) products, without padding short sentences to a long one."""
    is_long = batch.lengths > _LONG
    if is_long.all() or not is_long.any():
        return _padded_products(batch.lengths, queries, keys)
    scores, groups = zeros(keys, len(batch), int(batch.lengths.max())), []
    for chosen in is_long, ~is_long:
        rows = to_device_of(keys, chosen[batch.sentence].nonzero()[0])
        part, callback = _padded_products(batch.lengths[chosen], queries[rows], keys[rows])
        scores[rows, : part.shape[1]] = part
        groups.append((rows, part.shape[1], callback))

    def backprop(dY: Array) -> tuple[Array, Array]:
        d_queries, d_keys = zeros(keys, *keys.shape), zeros(keys, *keys.shape)
        for rows, longest, callback in groups:
            d_queries[rows], d_keys[rows] = callback(dY[rows, :longest])
        return d_queries, d_keys

    return scores, backprop


def _forward(model: Model, batch: EncodedBatch, is_train: bool) -> tuple[Array, Callable]:
    xp, width = model.ops.xp, model.get_dim("width")
    hidden, backprop_hidden = model.layers[0](([Rows(batch.vectors)], None), is_train)
    asked, backprop_asked = model.layers[1](hidden[:, :width], is_train)

    longest = int(batch.lengths.max())
    position = np.arange(len(batch)) - batch.starts[batch.sentence]
    scores, backprop_products = _products(batch, asked[:, :width], hidden[:, width:])
    span = np.arange(longest)
    cells = gather(to_device_of(hidden, width + distance_bucket(span - span[:, None])), position)
    cells += xp.arange(len(batch))[:, None] * asked.shape[1]
    scores += asked.take(cells)
    inside = xp.arange(longest) < to_device_of(hidden, batch.lengths[batch.sentence, None])

    def backprop(dY: Array) -> None:
        dY = dY * inside
        d_asked = sum_rows(dY.reshape(-1), cells.reshape(-1), asked.size).reshape(asked.shape)
        d_asked[:, :width], d_keys = backprop_products(dY)
        backprop_hidden(xp.concatenate([backprop_asked(d_asked), d_keys], axis=1))

    return xp.where(inside, scores, scores.dtype.type(IMPOSSIBLE)), backprop
