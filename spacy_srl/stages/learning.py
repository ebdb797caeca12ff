"""Initializing the stages and training them, on a batch and its gold annotation."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch, EncodedBatch
from ..batch.pairs import Pairs
from ..features.breaks import MAX_SENTENCE
from ..kernels.arrays import changes, runs, windows
from ..kernels.functions import gather, to_host
from ..kernels.vectors import Vectors
from ..layers.corpus_features import collect_features
from .base import Losses, Stage
from .predicates import PredicateStage
from .prediction import ALL_PAIRS, Options, PairFilter, Prediction, without_vectors
from .reranker import Reranker
from .stages import Stages

T = TypeVar("T")


class _OnGold(Prediction):
    """A pass that takes the gold predicates, and puts the gold arguments on heads in its trees."""

    def __init__(self, gold: Batch, pair_filter: PairFilter = ALL_PAIRS) -> None:
        super().__init__(Options(detect=False), pair_filter)
        self.gold = gold
        self.losses: Losses = {}

    def choose_predicates(self, stage: PredicateStage | None, batch: EncodedBatch) -> EncodedBatch:
        return batch.with_predicates(self.gold.predicates)

    def choose_pairs(self, stages: Stages, batch: EncodedBatch) -> Pairs | None:
        self.gold = self.gold.with_arguments(stages.targets(batch, self.gold))
        return self._filter(stages.candidates(batch))

    def _filter(self, pairs: Pairs) -> Pairs:
        return self.pair_filter.receive(pairs)

    def _learn(self, stage: Stage, X: T) -> T:
        X, losses = stage.learn(X, self.gold)
        self.losses |= losses
        return X


class _Initialization(_OnGold):
    """The pass in which each layer takes its shapes from a sample."""

    def encode(self, layer: Model | None, batch: Batch) -> EncodedBatch:
        if layer is None:
            return without_vectors(batch)
        return batch.with_vectors(Vectors(layer.initialize(X=batch).predict(batch)))

    def apply(self, stage: Stage | None, X: T) -> T:
        return X if stage is None else stage.prepare(X, self.gold)


class _LocalTraining(_OnGold):
    """The pass in which all stages but the reranker learn. `backprop` finishes it."""

    def __init__(self, gold: Batch, pair_filter: PairFilter) -> None:
        super().__init__(gold, pair_filter)
        self._encoded: list[tuple[Vectors, Callable]] = []

    def encode(self, layer: Model | None, batch: Batch) -> EncodedBatch:
        if layer is None:
            return without_vectors(batch)
        data, backprop = layer(batch, True)
        self._encoded.append((Vectors(data), backprop))
        return batch.with_vectors(self._encoded[-1][0])

    def apply(self, stage: Stage | None, X: T) -> T:
        return X if stage is None or isinstance(stage, Reranker) else self._learn(stage, X)

    def _filter(self, pairs: Pairs) -> Pairs:
        return self.pair_filter.receive(pairs, self.gold.arguments)

    def backprop(self) -> None:
        """Pass the gradients that the stages have added up back through mixer and encoder."""
        for vectors, backprop in reversed(self._encoded):
            backprop(vectors.gradient)


class _RerankerTraining(_OnGold):
    """The pass in which the reranker learns from what the other stages predict."""

    def apply(self, stage: Stage | None, X: T) -> T:
        return self._learn(stage, X) if isinstance(stage, Reranker) else super().apply(stage, X)


class _UpToLabeler(_OnGold):
    """A pass that stops at the pairs of the gold arguments."""

    def apply(self, stage: Stage | None, X: T) -> T:
        return X if isinstance(X, Pairs) else super().apply(stage, X)

    def _filter(self, pairs: Pairs) -> Pairs:
        return pairs.select((pairs.match(self.gold.arguments) >= 0).nonzero()[0])


def show_corpus(stages: Stages, golds: Sequence[Batch]) -> None:
    """Let the layers that need the whole training corpus collect their features from it."""
    corpus = []
    for gold in golds:
        gold = gold.take(*windows(gold.starts, gold.lengths, MAX_SENTENCE))
        gold = gold.with_arguments(stages.targets(gold, gold))
        corpus.append(stages.candidates(without_vectors(gold)))
    collect_features(stages, corpus)


def initialize(stages: Stages, batch: Batch, gold: Batch) -> None:
    """Give the stages random weights, in the shapes that this sample shows."""
    batch, gold = _in_gold_sentences(stages, batch, gold)
    if stages.sentences is not None:
        stages.sentences.prepare(batch, gold)
    stages.run(batch, _Initialization(gold))


def learn(
    stages: Stages,
    batch: Batch,
    gold: Batch,
    pair_filter: PairFilter = ALL_PAIRS,
    *,
    soft: bool = False,
) -> Losses:
    """Add the gradients for a batch to the stages, and return their losses.

    Docs that were never annotated teach nothing, and then there may be no loss at all.

    soft: the gold arguments are a teacher's alternatives, and each counts as much as its score.
    """
    if not soft:
        gold = gold.with_arguments(gold.arguments.certain())
    annotated = _annotated(gold)
    local, reranked = annotated, annotated
    if annotated.any():
        stages.tree.check(batch)
        local, reranked = (annotated & rows for rows in stages.held_out.divide(gold))
    losses: Losses = {}
    if stages.reranker is not None and reranked.any():
        part, truth = _in_gold_sentences(stages, *_only(batch, gold, reranked))
        reranking = _RerankerTraining(truth.with_arguments(truth.arguments.likely()), pair_filter)
        stages.run(part, reranking)
        losses |= reranking.losses
    if local.any() and (stages.predicates or stages.identifier or stages.labeler):
        losses |= _learn_locally(stages, *_only(batch, gold, local), pair_filter)
    elif stages.reads_docs and stages.held_out.share < 1:
        # A shared tok2vec waits for the gradient of every listener.
        idle = _LocalTraining(gold, pair_filter)
        idle.encode(stages.encoder, batch)
        idle.backprop()
    return losses


def _learn_locally(stages: Stages, batch: Batch, gold: Batch, pair_filter: PairFilter) -> Losses:
    losses: Losses = {}
    if stages.sentences is not None and not stages.sentences.attrs["is_general"]:
        _, losses = stages.sentences.learn(batch, gold)
    batch, gold = _in_gold_sentences(stages, batch, gold, run_ons=stages.run_ons)
    training = _LocalTraining(gold, pair_filter)
    stages.run(batch, training)
    training.backprop()
    return losses | training.losses


def embed_paths(stages: Stages, batch: Batch, gold: Batch) -> tuple[np.ndarray, list[str]]:
    """Return the labeler's vector for the path to each gold argument, and the argument's role."""
    batch, gold = _in_gold_sentences(stages, batch, gold)
    way = _UpToLabeler(gold)
    _, pairs = stages.run(batch, way)
    if pairs is None:
        return np.zeros((0, 0), dtype="f"), []
    paths = None if stages.labeler is None else stages.labeler.scorer.predict(pairs).paths
    if paths is None:
        raise ValueError("This model's labeler has no path LSTM, so it has no path embeddings.")
    vectors = paths.vectors.data if paths.rows is None else gather(paths.vectors.data, paths.rows)
    return to_host(vectors), way.gold.arguments.role[pairs.match(way.gold.arguments)].tolist()


def _annotated(gold: Batch) -> np.ndarray:
    """(rows,) whether the word's Doc has a frame, or is known to lack some kind of predicate."""
    document, says = gold.columns["document"], gold.columns["covered"] > 0
    says[gold.predicates.token] = True
    return np.bincount(document, says)[document] > 0


def _only(batch: Batch, gold: Batch, rows: np.ndarray) -> tuple[Batch, Batch]:
    """Return both batches with only the sentences that begin at these rows."""
    if rows.all():
        return batch, gold
    batch, gold = (both.sentences(rows[both.starts].nonzero()[0]) for both in (batch, gold))
    return batch, gold


def _in_gold_sentences(
    stages: Stages, batch: Batch, gold: Batch, *, run_ons: float = 0.0
) -> tuple[Batch, Batch]:
    """Divide both batches into the same sentences, of which some may run on."""
    is_start = changes((batch if stages.reads_syntax else gold).sentence)
    if run_ons:
        is_start[gold.starts[np.random.random(len(gold.starts)) < run_ons]] = False
        is_start |= changes(gold.columns["document"])
    starts, lengths = windows(*runs(is_start), MAX_SENTENCE)
    return batch.take(starts, lengths), gold.take(starts, lengths)
