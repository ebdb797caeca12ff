"""A linear layer over binary features."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ...batch.pairs import Pairs
from ...features.keys import Bags, frequent_keys, key_numbers
from ...kernels.arrays import Array
from ...kernels.functions import add_rows, gather, sum_rows, zeros
from ...layers.bag import init_bag
from ...layers.corpus_features import COLLECT
from ...layers.naming import LEARNED


def Indicators(
    nO: int,
    features: Callable[[Any], Bags],
    *,
    from_pairs: Callable[[Pairs], Any] | None = None,
    min_count: int = 2,
    dropout: float = 0.0,
    scale: float = 0.05,
) -> Model[Any, Array]:
    """Build a layer that adds up a vector for each of `features(X)`, as (outputs, nO).

    from_pairs: makes an X of the corpus's pairs, if X is something else.
    min_count: a feature that the training corpus has less often gets no vector.
    dropout: how often training leaves a feature out.
    scale: the standard deviation of the first weights.
    """
    return Model(
        "indicators",
        _forward,
        init=partial(_init, scale),
        dims={"nO": nO},
        params={"E": None},
        attrs={
            COLLECT: partial(_collect, from_pairs, min_count),
            LEARNED: ("keys",),
            "keys": None,
            "features": features,
            "feature_dropout": dropout,
        },
    )


def _collect(
    from_pairs: Callable | None, min_count: int, model: Model, corpus: Sequence[Pairs]
) -> None:
    inputs = (from_pairs(pairs) if from_pairs else pairs for pairs in corpus if len(pairs))
    found = [model.attrs["features"](X).keys for X in inputs]
    model.attrs["keys"] = frequent_keys([np.zeros(0, np.uint64), *found], min_count)


def _init(scale: float, model: Model, X: Any = None, Y: Any = None) -> None:
    init_bag(model, len(model.attrs["keys"]) + 1, scale=scale)


def _forward(model: Model, X: Any, is_train: bool) -> tuple[Array, Callable]:
    E, bags = model.get_param("E"), model.attrs["features"](X)
    ids = key_numbers(model.attrs["keys"], bags.keys)
    rate = model.attrs["feature_dropout"] * is_train
    if rate:
        ids *= np.random.random(len(ids)) >= rate
    item, ids = bags.item[ids > 0], ids[ids > 0]
    Y = sum_rows(gather(E, ids), item, bags.size) / (1 - rate)

    def backprop(dY: Array) -> None:
        if bags.repeat is not None:
            dY = sum_rows(dY, bags.repeat, bags.size)
        if not model.has_grad("E"):
            model.set_grad("E", zeros(E, *E.shape))
        add_rows(model.get_grad("E"), ids, gather(dY / (1 - rate), item))

    return (Y if bags.repeat is None else gather(Y, bags.repeat)), backprop
