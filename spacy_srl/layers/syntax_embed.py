"""Word vectors that also tell what the Doc knows of each token."""

from collections.abc import Callable
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..features.keys import key, slots, token_values
from ..kernels.arrays import Array, distance_bucket
from ..kernels.functions import gather, sum_rows
from .bag import Bag, init_bag
from .naming import children


def SyntaxEmbed(
    words: Model, rows: int, *, lemma_dropout: float = 0.2
) -> Model[Batch, tuple[Array, np.ndarray]]:
    """Build an embedding of each word with its lemma, tags, morphology and arc to its head.

    words: a WordEmbed, whose place in a BiLSTM this layer takes.
    rows: the size of the table that the features are hashed into.
    lemma_dropout: how often training hides the lemma.
    """
    return Model(
        "syntax_embed",
        _forward,
        init=_init,
        **children(words=words, table=Bag(words.get_dim("nO"))),
        dims={"nO": words.get_dim("nO"), "rows": rows},
        attrs={"lemma_dropout": lemma_dropout},
    )


def _init(model: Model, X: Batch, Y: Any = None) -> None:
    if "LEMMA" not in X.columns:
        raise ValueError("SyntaxEmbed reads the Doc's parse. Use it with spacy_srl.DocTree.v1.")
    model.layers[0].initialize(X=X)
    init_bag(model.layers[1], model.get_dim("rows"), scale=0.05)


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Any, Callable]:
    (words, rows), backprop_words = model.layers[0](batch, is_train)
    values, tree = token_values(batch), batch.tree
    lemma = values["lemma"]
    if is_train:
        lemma = lemma * (np.random.random(len(batch)) >= model.attrs["lemma_dropout"])
    keys = [
        key("lemma", lemma),
        key("tag", values["tag"]),
        key("class", batch.columns["POS"]),
        key("morphology", batch.columns["MORPH"]),
        key("relation", values["relation"]),
        key("head", distance_bucket(tree.heads - tree.tokens)),
    ]
    Y, backprop_syntax = model.layers[1](slots(np.stack(keys), model.get_dim("rows")), is_train)
    Y += gather(words, rows)

    def backprop(dY: Array) -> None:
        backprop_syntax(dY)
        backprop_words(sum_rows(dY, rows, len(words)))

    return (Y, tree.tokens), backprop
