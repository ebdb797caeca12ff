"""Which words are predicates, and of which kind and sense."""

from collections.abc import Callable, Collection, Iterator

import numpy as np
from thinc.api import Model

from ..batch.batch import ALL_COVERED, Batch, EncodedBatch, Predicates
from ..batch.collect import annotated_predicates
from ..batch.senses import Senses
from ..frames.records import KINDS
from ..kernels.arrays import Array, distinct, offsets
from ..kernels.functions import IMPOSSIBLE, sigmoid, to_device_of, to_host
from ..layers.losses import binary_cross_entropy, cross_entropy
from .base import Losses, Stage
from .kinds import KindFinder, make_kinds


class PredicateStage(Stage[EncodedBatch, EncodedBatch]):
    """Detects predicates, and gives a batch's predicates their kind and roleset."""

    def __init__(self, detector: Model, senses: Model, kinds: KindFinder) -> None:
        super().__init__("predicates", detector=detector, senses=senses)
        self.detector, self.senses, self.kinds = detector, senses, kinds

    def prepare(self, batch: EncodedBatch, gold: Batch) -> EncodedBatch:
        self.detector.initialize(X=batch)
        self.senses.initialize(X=Senses.of(batch))
        return self.predict(batch)

    def detect(self, batch: EncodedBatch, kinds: Collection[str], threshold: float) -> Predicates:
        """Find the predicates of these kinds."""
        probability = to_host(sigmoid(self.detector.predict(batch)))[:, 0]
        tokens = (probability >= max(0.5, threshold)).nonzero()[0]
        tokens = tokens[[kind in kinds for kind in self.kinds(batch, tokens).tolist()]]
        keys, word = distinct(batch.columns["ORTH"][tokens].tolist())
        words: Iterator = map(batch.strings.__getitem__, keys)
        # In a foreign script every word is unknown, and the detector can only guess.
        readable = np.fromiter(map(batch.inventory.lexicon.knows_script, words), dtype=bool)
        tokens = tokens[readable[word]]
        return Predicates.at(tokens, probability[tokens])

    def predict(self, batch: EncodedBatch) -> EncodedBatch:
        return self._choose(Senses.of(batch), False)[0] if len(batch.predicates) else batch

    def _choose(self, senses: Senses, is_train: bool) -> tuple[EncodedBatch, Array, Callable]:
        """Return the batch with its best senses, (predicates, most senses) scores and backprop."""
        scores, backprop = self.senses(senses, is_train)
        counts = np.bincount(senses.predicate)
        first, most = offsets(counts), int(counts.max())
        rank = np.arange(len(scores)) - first[senses.predicate]
        slots = to_device_of(scores, senses.predicate * most + rank)
        table = self.ops.xp.full(len(counts) * most, IMPOSSIBLE, dtype=scores.dtype)
        table[slots] = scores
        table = table.reshape(-1, most)
        batch, token = senses.batch, senses.batch.predicates.token
        kinds, lacks, allowed = self.kinds(batch, token), senses.lacks_particle(), table.copy()
        if (unfit := senses.is_unfit(kinds)).any():
            allowed.ravel()[slots[to_device_of(scores, unfit)]] = IMPOSSIBLE / 4
        allowed.ravel()[slots[to_device_of(scores, lacks)]] = IMPOSSIBLE / 2
        best = first + to_host(allowed.argmax(axis=1))
        rolesets = senses.rolesets[senses.entry[best]]
        for i in lacks[best].nonzero()[0].tolist():  # the word has only phrasal rolesets
            rolesets[i] = f"{rolesets[i].rpartition('.')[0].partition('_')[0]}.01"
        chosen = Predicates(token, rolesets, kinds, batch.predicates.score)
        return batch.with_predicates(chosen), table, lambda dY: backprop(dY.take(slots))

    def learn(self, batch: EncodedBatch, gold: Batch) -> tuple[EncodedBatch, Losses]:
        scores, backprop = self.detector(batch, True)
        loss, gradient = binary_cross_entropy(scores, self._gold_predicates(batch, gold))
        backprop(gradient)
        losses = {"predicates": loss}
        if not len(batch.predicates):
            return batch, losses

        senses = Senses.of(batch)
        truth = _gold_senses(senses, gold)
        if ((truth < 0) & (gold.predicates.roleset != "")).any():
            # Rolesets are hashed, so further training can bring new ones.
            batch.inventory.lexicon.add_predicates(annotated_predicates(gold))
            senses = Senses.of(batch)
            truth = _gold_senses(senses, gold)
        batch, scores, backprop = self._choose(senses, True)
        losses["senses"], gradient = cross_entropy(scores, truth)
        backprop(gradient)
        return batch, losses

    def _gold_predicates(self, batch: Batch, gold: Batch) -> np.ndarray:
        """(rows,) 1 for a predicate, 0 for none, and -1 where the annotation does not tell."""
        covered = gold.columns["covered"]
        truth = np.where(covered == ALL_COVERED, 0, -1)
        partly = ((covered > 0) & (covered < ALL_COVERED)).nonzero()[0]
        bits = np.array([KINDS.index(kind) for kind in self.kinds(batch, partly)], dtype=np.int64)
        truth[partly] = (covered[partly] >> bits & 1) - 1
        truth[gold.predicates.token] = 1
        return truth


def _gold_senses(senses: Senses, gold: Batch) -> np.ndarray:
    """(predicates,) the rank of the gold roleset among each one's choices, or -1."""
    right = (senses.rolesets[senses.entry] == gold.predicates.roleset[senses.predicate]).nonzero()[
        0
    ]
    predicate = senses.predicate[right]
    truth = np.full(len(gold.predicates), -1)
    truth[predicate] = right - senses.predicate.searchsorted(predicate)
    return truth


def build_predicates(detector: Model, senses: Model, *, kinds: KindFinder | None = None) -> Model:
    """Build the stage that finds predicates and their senses.

    detector: Batch -> (rows, 1) logits. Every word is asked, whatever its tag.
    senses: Senses -> (choices,) scores.
    kinds: tells verbs, nouns, adjectives and auxiliaries apart. The default fits UD's tags.
    """
    return PredicateStage(detector, senses, kinds or make_kinds())
