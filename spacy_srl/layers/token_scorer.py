"""Scores each token as a predicate."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import EncodedBatch
from ..kernels.arrays import Array
from ..kernels.vectors import Rows
from ..vocabulary.lexicon import N_WORD_CLASSES
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children


def TokenScorer(width: int, *, classes: bool = False) -> Model[EncodedBatch, Array]:
    """Build a layer that scores each token as a predicate, as (rows, 1) logits.

    width: the size of its one hidden layer.
    classes: also read the token's tag, together with the parts of speech that the frame files
        give its word.
    """
    layers = children(hidden=Join(width, 1, features=classes), output=Dense(1))
    return Model("token_scorer", _forward, init=_init, **layers, attrs={"classes": classes})


def _init(model: Model, X: EncodedBatch, Y: Any = None) -> None:
    hidden, output = model.layers
    rows = N_WORD_CLASSES * len(X.inventory.labels["POS"]) if model.attrs["classes"] else 0
    init_join(hidden, [X.vectors.width], rows)
    init_dense(output, hidden.get_dim("nO"), scale=0.1)
    # Few tokens are predicates. Learning that from even odds would switch hidden units off.
    output.get_param("b").fill(-1.5)


def _classes(batch: EncodedBatch) -> np.ndarray:
    features, word = batch.words
    tags = batch.inventory.labels["POS"].numbers(batch.columns["POS"])
    return (tags * N_WORD_CLASSES + features[-1, word])[None]


def _forward(model: Model, batch: EncodedBatch, is_train: bool) -> tuple[Array, Callable]:
    classes = _classes(batch) if model.attrs["classes"] else None
    hidden, backprop_hidden = model.layers[0](([Rows(batch.vectors)], classes), is_train)
    scores, backprop_output = model.layers[1](hidden, is_train)
    return scores, lambda dY: backprop_hidden(backprop_output(dY))
