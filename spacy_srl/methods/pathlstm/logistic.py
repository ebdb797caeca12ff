"""Logistic regression for predicates and senses (Roth and Lapata 2016). They need no encoder."""

from collections.abc import Callable
from operator import attrgetter
from typing import Any

from thinc.api import Model

from ...batch.batch import Batch
from ...batch.pairs import Pairs
from ...batch.senses import Senses
from ...kernels.arrays import Array
from ...layers.naming import children
from .indicators import Indicators
from .predicate_features import detection_features, sense_features


def LogisticDetector(*, rate_scale: float = 10.0, dropout: float = 0.1) -> Model[Batch, Array]:
    """Build the logistic regression that finds predicates in a parse (Roth and Lapata 2016).

    It gives a batch (rows, 1) logits.

    rate_scale: multiplies the optimizer's learning rate.
    dropout: how often training leaves a feature out.
    """
    model = Indicators(
        1, detection_features, from_pairs=attrgetter("batch"), dropout=dropout, scale=0
    )
    model.attrs["rate_scale"] = rate_scale
    return model


def LogisticSenses(*, rate_scale: float = 10.0, dropout: float = 0.1) -> Model[Senses, Array]:
    """Build the logistic regression that chooses a predicate's sense (Roth and Lapata 2016).

    It gives `Senses` (choices,) scores.

    rate_scale: multiplies the optimizer's learning rate.
    dropout: how often training leaves a feature out.
    """
    weights = Indicators(
        1, sense_features, from_pairs=_senses, min_count=1, dropout=dropout, scale=0
    )
    return Model(
        "senses",
        _forward,
        init=_init,
        attrs={"rate_scale": rate_scale},
        **children(weights=weights),
    )


def _senses(pairs: Pairs) -> Senses:
    return Senses.of(pairs.batch)


def _init(model: Model, X: Senses, Y: Any = None) -> None:
    model.layers[0].initialize()


def _forward(model: Model, senses: Senses, is_train: bool) -> tuple[Array, Callable]:
    scores, backprop = model.layers[0](senses, is_train)
    return scores[:, 0], lambda dY: backprop(dY[:, None])
