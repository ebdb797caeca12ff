"""Scores for each token from its vector."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model

from ..arrays import Array
from ..batch import Batch
from .dense import Dense, init_dense
from .join import Join, Source, init_join


def TokenScorer(width: int) -> Model[Batch, Array]:
    """Batch -> (rows, 1), through one hidden layer."""
    return Model("token_scorer", forward, init=init, layers=[Join(width, 1), Dense(1)])


def init(model: Model, X: Batch, Y: Any = None) -> None:
    hidden, output = model.layers
    init_join(hidden, [X.vectors.width])
    init_dense(output, hidden.get_dim("nO"), scale=0.1)


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
    hidden, backprop_hidden = model.layers[0](([Source(batch.vectors)], None), is_train)
    scores, backprop_output = model.layers[1](hidden, is_train)
    return scores, lambda dY: backprop_hidden(backprop_output(dY))
