"""The stages in their order, over one encoder.

sentences -> encoder -> tree -> mixer -> predicates -> identifier -> labeler -> reranker
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import wraps
from typing import Any

import numpy as np
from thinc.api import Model

from ..arrays import changes, runs, windows
from ..batch import Arguments, Batch
from ..layers.functions import Vectors
from ..pairs import Pairs
from ..paths import find_paths
from ..records import KINDS
from .base import Losses, Stage
from .targets import all_heads, one_head_each

# A longer sentence is labelled in windows, which keeps time and memory linear.
MAX_SENTENCE = 200
# Words labelled at once: few enough to stay in the CPU's cache, or enough to fill a GPU.
CHUNK_WORDS = {"cpu": 3000, "gpu": 40000}
_ARGUMENT_STAGES = ("identifier", "labeler", "reranker")


@dataclass(frozen=True)
class Options:
    """What a user asks of a prediction."""

    detect: bool = True
    kinds: Collection[str] = KINDS
    threshold: float = 0.0


class Stages(Stage):
    """
    up, down: candidates are at most `down` steps below the predicate or one of `up` ancestors.
    run_ons: how often training joins a sentence to the one before, so that a missed boundary
        does little harm.
    """

    def __init__(self, layers: dict[str, Model | None], up: int, down: int, run_ons: float) -> None:
        super().__init__("stages", layers)
        self.up, self.down, self.run_ons = up, down, run_ons
        self.is_bundled = False

    @property
    def reads_syntax(self) -> bool:
        return self.layer("tree").from_doc

    def targets(self, batch: Batch, gold: Batch) -> Arguments:
        """The gold arguments, on heads in the batch's tree."""
        labeler = self.layer("labeler")
        if labeler is not None and labeler.learns_spans:
            return one_head_each(gold.arguments, batch.tree)
        return all_heads(gold, batch.tree)

    def _present(self, *names: str) -> list[Stage]:
        return [stage for name in names if (stage := self.layer(name)) is not None]

    def _encode(self, name: str, batch: Batch, is_train: bool) -> Callable[[], None]:
        """Replace the batch's vectors with that layer's. Returns its backward pass."""
        layer = self.layer(name)
        if layer is None:
            return lambda: None
        data, backprop = layer(batch, is_train)
        vectors = batch.vectors = Vectors(data)
        return lambda: backprop(vectors.gradient)

    def _find_pairs(self, batch: Batch) -> None:
        tokens = batch.predicates.token
        paths = find_paths(batch.tree, batch.relations, tokens, up=self.up, down=self.down)
        batch.pairs = Pairs.of(batch, paths)

    def prepare(self, batch: Batch, gold: Batch) -> None:
        batch, gold = self._in_gold_sentences(batch, gold, 0.0)
        for stage in self._present("sentences"):
            stage.prepare(batch, gold)
        for name in ("encoder", "tree", "mixer", "predicates"):
            layer = self.layer(name)
            if isinstance(layer, Stage):
                layer.prepare(batch, gold)
            elif layer is not None:
                layer.initialize(X=batch)
                self._encode(name, batch, False)
        if self.layer("predicates") is None:
            batch.predicates = gold.predicates
        self._find_pairs(batch)
        gold.arguments = self.targets(batch, gold)
        for stage in self._present(*_ARGUMENT_STAGES):
            stage.prepare(batch, gold)

    def label(self, batch: Batch, options: Options) -> Batch:
        """The batch with its sentences, trees and frames."""
        if self.reads_syntax:
            self.layer("tree").check(batch)
        encoder = self.layer("encoder")
        if encoder is not None and encoder.attrs.get("reads_docs"):
            self._encode("encoder", batch, False)
        starts, lengths = windows(*self._sentences(batch), MAX_SENTENCE)
        limit = CHUNK_WORDS[self.ops.device_type]
        order = lengths.argsort(kind="stable")
        first, _ = runs(changes(lengths[order].cumsum() // limit))
        if len(first) == 1:
            return self._label_chunk(batch.take(starts, lengths), options)
        chunks = [
            self._label_chunk(batch.take(starts[chosen], lengths[chosen]), options)
            for chosen in np.split(order, first[1:])
        ]
        return Batch.concatenate(chunks).sentences(order.argsort())

    def _sentences(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        stage, unsplit = self.layer("sentences"), batch.columns["unsplit"]
        if stage is None or not unsplit.any():
            return batch.starts, batch.lengths
        return runs(changes(batch.sentence) | (stage.find_starts(batch) & unsplit))

    def _label_chunk(self, batch: Batch, options: Options) -> Batch:
        if batch.vectors.data is None:
            self._encode("encoder", batch, False)
        self.layer("tree").annotate(batch)
        self._encode("mixer", batch, False)
        if (predicates := self.layer("predicates")) is not None:
            if options.detect:
                predicates.detect(batch, options.kinds, options.threshold)
            predicates.annotate(batch)
        self._find_pairs(batch)
        for stage in self._present(*_ARGUMENT_STAGES):
            if batch.pairs:
                stage.annotate(batch)
        if options.threshold:
            batch.arguments = batch.arguments[batch.arguments.score >= options.threshold]
        batch.vectors, batch.pairs = Vectors(None), None
        return batch

    def _in_gold_sentences(self, batch: Batch, gold: Batch, run_ons: float) -> tuple[Batch, Batch]:
        is_start = changes((batch if self.reads_syntax else gold).sentence)
        if run_ons:
            is_start[gold.starts[np.random.random(len(gold.starts)) < run_ons]] = False
            is_start |= changes(gold.columns["document"])
        starts, lengths = windows(*runs(is_start), MAX_SENTENCE)
        return batch.take(starts, lengths), gold.take(starts, lengths)

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        losses: Losses = {}
        for stage in self._present("sentences"):
            losses |= stage.learn(batch, gold)
        if self.reads_syntax:
            self.layer("tree").check(batch)
        batch, gold = self._in_gold_sentences(batch, gold, self.run_ons)
        backprop_encoder = self._encode("encoder", batch, True)
        losses |= self.layer("tree").learn(batch, gold)
        backprop_mixer = self._encode("mixer", batch, True)
        batch.predicates = gold.predicates
        for stage in self._present("predicates"):
            losses |= stage.learn(batch, gold)
        self._find_pairs(batch)
        gold.arguments = self.targets(batch, gold)
        for stage in self._present(*_ARGUMENT_STAGES):
            if batch.pairs:
                losses |= stage.learn(batch, gold)
        backprop_mixer()
        backprop_encoder()
        batch.pairs = None  # they refer back to the batch, which would keep its arrays alive
        return losses


def build_stages(
    tree: Model,
    sentences: Model | None = None,
    encoder: Model | None = None,
    mixer: Model | None = None,
    predicates: Model | None = None,
    identifier: Model | None = None,
    labeler: Model | None = None,
    reranker: Model | None = None,
    up: int = 7,
    down: int = 3,
    run_ons: float = 0.0,
) -> Model:
    layers = {"sentences": sentences, "encoder": encoder, "tree": tree, "mixer": mixer}
    layers |= {"predicates": predicates, "identifier": identifier}
    return Stages(layers | {"labeler": labeler, "reranker": reranker}, up, down, run_ons)


@wraps(build_stages)
def build_english(*args: Any, **kwargs: Any) -> Model:
    """The same stages, which take the bundled weights unless they are trained or loaded."""
    model: Any = build_stages(*args, **kwargs)
    model.is_bundled = True
    return model
