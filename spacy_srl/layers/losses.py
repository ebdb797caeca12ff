"""Loss functions, each with its gradient."""

import numpy as np
from thinc.api import get_array_module

from ..kernels.arrays import Array
from ..kernels.functions import sigmoid, softmax, to_device_of


def cross_entropy(scores: Array, truth: np.ndarray) -> tuple[Array, Array]:
    """Return the summed loss of a softmax over (rows, classes) scores, and its gradient.

    truth: (rows,) the right class, or -1 for a row that does not count.
    """
    xp = get_array_module(scores)
    gradient = softmax(scores)
    known = to_device_of(scores, (truth >= 0).astype(scores.dtype))
    cells = to_device_of(scores, np.arange(len(truth)) * scores.shape[1] + np.maximum(truth, 0))
    flat = gradient.reshape(-1)
    right = flat.take(cells)
    flat[cells] = right - 1
    gradient *= known[:, None]
    return -(xp.log(right + 1e-12) * known).sum(), gradient


def binary_cross_entropy(scores: Array, truth: np.ndarray) -> tuple[Array, Array]:
    """Return the summed loss of a sigmoid over (rows, 1) logits, and its gradient.

    truth: (rows,) 0 or 1, or -1 for a row that does not count.
    """
    known = to_device_of(scores, (truth >= 0).astype(scores.dtype)[:, None])
    gradient = (sigmoid(scores) - to_device_of(scores, truth.astype(scores.dtype)[:, None])) * known
    return -get_array_module(scores).log(1 - abs(gradient) + 1e-12).sum(), gradient
