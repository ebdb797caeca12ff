"""A vector for each predicate's chosen roleset."""

from collections.abc import Callable

from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array, columns_of
from .bag import Bag
from .dense import Dense
from .naming import children
from .roleset_embed import Rolesets, embed_rolesets, init_rolesets


def SenseEmbed(width: int, rows: int, *, descriptions: bool = False) -> Model[Pairs, Array]:
    """Build a layer that embeds each predicate's roleset and its roles, as (predicates, width).

    rows: the size of the table that they are hashed into.
    descriptions: also read the vector of the roleset's description.
    """
    layers = children(
        table=Bag(width), described=Dense(width, bias=False) if descriptions else None
    )
    return Model("sense_embed", _forward, init=_init, dims={"rows": rows}, **layers)


def _init(model: Model, X: Pairs, Y: None = None) -> None:
    init_rolesets(model, X.batch.inventory, scale=0.1, described_scale=0.5)


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    inventory, names = pairs.batch.inventory, pairs.batch.predicates.roleset.tolist()
    features = columns_of(map(inventory.lexicon.features, names), len(names))
    return embed_rolesets(model, Rolesets(inventory, names, features), is_train)
