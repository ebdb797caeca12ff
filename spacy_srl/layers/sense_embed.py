"""A vector for each predicate's chosen roleset."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array, distinct
from .bag import Bag, init_bag


def SenseEmbed(width: int, rows: int) -> Model[Pairs, Array]:
    """Pairs -> (predicates, width): the roleset, embedded together with its roles."""
    return Model("sense_embed", forward, init=init, layers=[Bag(width)], dims={"rows": rows})


def init(model: Model, X: Pairs, Y: None = None) -> None:
    init_bag(model.layers[0], model.get_dim("rows"))


def forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    batch = pairs.batch
    rolesets, roleset = distinct(batch.predicates.roleset.tolist())
    features = np.array(list(map(batch.inventory.lexicon.features, rolesets)))
    return model.layers[0](features.T[:, roleset], is_train)
