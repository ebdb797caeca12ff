"""Scores a possible sentence start from the text's layout and the words on both sides."""

from collections.abc import Callable, Sequence

import numpy as np
from thinc.api import Model

from ..features.breaks import N_LAYOUT_VALUES
from ..kernels.arrays import Array
from ..kernels.vectors import Rows
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children

# The vectors of the word before and the word after, and the layout's features.
Sides = tuple[Sequence[Rows], np.ndarray]


def BreakScorer(width: int) -> Model[Sides, Array]:
    """Build a layer that gives (places, 1) logits through one hidden layer of this width."""
    layers = children(hidden=Join(width, 2, features=True), output=Dense(1))
    return Model("break_scorer", _forward, init=_init, **layers)


def _init(model: Model, X: Sides, Y: None = None) -> None:
    hidden, output = model.layers
    init_join(hidden, [side.vectors.width for side in X[0]], N_LAYOUT_VALUES)
    init_dense(output, hidden.get_dim("nO"), scale=0.1)


def _forward(model: Model, X: Sides, is_train: bool) -> tuple[Array, Callable]:
    hidden, backprop_hidden = model.layers[0](X, is_train)
    scores, backprop_output = model.layers[1](hidden, is_train)
    return scores, lambda dY: backprop_hidden(backprop_output(dY))
