"""Biaffine scores for each token's head (Dozat and Manning 2017)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import EncodedBatch
from ..kernels.arrays import N_DISTANCES, Array, distance_bucket
from ..kernels.functions import IMPOSSIBLE, gather, sum_rows, to_device_of, zeros
from ..kernels.products import multiply
from ..kernels.vectors import Rows
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children


def Arcs(width: int) -> Model[EncodedBatch, Array]:
    """Batch -> (rows, longest sentence): the score of each position in the token's sentence.

        score(i, j) = query(i) . key(j) + distances(i)[bucket(j - i)]

    A token's own position stands for the root.
    """
    layers = children(hidden=Join(2 * width, 1), query=Dense(width + N_DISTANCES))
    return Model("arcs", forward, init=init, **layers, dims={"width": width})


def init(model: Model, X: EncodedBatch, Y: Any = None) -> None:
    init_join(model.layers[0], [X.vectors.width])
    init_dense(model.layers[1], model.get_dim("width"), scale=0.1)


def forward(model: Model, batch: EncodedBatch, is_train: bool) -> tuple[Array, Callable]:
    xp, width = model.ops.xp, model.get_dim("width")
    hidden, backprop_hidden = model.layers[0](([Rows(batch.vectors)], None), is_train)
    asked, backprop_asked = model.layers[1](hidden[:, :width], is_train)

    count, longest = len(batch.lengths), int(batch.lengths.max())
    position = np.arange(len(batch)) - batch.starts[batch.sentence]
    slots = to_device_of(hidden, batch.sentence * longest + position)

    def pad(X: Array) -> Array:
        padded = zeros(X, count * longest, X.shape[1])
        padded[slots] = X
        return padded.reshape(count, longest, -1)

    def unpad(X: Array) -> Array:
        return gather(X.reshape(count * longest, -1), slots)

    queries, keys = pad(asked[:, :width]), pad(hidden[:, width:])
    scores = unpad(multiply(queries, keys.transpose(0, 2, 1)))
    span = np.arange(longest)
    cells = gather(to_device_of(hidden, width + distance_bucket(span - span[:, None])), position)
    cells += xp.arange(len(batch))[:, None] * asked.shape[1]
    scores += asked.take(cells)
    inside = xp.arange(longest) < to_device_of(hidden, batch.lengths[batch.sentence, None])

    def backprop(dY: Array) -> None:
        dY = dY * inside
        padded = pad(dY)
        d_asked = sum_rows(dY.reshape(-1), cells.reshape(-1), asked.size).reshape(asked.shape)
        d_asked[:, :width] = unpad(multiply(padded, keys))
        d_keys = unpad(multiply(padded.transpose(0, 2, 1), queries))
        backprop_hidden(xp.concatenate([backprop_asked(d_asked), d_keys], axis=1))

    return xp.where(inside, scores, scores.dtype.type(IMPOSSIBLE)), backprop
