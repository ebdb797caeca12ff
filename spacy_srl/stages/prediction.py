"""Labelling a batch: dividing it into chunks, taking each through the stages, and decoding."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from thinc.api import Model

from ..batch.batch import Arguments, Batch, EncodedBatch
from ..batch.pairs import LabeledPairs, Pairs
from ..features.breaks import cut_long_sentences
from ..frames.records import KINDS
from ..kernels import eight_bit
from ..kernels.arrays import changes, ragged, runs
from ..kernels.threads import one_thread
from ..kernels.vectors import Vectors
from ..layers.join import project_ahead
from ..layers.tok2vec import check_tensors
from .arguments import alternatives, decode, decode_unlabeled
from .base import Stage
from .predicates import PredicateStage
from .stages import Stages

T = TypeVar("T")

# Words labelled at once: few enough to stay in the CPU's cache, or enough to fill a GPU.
CHUNK_WORDS = {"cpu": 1500, "gpu": 40000}
_USUAL_LENGTH = 250
# For so few words, one product with all of them is faster than several with those that are needed.
_FEW_WORDS = 32


@dataclass(frozen=True)
class Options:
    """What a user asks of a prediction.

    detect: find the predicates, of these `kinds`. Otherwise the batch has them.
    threshold: leave out frames and arguments with a lower score.
    split_sentences: if false, each Doc is one sentence.
    eight_bits: multiply in 8 bits, if the model and the device allow it.
    alternatives: return every plausible role and span with its probability, and choose none.
    """

    detect: bool = True
    kinds: Collection[str] = KINDS
    threshold: float = 0.0
    split_sentences: bool = True
    eight_bits: bool = True
    alternatives: bool = False


class PairFilter:
    """Stands between the candidates and the stages that score them. This one passes all."""

    def receive(self, pairs: Pairs, needed: Arguments | None = None) -> Pairs:
        """Return the pairs to score, which include those of the `needed` arguments."""
        return pairs

    def send(self, pairs: Pairs) -> None:
        """Take note of the last stage's pairs."""


ALL_PAIRS = PairFilter()


def without_vectors(batch: Batch) -> EncodedBatch:
    """Return the batch for a model that has no encoder, or the batch itself if it has vectors."""
    if isinstance(batch, EncodedBatch):
        return batch
    return batch.with_vectors(Vectors(np.zeros((len(batch), 0), dtype="f")))


class Prediction:
    """The pass in which every stage predicts."""

    def __init__(self, options: Options, pair_filter: PairFilter = ALL_PAIRS) -> None:
        self.options, self.pair_filter = options, pair_filter

    def encode(self, layer: Model | None, batch: Batch) -> EncodedBatch:
        if layer is None or (layer.attrs.get("reads_docs") and isinstance(batch, EncodedBatch)):
            return without_vectors(batch)
        if layer.attrs.get("reads_docs"):
            check_tensors(layer, batch)
        return batch.with_vectors(Vectors(layer.predict(batch)))

    def apply(self, stage: Stage | None, X: T) -> T:
        return X if stage is None else stage.predict(X)

    def choose_predicates(self, stage: PredicateStage | None, batch: EncodedBatch) -> EncodedBatch:
        if stage is None or not self.options.detect:
            return batch
        found = stage.detect(batch, self.options.kinds, self.options.threshold)
        if "foreign" in batch.columns:
            found = found[~batch.columns["foreign"][found.token]]
        return batch.with_predicates(found)

    def choose_pairs(self, stages: Stages, batch: EncodedBatch) -> Pairs | None:
        return self.pair_filter.receive(stages.candidates(batch))


class _EightBitPrediction(Prediction):
    """The same, with fewer calls for the products that share their input."""

    def __init__(self, stages: Stages, options: Options, pair_filter: PairFilter) -> None:
        super().__init__(options, pair_filter)
        self.stages = stages

    def encode(self, layer: Model | None, batch: Batch) -> EncodedBatch:
        encoded = super().encode(layer, batch)
        if layer is self.stages.encoder:
            project_ahead(encoded.vectors, self.stages.readers[0])
        return encoded

    def choose_predicates(self, stage: PredicateStage | None, batch: EncodedBatch) -> EncodedBatch:
        batch = super().choose_predicates(stage, batch)
        if len(batch.predicates) and len(batch) <= _FEW_WORDS:
            project_ahead(batch.vectors, self.stages.readers[1])
        return batch


def label(
    stages: Stages, batch: Batch, options: Options, pair_filter: PairFilter = ALL_PAIRS
) -> Batch:
    """Return the batch with its sentences, trees and frames."""
    stages.tree.check(batch)
    is_rounded = options.eight_bits and stages.allows_eight_bits
    way = Prediction(options, pair_filter)
    if is_rounded:
        way = _EightBitPrediction(stages, options, pair_filter)
    with one_thread, eight_bit.turned(is_rounded):
        return _label(stages, batch, way)


def _label(stages: Stages, batch: Batch, way: Prediction) -> Batch:
    # A tok2vec reads whole Docs, so it runs before they are divided.
    whole = way.encode(stages.encoder, batch).vectors.data if stages.reads_docs else None
    starts, lengths = runs(cut_long_sentences(batch, _find_starts(stages, batch, way.options)))
    groups = list(_chunks(lengths, CHUNK_WORDS[stages.ops.device_type]))
    labelled = []
    for chosen in groups:
        is_whole = len(lengths) == 1 == len(batch.lengths)  # so its words are looked up once
        chunk = batch if is_whole else batch.take(starts[chosen], lengths[chosen])
        if whole is not None:
            chunk = chunk.with_vectors(Vectors(whole[ragged(starts[chosen], lengths[chosen])[1]]))
        labelled.append(_label_chunk(stages, chunk, way))
    if len(groups) == 1:
        return labelled[0]
    return Batch.concatenate(labelled).sentences(np.concatenate(groups).argsort())


def _find_starts(stages: Stages, batch: Batch, options: Options) -> np.ndarray:
    if not options.split_sentences:
        return changes(batch.columns["document"])
    return changes(batch.sentence) if stages.sentences is None else stages.sentences.predict(batch)


def _chunks(lengths: np.ndarray, limit: int) -> Iterator[np.ndarray]:
    """Yield the numbers of sentences of like length, about `limit` words at a time.

    A long sentence counts for more, since trees and spans take memory by the square of its length.
    """
    costs = lengths * (1 + lengths // _USUAL_LENGTH)
    if costs.sum() < limit:
        yield np.arange(len(lengths))
        return
    order = lengths.argsort(kind="stable")
    yield from np.split(order, runs(changes(costs[order].cumsum() // limit))[0][1:])


def _label_chunk(stages: Stages, chunk: Batch, way: Prediction) -> Batch:
    batch, pairs = stages.run(chunk, way)
    arguments = Arguments.none()
    if pairs is not None:
        way.pair_filter.send(pairs)
        if not isinstance(pairs, LabeledPairs):
            arguments = decode_unlabeled(pairs)
        elif way.options.alternatives and pairs.edges is not None:
            arguments = alternatives(pairs)
        else:
            arguments = decode(pairs) if stages.labeler is None else stages.labeler.decode(pairs)
    if way.options.threshold:
        arguments = arguments[arguments.score >= way.options.threshold]
    fields = batch.strings, batch.inventory, batch.columns, batch.lengths, batch.heads
    return Batch(*fields, batch.predicates, arguments, batch.docs)  # frees the vectors
