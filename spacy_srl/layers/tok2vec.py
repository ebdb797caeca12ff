"""Any spaCy tok2vec layer or listener as the encoder."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import Array, offsets
from ..kernels.functions import gather, sum_rows
from .naming import children


def Tok2VecEncoder(tok2vec: Model) -> Model[Batch, Array]:
    """Build an encoder from a spaCy tok2vec layer or listener, which gives (rows, width).

    It reads whole Docs, so it runs once before they are divided into sentences.
    """
    return Model(
        "tok2vec_encoder",
        _forward,
        init=_init,
        **children(tok2vec=tok2vec),
        attrs={"reads_docs": True},
    )


def _init(model: Model, X: Batch, Y: Any = None) -> None:
    model.layers[0].initialize(X=list(X.docs))


def check_tensors(encoder: Model, batch: Batch) -> None:
    """Refuse Docs on which a listener in the encoder would read zeros."""
    listens = any(node.name == "tok2vec-listener" for node in encoder.walk())
    if listens and any(len(doc) and not doc.tensor.size for doc in batch.docs):
        raise ValueError(
            "This SRL model listens to a tok2vec component, and the Doc has no tensor. Put the "
            "tok2vec before it. To train a reranker, list it under `annotating_components`."
        )


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
    per_doc, backprop_docs = model.layers[0](list(batch.docs), is_train)
    sizes = np.array([len(doc) for doc in batch.docs])
    first = offsets(sizes)
    rows = first[batch.columns["document"]] + batch.columns["index"]

    def backprop(dY: Array) -> None:
        dX = sum_rows(dY, rows, int(sizes.sum()))
        backprop_docs([dX[start : start + size] for start, size in zip(first, sizes)])

    return gather(model.ops.xp.concatenate(per_doc), rows), backprop
