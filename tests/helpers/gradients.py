"""Finite differences, in float64."""

import numpy as np
from thinc.api import fix_random_seed


def randomize(model, scale=0.3):
    """Give every parameter float64 values with no zeros, behind which a wrong gradient hides."""
    random = np.random.default_rng(0)
    for node in model.walk():
        for name in node.param_names:
            if node.has_param(name):
                node.set_param(name, random.normal(0, scale, node.get_param(name).shape))


def check_gradients(model, X, inputs=()):
    """Check a layer along a random direction of each parameter and each of the `inputs`.

    inputs: the `Vectors` that the layer reads, with float64 data.
    """
    random = np.random.default_rng(1)
    randomize(model)

    def run():
        fix_random_seed(0)  # the same dropout each time
        Y, backprop = model(X, is_train=True)
        return getattr(Y, "scores", Y), backprop

    Y, backprop = run()
    weights = random.normal(size=Y.shape) * (Y > -1e8)  # padding is no output
    backprop(weights.copy())
    arrays = {f"input {i}": (v.data, v.gradient.copy()) for i, v in enumerate(inputs)}
    for i, node in enumerate(model.walk()):
        for name in node.param_names:
            arrays[f"{node.name} {i} {name}"] = node.get_param(name), node.get_grad(name).copy()
    assert arrays
    for name, (values, gradient) in arrays.items():
        step = random.normal(size=values.shape) * 1e-7
        values += step
        above = (run()[0] * weights).sum()
        values -= 2 * step
        below = (run()[0] * weights).sum()
        values += step
        expected = (above - below) / 2
        assert abs(expected) > 1e-13, f"{name} has no effect"
        np.testing.assert_allclose((gradient * step).sum(), expected, rtol=1e-4, err_msg=name)
