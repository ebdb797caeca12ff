"""Any spaCy tok2vec layer or listener as the encoder."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import Array, offsets
from ..batch import Batch
from .functions import gather, sum_rows


def Tok2VecEncoder(tok2vec: Model) -> Model[Batch, Array]:
    """Batch -> (rows, width). It reads whole Docs, so it runs once before they are divided."""
    return Model(
        "tok2vec_encoder",
        forward,
        init=init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        attrs={"reads_docs": True},
    )


def init(model: Model, X: Batch, Y: Any = None) -> None:
    model.layers[0].initialize(X=list(X.docs))


def forward(model: Model, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
    per_doc, backprop_docs = model.layers[0](list(batch.docs), is_train)
    sizes = np.array([len(doc) for doc in batch.docs])
    first = offsets(sizes)
    rows = first[batch.columns["document"]] + batch.columns["index"]

    def backprop(dY: Array) -> None:
        dX = sum_rows(dY, rows, int(sizes.sum()))
        backprop_docs([dX[start : start + size] for start, size in zip(first, sizes)])

    return gather(model.ops.xp.concatenate(per_doc), rows), backprop
