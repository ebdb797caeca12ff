"""Decides which training Docs go to the reranker, and which to the stages before it."""

import numpy as np

from ..batch.batch import Batch
from ..features.keys import key, slots
from ..kernels.arrays import changes, runs


class HeldOut:
    """Keeps a share of the Docs for the reranker, for the first `steps` updates or, at 0, all."""

    def __init__(self, share: float, steps: int) -> None:
        if not 0 <= share <= 1:
            raise ValueError(f"`held_out` is {share}. It is a share, between 0 and 1.")
        self.share, self.steps, self.updates = share, steps, 0

    def divide(self, gold: Batch) -> tuple[np.ndarray, np.ndarray]:
        """Count an update, and return (rows,) masks for the earlier stages and for the reranker.

        A Doc's words decide whether it is held out, so that every component agrees.
        """
        self.updates += 1
        everything = np.ones(len(gold), dtype=bool)
        if 0 < self.steps < self.updates:
            return everything, ~everything
        if not self.share:
            return everything, everything
        starts, lengths = runs(changes(gold.columns["document"]))
        words = np.add.reduceat(gold.columns["ORTH"], starts)
        held = (slots(key("held out", words), 1000) < 1000 * self.share).repeat(lengths)
        return ~held, held
