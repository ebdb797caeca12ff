"""Scores for the relation between each token and its head."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import N_DISTANCES, Array, distance_bucket
from .dense import Dense, init_dense
from .join import Join, Source, init_join


def Relations(width: int) -> Model[tuple[Batch, np.ndarray], Array]:
    """(Batch, heads) -> (rows, relations)."""
    return Model("relations", forward, init=init, layers=[Join(width, 2, features=True), Dense()])


def init(model: Model, X: Batch, Y: None = None) -> None:
    hidden, output = model.layers
    init_join(hidden, [X.vectors.width] * 2, N_DISTANCES)
    init_dense(output, hidden.get_dim("nO"), len(X.inventory.labels["DEP"]))


def forward(model: Model, X: tuple[Batch, np.ndarray], is_train: bool) -> tuple[Array, Callable]:
    batch, heads = X
    sources = Source(batch.vectors), Source(batch.vectors, repeat=heads)
    distance = distance_bucket(heads - np.arange(len(heads)))
    hidden, backprop_hidden = model.layers[0]((sources, distance[None]), is_train)
    scores, backprop_output = model.layers[1](hidden, is_train)
    return scores, lambda dY: backprop_hidden(backprop_output(dY))
