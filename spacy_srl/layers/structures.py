"""Scores for whole argument structures: the reranker's logistic regression."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.pairs import Pairs
from ..features.keys import Bags, key, slots, token_values
from ..kernels.arrays import Array, changes, ragged, runs
from ..kernels.functions import add_rows, gather, sum_rows, zeros
from ..kernels.products import multiply, project
from .classes import ADD_CLASS, add_output
from .regularize import dropout, normalize


@dataclass
class Structures:
    """Several argument structures for each predicate. The last three fields list the arguments."""

    pairs: Pairs
    predicate: np.ndarray  # (structures,)
    structure: np.ndarray  # (arguments,) ascending
    pair: np.ndarray  # (arguments,) in text order within a structure
    role: np.ndarray


def StructureScorer(
    *,
    core_roles: Sequence[str],
    rows: int,
    hidden_scale: float,
    rate_scale: float,
    extra_features: bool,
) -> Model[Structures, Array]:
    """Build the reranker's regression, which gives each structure a logit (Roth and Lapata 2016).

    Each argument's hidden layers meet the block of W that belongs to its role. W takes its shape
    in the first update, as other components decide the hidden layers' width. Hashed indicators
    tell the sequence of core roles, and which roles repeat.

    extra_features: add indicators that the paper lacks: each role, that sequence with the
        predicate's tag, and the set of core roles, alone and with the predicate's lemma.

    See `build_reranker` for the other settings.
    """
    indicators = partial(_indicators, core_roles=list(core_roles), extra=extra_features)
    attrs = {"indicators": indicators, "scale": hidden_scale, "rate_scale": rate_scale}
    return Model(
        "structure_scorer",
        _forward,
        init=_init,
        dims={"rows": rows},
        params={"W": None, "w": None},
        attrs=attrs | {"dropout_rate": 0.0, ADD_CLASS: add_output},
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    model.set_param("W", model.ops.alloc2f(0, 0))
    model.set_param("w", model.ops.alloc1f(model.get_dim("rows")))


def _indicators(X: Structures, *, core_roles: Sequence[str], extra: bool) -> Bags:
    pairs, batch, size = X.pairs, X.pairs.batch, len(X.predicate)
    names = batch.inventory.labels["role"].names.tolist()
    is_core = np.array([any(fnmatchcase(name, p) for p in core_roles) for name in names])[X.role]
    owner, role = X.structure[is_core], X.role[is_core]
    side = np.sign(pairs.token - pairs.predicate_token)[X.pair[is_core]]
    place = ragged(0, runs(changes(owner))[1])[1]
    sequence, members = np.zeros((2, size), dtype=np.uint64)
    np.add.at(sequence, owner, key("place", role, side, place))
    whole = [key("1", np.zeros(size, dtype=bool)), key("sequence", sequence)]
    uses = np.sort(X.structure * len(names) + X.role)
    repeater, repeated = np.divmod(uses[~changes(uses)], len(names))
    repeats = repeater, key("repeated", repeated)
    if not extra:
        return Bags.of(whole, repeats)
    np.add.at(members, owner, key("member", role))
    values, token = token_values(batch), batch.predicates.token[X.predicate]
    whole += [
        key("sequence and tag", sequence, values["tag"][token]),
        key("set", members),
        key("set and lemma", members, values["lemma"][token]),
    ]
    return Bags.of(whole, (X.structure, key("role", X.role)), repeats)


def _hidden(model: Model, pairs: Pairs, is_train: bool) -> Array:
    """Return the pairs' hidden layers side by side, with all rows scaled to one length."""
    roles = len(pairs.batch.inventory.labels["role"])
    H = model.ops.xp.hstack([zeros(model.get_param("w"), len(pairs), 0), *pairs.hidden])
    if is_train and not model.get_param("W").size:
        model.set_param("W", model.ops.alloc2f(H.shape[1], roles))
    if not model.get_param("W").size:
        return None
    if H.shape[1] != len(model.get_param("W")):
        raise ValueError(
            f"The reranker learned from hidden layers of width {len(model.get_param('W'))}, and "
            f"these have {H.shape[1]}. Use the identifier and labeler that it was trained after."
        )
    return dropout(model, normalize(H)[0] * (model.attrs["scale"] / H.shape[1] ** 0.5), is_train)[0]


def _forward(model: Model, X: Structures, is_train: bool) -> tuple[Array, Callable]:
    w, H, size = model.get_param("w"), _hidden(model, X.pairs, is_train), len(X.predicate)
    bags = model.attrs["indicators"](X)
    owner, ids = bags.item, slots(bags.keys, len(w))
    scores = sum_rows(gather(w, ids), owner, size)
    if H is not None:
        by_role = project(H, model.get_param("W"))
        cells = X.pair * by_role.shape[1] + X.role
        add_rows(scores, X.structure, gather(by_role.ravel(), cells))

    def backprop(dY: Array) -> None:
        model.inc_grad("w", sum_rows(gather(dY, owner), ids, len(w)))
        if H is not None:
            d_cells = sum_rows(gather(dY, X.structure), cells, by_role.size)
            model.inc_grad("W", multiply(H.T, d_cells.reshape(by_role.shape)))

    return scores, backprop
