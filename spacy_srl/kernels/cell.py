"""One step of an LSTM with coupled input and forget gates (as in Dozat and Manning 2017).

    f, o = (1 + tanh(z_f, z_o)) / 2      c = f * c' + (1 - f) * z_g      h = o * tanh(c)

It costs three quarters of the usual cell.
"""

import numpy as np
from thinc.api import get_array_module

from .arrays import Array

# NumPy takes longer to convert a Python float than to apply it to one sentence's gates.
_HALF = np.float32(0.5)


def by_gate(Z: Array) -> Array:
    """Return a (3, ..., width) view of a contiguous (..., 3 * width) array."""
    n = Z.ndim - 1
    return Z.reshape(*Z.shape[:n], 3, -1).transpose(n, *range(n), n + 1)


def step(Z: Array, before: Array) -> tuple[Array, Array]:
    """Return the output h and the memory c after one step from the memory `before`.

    Z: (3, ..., width) z_f, z_o and z_g. The gates f and o overwrite the first two.
    """
    xp, gates, g = get_array_module(Z), Z[:2], Z[2]
    xp.tanh(gates, out=gates)
    gates *= _HALF
    gates += _HALF
    c = before - g
    c *= gates[0]
    c += g
    h = xp.tanh(c)
    h *= gates[1]
    return h, c


def step_back(Z: Array, c: Array, dh: Array, dc: Array) -> tuple[Array, Array]:
    """Return the gradients of the (..., 3 * width) inputs and of the memory before the step.

    Z and c are as `step` left them, and dh and dc are the gradients of its results.
    """
    xp, f, o, g = get_array_module(Z), Z[0], Z[1], Z[2]
    t, dt = xp.tanh(c), dh * o
    dc = dc + dt * (1 - t * t)
    dg = dc * (1 - f)
    return xp.concatenate([2 * dg * (c - g), 2 * dt * t * (1 - o), dg], axis=-1), dc * f
