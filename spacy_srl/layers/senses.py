"""Scores for the rolesets that each predicate's word can have."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.senses import Senses
from ..kernels.arrays import Array
from ..kernels.functions import gather, sum_rows
from ..kernels.products import row_dots
from ..kernels.vectors import Rows
from .bag import Bag
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children
from .roleset_embed import Rolesets, embed_rolesets, init_rolesets

_PARTICLE_PRIOR = 0.0, -4.0, 0.0, 2.0, 2.0
# How often a training batch hides the rolesets' own vectors, so that descriptions must decide.
_NAMELESS = 0.2


def SenseScorer(
    hidden: int, width: int, rows: int, *, particles: bool = False, descriptions: bool = False
) -> Model[Senses, Array]:
    """Build a layer that gives each predicate's possible rolesets their (choices,) scores.

    A score is a query from the predicate's vector, times the roleset's embedding.

    rows: the size of the table that rolesets and their roles are hashed into.
    particles: add a score for where the sentence has a phrasal roleset's particle.
    descriptions: also embed the vector of the roleset's name, roles and examples.
    """
    layers = children(
        hidden=Join(hidden, 1),
        query=Dense(width),
        table=Bag(width),
        described=Dense(width, bias=False) if descriptions else None,
    )
    params: dict = {"places": None} if particles else {}
    return Model("sense_scorer", _forward, init=_init, dims={"rows": rows}, params=params, **layers)


def _init(model: Model, X: Senses, Y: None = None) -> None:
    hidden, query = model.layers[:2]
    init_join(hidden, [X.batch.vectors.width])
    init_dense(query, hidden.get_dim("nO"), scale=0.3)
    init_rolesets(model, X.batch.inventory, scale=0.02, described_scale=0.05)
    if model.param_names:
        model.set_param("places", model.ops.asarray1f(_PARTICLE_PRIOR))


def _forward(model: Model, senses: Senses, is_train: bool) -> tuple[Array, Callable]:
    source = Rows(senses.batch.vectors, senses.batch.predicates.token)
    hidden, backprop_hidden = model.layers[0](([source], None), is_train)
    queries, backprop_queries = model.layers[1](hidden, is_train)
    features = senses.features
    if is_train and model.has_ref("described") and np.random.random() < _NAMELESS:
        features = np.vstack([np.zeros_like(features[0]), features[1:]])
    rolesets = Rolesets(senses.batch.inventory, senses.rolesets.tolist(), features)
    keys, backprop_keys = embed_rolesets(model, rolesets, is_train)
    Q, K = gather(queries, senses.predicate), gather(keys, senses.entry)
    scores = row_dots(Q, K)
    if model.param_names:
        places = senses.particle_places()
        scores += gather(model.get_param("places"), places)

    def backprop(dY: Array) -> None:
        if model.param_names:
            model.inc_grad("places", sum_rows(dY, places, len(_PARTICLE_PRIOR)))
        backprop_keys(sum_rows(Q * dY[:, None], senses.entry, len(keys)))
        backprop_hidden(backprop_queries(sum_rows(K * dY[:, None], senses.predicate, len(queries))))

    return scores, backprop
