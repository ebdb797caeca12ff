"""One step of an LSTM with coupled input and forget gates (as in Dozat and Manning 2017).

    f, o = (1 + tanh(z_f, z_o)) / 2      c = f * c' + (1 - f) * z_g      h = o * tanh(c)

It costs three quarters of the usual cell.
"""

from thinc.api import get_array_module

from ..arrays import Array


def step(Z: Array, before: Array) -> tuple[Array, Array]:
    """Z: (..., 3 * width) in which the gates replace their inputs. Returns (h, c)."""
    xp, width = get_array_module(Z), Z.shape[-1] // 3
    gates, g = Z[..., : 2 * width], Z[..., 2 * width :]
    xp.tanh(gates, out=gates)
    gates += 1
    gates *= 0.5
    c = before - g
    c *= gates[..., :width]
    c += g
    h = xp.tanh(c)
    h *= gates[..., width:]
    return h, c


def step_back(Z: Array, c: Array, dh: Array, dc: Array) -> tuple[Array, Array]:
    """From the gradients of h and c to those of the inputs and of the memory before."""
    xp, width = get_array_module(Z), Z.shape[-1] // 3
    f, o, g = Z[..., :width], Z[..., width : 2 * width], Z[..., 2 * width :]
    t, dt = xp.tanh(c), dh * o
    dc = dc + dt * (1 - t * t)
    dg = dc * (1 - f)
    return xp.concatenate([2 * dg * (c - g), 2 * dt * t * (1 - o), dg], axis=-1), dc * f
