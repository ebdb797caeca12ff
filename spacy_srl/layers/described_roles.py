"""A pair scorer that compares a candidate with the descriptions of its roleset's roles."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import Array
from ..kernels.functions import gather, to_device_of
from ..kernels.products import multiply
from ..vocabulary.descriptions import N_NUMBERED
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children
from .pair_sum import PairScores

_INPUTS = ("candidate", "predicate", "path")


def DescribedRoles(width: int) -> Model[Pairs, PairScores]:
    """Build a pair scorer for numbered roles, which also serves rolesets that training lacks.

        score(p, a, ARGn) = query(p, a, path) . description(roleset of p, n)

    `C-` and `R-` roles share that score, and modifiers get 0. It needs a PairSum with a path.
    """
    layers = children(hidden=Join(width, len(_INPUTS)), query=Dense())
    return Model("described_roles", _forward, init=_init, **layers)


def _role_vectors(pairs: Pairs) -> np.ndarray:
    return pairs.batch.inventory.descriptions.roles(pairs.batch.predicates.roleset.tolist())


def _init(model: Model, X: Pairs, Y: Array) -> None:
    hidden, query = model.layers
    init_join(hidden, [X.inputs[name].vectors.width for name in _INPUTS])
    init_dense(query, hidden.get_dim("nO"), _role_vectors(X).shape[2], scale=0.03)


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    inputs = [pairs.inputs[name] for name in _INPUTS]
    hidden, backprop_hidden = model.layers[0]((inputs, None), is_train)
    queries, backprop_queries = model.layers[1](hidden, is_train)
    keys = gather(to_device_of(queries, _role_vectors(pairs)), pairs.predicate)
    names = pairs.batch.inventory.labels["role"].names
    is_role = [[name.endswith(f"ARG{n}") for name in names] for n in range(N_NUMBERED)]
    to_roles = to_device_of(queries, np.array(is_role, dtype=queries.dtype))
    by_number = multiply(keys, queries[:, :, None])[:, :, 0]

    def backprop(dY: Array) -> None:
        d_numbers = multiply(dY, to_roles.T)
        backprop_hidden(backprop_queries(multiply(d_numbers[:, None], keys)[:, 0]))

    return PairScores(multiply(by_number, to_roles)), backprop
