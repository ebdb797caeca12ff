"""Word vectors, from the word itself and from its spelling."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import Array
from .bag import Bag, init_bag
from .naming import children


def WordEmbed(
    width: int, rows: int, vocabulary: bool = True, word_dropout: float = 0.1, classes: bool = False
) -> Model[Batch, tuple[Array, np.ndarray]]:
    """Build an embedding that returns a vector for each distinct word, and each token's row.

    A vector sums the word's own and those of its shape, prefixes and suffixes, which are hashed
    into `rows` rows. Without `vocabulary`, the word is hashed there too.

    word_dropout: how often training reads a word as unknown.
    classes: also embed the parts of speech that the frame files give the word.
    """
    return Model(
        "word_embed",
        _forward,
        init=_init,
        **children(table=Bag(width)),
        dims={"nO": width, "rows": rows},
        attrs={"vocabulary": vocabulary, "word_dropout": word_dropout, "classes": classes},
    )


def _init(model: Model, X: Batch, Y: Any = None) -> None:
    own = len(X.inventory.vocabulary) if model.attrs["vocabulary"] else 1
    init_bag(model.layers[0], model.get_dim("rows") + own, scale=0.05)


def set_word_vectors(model: Model, vectors: np.ndarray) -> None:
    """Start a model's word vectors from the principal components of (words, any) vectors."""
    for layer in model.walk():
        if layer.name == "word_embed" and layer.attrs["vocabulary"]:
            _set_own_vectors(layer, vectors)


def _set_own_vectors(model: Model, vectors: np.ndarray) -> None:
    table: Array = model.layers[0].get_param("E")
    centred = vectors - vectors.mean(axis=0)
    centred /= np.linalg.norm(centred, axis=1, keepdims=True) + 1e-8
    axes = np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, : table.shape[1]]
    reduced = centred @ axes
    reduced *= 0.3 / reduced.std()
    table[model.get_dim("rows") + 1 :, : axes.shape[1]] = model.ops.asarray(reduced)


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Any, Callable]:
    features, rows = batch.words
    hashed = model.get_dim("rows")
    ids = features[1 : None if model.attrs["classes"] else -1] % hashed
    if model.attrs["vocabulary"]:
        ids[0] = hashed + features[0]
    if is_train:
        dropped = (np.random.random(len(rows)) < model.attrs["word_dropout"]).nonzero()[0]
        unknown = ids[:, rows[dropped]]
        unknown[0] = hashed
        rows = rows.copy()
        rows[dropped] = ids.shape[1] + np.arange(len(dropped))
        ids = np.concatenate([ids, unknown], axis=1)
    vectors, backprop = model.layers[0](ids, is_train)
    return (vectors, rows), backprop
