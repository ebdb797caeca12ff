"""Vectors for rolesets, from their hashed features and from their descriptions."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from thinc.api import Model

from ..kernels.arrays import Array
from ..kernels.functions import to_device_of
from ..vocabulary.inventory import Inventory
from .bag import init_bag
from .dense import init_dense


class Rolesets(NamedTuple):
    """Rolesets to embed, with their (features, rolesets) hashes."""

    inventory: Inventory
    names: Sequence[str]
    features: np.ndarray


def init_rolesets(
    model: Model, inventory: Inventory, *, scale: float, described_scale: float
) -> None:
    """Initialize a layer's children "table", a Bag, and "described", an optional Dense."""
    init_bag(model.get_ref("table"), model.get_dim("rows"), scale=scale)
    if model.has_ref("described"):
        width = inventory.descriptions.senses([""]).shape[1]
        init_dense(model.get_ref("described"), width, scale=described_scale)


def embed_rolesets(model: Model, rolesets: Rolesets, is_train: bool) -> tuple[Array, Callable]:
    """Return the (rolesets, width) sum of those children's outputs, and its backward pass."""
    Y, backprop_table = model.get_ref("table")(rolesets.features, is_train)
    if not model.has_ref("described"):
        return Y, backprop_table
    described = to_device_of(Y, rolesets.inventory.descriptions.senses(rolesets.names))
    added, backprop_described = model.get_ref("described")(described, is_train)

    def backprop(dY: Array) -> None:
        backprop_table(dY)
        backprop_described(dY)

    return Y + added, backprop
