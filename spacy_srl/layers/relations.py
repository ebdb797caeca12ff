"""Scores for the relation between each token and its head."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.batch import EncodedBatch
from ..kernels.arrays import N_DISTANCES, Array, distance_bucket
from ..kernels.vectors import Rows
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children


def Relations(width: int) -> Model[tuple[EncodedBatch, np.ndarray], Array]:
    """Build a layer that scores each token's relation to its given head, as (rows, relations)."""
    layers = children(hidden=Join(width, 2, features=True), output=Dense())
    return Model("relations", _forward, init=_init, **layers)


def _init(model: Model, X: tuple[EncodedBatch, np.ndarray], Y: None = None) -> None:
    batch, _ = X
    hidden, output = model.layers
    init_join(hidden, [batch.vectors.width] * 2, N_DISTANCES)
    init_dense(output, hidden.get_dim("nO"), len(batch.inventory.labels["DEP"]))


def _forward(
    model: Model, X: tuple[EncodedBatch, np.ndarray], is_train: bool
) -> tuple[Array, Callable]:
    batch, heads = X
    sources = Rows(batch.vectors), Rows(batch.vectors, repeat=heads)
    distance = distance_bucket(heads - np.arange(len(heads)))
    hidden, backprop_hidden = model.layers[0]((sources, distance[None]), is_train)
    scores, backprop_output = model.layers[1](hidden, is_train)
    return scores, lambda dY: backprop_hidden(backprop_output(dY))
