"""A layer that adds up the embeddings of each row's features."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..kernels.arrays import Array
from ..kernels.functions import add_rows, gather, to_device_of, zeros
from .naming import parameters, resize


def Bag(nO: int | None = None) -> Model[np.ndarray, Array]:
    """Build a layer that adds up embeddings, from (features, rows) integers to (rows, nO).

    Integers past the table's end wrap around, so they may be hashes.
    """
    return Model("bag", _forward, dims={"nO": nO}, params={"E": None})


def init_bag(model: Model, rows: int, nO: int | None = None, *, scale: float = 0.1) -> None:
    """Give a `Bag` a table of random vectors, with the standard deviation `scale`."""
    if nO is not None:
        resize(model, "nO", nO)
    table: Array = np.random.normal(0, scale, (rows, model.get_dim("nO")))
    model.set_param("E", model.ops.asarray2f(table))


def _forward(model: Model, ids: np.ndarray, is_train: bool) -> tuple[Array, Callable]:
    (E,) = parameters(model)
    ids = to_device_of(E, ids) % len(E)
    Y = gather(E, ids).sum(axis=0)

    def backprop(dY: Array) -> None:
        if not model.has_grad("E"):
            model.set_grad("E", zeros(E, *E.shape))
        for feature in ids:
            add_rows(model.get_grad("E"), feature, dY)

    return Y, backprop
