"""Loss functions, each with its gradient."""

import numpy as np
from thinc.api import get_array_module

from ..kernels.arrays import Array
from ..kernels.functions import add_rows, sigmoid, softmax, to_device_of


def cross_entropy(scores: Array, truth: np.ndarray) -> tuple[Array, Array]:
    """Return the summed loss of a softmax over (rows, classes) scores, and its gradient.

    truth: (rows,) the right class, or -1 for a row that does not count.
    """
    rows = (truth >= 0).nonzero()[0]
    return soft_cross_entropy(scores, rows, truth[rows], np.ones(len(rows)))


def soft_cross_entropy(
    scores: Array, rows: np.ndarray, classes: np.ndarray, weights: np.ndarray
) -> tuple[Array, Array]:
    """The same for any number of answers a row, each with its row, class and weight."""
    gradient = softmax(scores)
    totals = np.bincount(rows, weights, len(scores)).astype(scores.dtype)
    cells = to_device_of(scores, rows * scores.shape[1] + classes)
    shares = to_device_of(scores, weights.astype(scores.dtype))
    loss = -(get_array_module(scores).log(gradient.take(cells) + 1e-12) * shares).sum()
    gradient *= to_device_of(scores, totals[:, None])
    add_rows(gradient.reshape(-1), cells, -shares)
    return loss, gradient


def binary_cross_entropy(scores: Array, truth: np.ndarray) -> tuple[Array, Array]:
    """Return the summed loss of a sigmoid over (rows, 1) logits, and its gradient.

    truth: (rows,) the probability of a yes, or -1 for a row that does not count.
    """
    known = to_device_of(scores, (truth >= 0).astype(scores.dtype)[:, None])
    wanted = to_device_of(scores, truth.astype(scores.dtype)[:, None])
    losses = get_array_module(scores).logaddexp(0, scores) - wanted * scores
    return (losses * known).sum(), (sigmoid(scores) - wanted) * known
