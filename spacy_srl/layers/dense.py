"""A layer that multiplies by a matrix and adds a bias."""

from collections.abc import Callable

from thinc.api import Model, glorot_uniform_init

from ..kernels.arrays import Array
from ..kernels.products import multiply, project
from .naming import parameters, resize


def Dense(nO: int | None = None, *, bias: bool = True) -> Model[Array, Array]:
    """Build an affine layer from (rows, nI) to (rows, nO). `init_dense` gives it its shape."""
    return Model("dense", _forward, dims={"nO": nO}, params=dict.fromkeys("Wb" if bias else "W"))


def init_dense(model: Model, nI: int, nO: int | None = None, *, scale: float = 1.0) -> None:
    """Give a `Dense` layer Glorot's random weights times `scale`, and a zero bias."""
    if nO is not None:
        resize(model, "nO", nO)
    nO = model.get_dim("nO")
    model.set_param("W", scale * glorot_uniform_init(model.ops, (nI, nO)))
    if "b" in model.param_names:
        model.set_param("b", model.ops.alloc1f(nO))


def no_backprop(dY: Array) -> Array:
    """Stand in for a backward pass whose inputs were not kept."""
    raise ValueError("The backward pass needs a forward pass with is_train=True.")


def _forward(model: Model, X: Array, is_train: bool) -> tuple[Array, Callable]:
    W, *bias = parameters(model)
    Y = project(X, W)
    if bias:
        Y += bias[0]

    def backprop(dY: Array) -> Array:
        model.inc_grad("W", multiply(X.T, dY))
        if bias:
            model.inc_grad("b", dY.sum(axis=0))
        return multiply(dY, W.T)

    return Y, backprop
