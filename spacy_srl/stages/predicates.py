"""Which words are predicates, and of which kind and sense."""

from collections.abc import Callable, Collection, Iterator

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch, Predicates
from ..batch.collect import annotated_predicates
from ..kernels.arrays import Array, distinct, offsets
from ..kernels.functions import IMPOSSIBLE, sigmoid, to_device_of, to_host
from ..layers.losses import binary_cross_entropy, cross_entropy
from ..layers.senses import Senses
from .base import Losses, Stage
from .kinds import KindFinder, make_kinds


class PredicateStage(Stage):
    """
    detector: Batch -> (rows, 1) logits. Every token is asked, whatever its tag.
    senses: Senses -> (choices,) scores.
    """

    def __init__(self, detector: Model, senses: Model, kinds: KindFinder) -> None:
        super().__init__("predicates", {"detector": detector, "senses": senses})
        self.kinds = kinds

    def prepare(self, batch: Batch, gold: Batch) -> None:
        self.layer("detector").initialize(X=batch)
        batch.predicates = Predicates.at(gold.predicates.token)
        self.layer("senses").initialize(X=Senses.of(batch))
        self.annotate(batch)

    def detect(self, batch: Batch, kinds: Collection[str], threshold: float) -> None:
        """Find the predicates of these kinds."""
        chance = to_host(sigmoid(self.layer("detector").predict(batch)))[:, 0]
        tokens = (chance >= max(0.5, threshold)).nonzero()[0]
        tokens = tokens[[kind in kinds for kind in self.kinds(batch, tokens).tolist()]]
        keys, word = distinct(batch.columns["ORTH"][tokens].tolist())
        words: Iterator = map(batch.strings.__getitem__, keys)
        # In a foreign script every word is unknown, and the detector can only guess.
        readable = np.fromiter(map(batch.inventory.lexicon.knows_script, words), dtype=bool)
        tokens = tokens[readable[word]]
        batch.predicates = Predicates.at(tokens)
        batch.predicates.score = chance[tokens]

    def annotate(self, batch: Batch) -> None:
        """Give the batch's predicates their kind and roleset."""
        if len(batch.predicates):
            self._choose(batch, Senses.of(batch), False)

    def _choose(self, batch: Batch, senses: Senses, is_train: bool) -> tuple[Array, Callable]:
        """Returns the (predicates, most senses) scores and their backward pass."""
        scores, backprop = self.layer("senses")(senses, is_train)
        counts = np.bincount(senses.predicate)
        first, most = offsets(counts), int(counts.max())
        rank = np.arange(len(scores)) - first[senses.predicate]
        slots = to_device_of(scores, senses.predicate * most + rank)
        table = self.ops.xp.full(len(counts) * most, IMPOSSIBLE, dtype=scores.dtype)
        table[slots] = scores
        table = table.reshape(-1, most)
        predicates = batch.predicates
        predicates.roleset = senses.rolesets[senses.entry[first + to_host(table.argmax(axis=1))]]
        predicates.kind = self.kinds(batch, predicates.token)
        return table, lambda dY: backprop(dY.take(slots))

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        truth = -gold.columns["partial"].astype(np.int64)
        truth[gold.predicates.token] = 1
        scores, backprop = self.layer("detector")(batch, True)
        loss, gradient = binary_cross_entropy(scores, truth)
        backprop(gradient)
        losses = {"predicates": loss}
        batch.predicates = Predicates.at(gold.predicates.token)
        if not len(batch.predicates):
            return losses

        senses = Senses.of(batch)
        truth = _gold_senses(senses, gold)
        if ((truth < 0) & (gold.predicates.roleset != "")).any():
            # Rolesets are hashed, so further training can bring new ones.
            batch.inventory.lexicon.add_predicates(annotated_predicates(gold))
            senses = Senses.of(batch)
            truth = _gold_senses(senses, gold)
        scores, backprop = self._choose(batch, senses, True)
        losses["senses"], gradient = cross_entropy(scores, truth)
        backprop(gradient)
        return losses


def _gold_senses(senses: Senses, gold: Batch) -> np.ndarray:
    """(predicates,) the rank of the gold roleset among each one's choices, or -1."""
    right = (senses.rolesets[senses.entry] == gold.predicates.roleset[senses.predicate]).nonzero()[
        0
    ]
    predicate = senses.predicate[right]
    truth = np.full(len(gold.predicates), -1)
    truth[predicate] = right - senses.predicate.searchsorted(predicate)
    return truth


def build_predicates(detector: Model, senses: Model, kinds: KindFinder | None = None) -> Model:
    return PredicateStage(detector, senses, kinds or make_kinds())
