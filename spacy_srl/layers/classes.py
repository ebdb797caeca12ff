"""Gives a trained scorer one more class, for a new role.

A layer whose outputs are classes has the attribute `ADD_CLASS`: a function that grows it.
"""

from thinc.api import Model

from ..kernels.arrays import Array
from .dense import Dense
from .naming import renew, resize

ADD_CLASS = "add_class"


def ClassOutput(*, bias: bool = True) -> Model[Array, Array]:
    """Build a `Dense` layer with an output for each class."""
    model = Dense(bias=bias)
    model.attrs[ADD_CLASS] = add_output
    return model


def add_class(model: Model) -> None:
    """Add a last class to all of the model's layers that have classes."""
    for layer in model.walk():
        if ADD_CLASS in layer.attrs:
            layer.attrs[ADD_CLASS](layer)
            renew(layer)


def add_output(layer: Model) -> None:
    """Append the mean column to `W` and `b`, so that the new class never wins before training."""
    for name in {"W", "b"}.intersection(layer.param_names):
        values: Array = layer.get_param(name)
        if values.size:
            mean = values.mean(axis=-1, keepdims=True)
            layer.set_param(name, layer.ops.xp.concatenate([values, mean], axis=-1))
    if "nO" in layer.dim_names:
        resize(layer, "nO", layer.get_dim("nO") + 1)
