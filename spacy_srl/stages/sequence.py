"""The stages in their order, over one encoder.

sentences -> encoder -> tree -> mixer -> predicates -> identifier -> labeler -> reranker
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any, Protocol

import numpy as np
from thinc.api import Model

from ..batch.batch import Arguments, Batch
from ..batch.pairs import Pairs
from ..batch.paths import find_paths
from ..features.keys import key, slots
from ..frames.records import KINDS
from ..kernels.arrays import changes, runs, windows
from ..kernels.functions import gather, to_host
from ..kernels.vectors import Vectors
from ..layers.study import study
from ..layers.tok2vec import check_tensors
from .arguments import decode, decode_unlabeled
from .base import Losses, Stage
from .identifier import pairs_of
from .targets import all_heads, one_head_each

# A longer sentence is labelled in windows, which keeps time and memory linear.
MAX_SENTENCE = 200
# Words labelled at once: few enough to stay in the CPU's cache, or enough to fill a GPU.
CHUNK_WORDS = {"cpu": 3000, "gpu": 40000}
_LOCAL_STAGES = ("identifier", "labeler")


@dataclass(frozen=True)
class Options:
    """What a user asks of a prediction."""

    detect: bool = True
    kinds: Collection[str] = KINDS
    threshold: float = 0.0


class Relay(Protocol):
    """Carries pairs from and to the stages of other components."""

    def receive(self, pairs: Pairs, needed: Arguments | None = None) -> Pairs:
        """The pairs that an earlier component kept, with its results, and the needed ones."""

    def send(self, pairs: Pairs) -> None: ...


class Stages(Stage):
    """
    up, down: candidates are at most `down` steps below the predicate or one of `up` ancestors.
    run_ons: how often training joins a sentence to the one before, so that a missed boundary
        does little harm.
    held_out: the share of the training Docs that only the reranker learns from, so that it meets
        the mistakes that the other stages make on new text. At 1 they are frozen. At 0 all
        stages learn from all Docs.
    held_out_steps: after so many updates the reranker stops and the other stages take all Docs,
        unless it is 0.
    """

    def __init__(
        self,
        layers: dict[str, Model | None],
        up: int,
        down: int,
        run_ons: float,
        held_out: float = 0.0,
        held_out_steps: int = 0,
    ) -> None:
        super().__init__("stages", layers)
        if not 0 <= held_out <= 1:
            raise ValueError(f"`held_out` is {held_out}. It is a share, between 0 and 1.")
        self.held_out, self.held_out_steps, self.steps = held_out, held_out_steps, 0
        self.up, self.down, self.run_ons = up, down, run_ons
        self.is_bundled = False

    @property
    def reads_syntax(self) -> bool:
        return self.layer("tree").from_doc

    def without_reranker(self) -> "Stages":
        """A model that shares all other layers with this one."""
        layers = {name: self.layer(name) for name in self.ref_names if name != "reranker"}
        return Stages(layers, self.up, self.down, self.run_ons)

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

    def _encode_docs(self, batch: Batch) -> None:
        """Predict with an encoder that reads whole Docs, before they are divided."""
        encoder = self.layer("encoder")
        if encoder is not None and encoder.attrs.get("reads_docs"):
            check_tensors(encoder, batch)
            self._encode("encoder", batch, False)

    def _find_pairs(self, batch: Batch) -> None:
        tokens = batch.predicates.token
        paths = find_paths(batch.tree, batch.relations, tokens, up=self.up, down=self.down)
        batch.pairs = Pairs.of(batch, paths)

    def study(self, golds: Sequence[Batch]) -> None:
        """Show the whole training corpus to the layers that need it before `prepare`."""
        corpus = []
        for gold in golds:
            gold = gold.take(*windows(gold.starts, gold.lengths, MAX_SENTENCE))
            gold.arguments = self.targets(gold, gold)
            self._find_pairs(gold)
            corpus.append(pairs_of(gold))
            gold.pairs = None
        study(self, corpus)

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
        for stage in self._present(*_LOCAL_STAGES, "reranker"):
            stage.prepare(batch, gold)

    def label(self, batch: Batch, options: Options, relay: Relay | None = None) -> Batch:
        """The batch with its sentences, trees and frames."""
        if self.reads_syntax:
            self.layer("tree").check(batch)
        self._encode_docs(batch)
        starts, lengths = windows(*self._sentences(batch), MAX_SENTENCE)
        limit = CHUNK_WORDS[self.ops.device_type]
        order = lengths.argsort(kind="stable")
        first, _ = runs(changes(lengths[order].cumsum() // limit))
        if len(first) == 1:
            return self._label_chunk(batch.take(starts, lengths), options, relay)
        chunks = [
            self._label_chunk(batch.take(starts[chosen], lengths[chosen]), options, relay)
            for chosen in np.split(order, first[1:])
        ]
        return Batch.concatenate(chunks).sentences(order.argsort())

    def _sentences(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        stage, unsplit = self.layer("sentences"), batch.columns["unsplit"]
        if stage is None or not unsplit.any():
            return batch.starts, batch.lengths
        return runs(changes(batch.sentence) | (stage.find_starts(batch) & unsplit))

    def _find_candidates(self, batch: Batch, options: Options, relay: Relay | None) -> None:
        """Predict everything up to the pairs."""
        if batch.vectors.data is None:
            self._encode("encoder", batch, False)
        self.layer("tree").annotate(batch)
        self._encode("mixer", batch, False)
        if (predicates := self.layer("predicates")) is not None:
            if options.detect:
                predicates.detect(batch, options.kinds, options.threshold)
            predicates.annotate(batch)
        if self._present(*_LOCAL_STAGES, "reranker"):
            self._find_pairs(batch)
            if relay is not None:
                batch.pairs = relay.receive(pairs_of(batch))

    def _annotate(self, batch: Batch, *names: str) -> None:
        for stage in self._present(*names):
            if batch.pairs:
                stage.annotate(batch)

    def _decode(self, pairs: Pairs) -> None:
        if pairs.roles is None or pairs.rules is None:
            decode_unlabeled(pairs)
        elif (labeler := self.layer("labeler")) is not None:
            labeler.decode(pairs, pairs.roles)
        else:
            decode(pairs, pairs.roles, pairs.rules)

    def _label_chunk(self, batch: Batch, options: Options, relay: Relay | None) -> Batch:
        self._find_candidates(batch, options, relay)
        self._annotate(batch, *_LOCAL_STAGES, "reranker")
        if batch.pairs:
            self._decode(batch.pairs)
            if relay is not None:
                relay.send(batch.pairs)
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

    def _on_gold_predicates(self, batch: Batch, gold: Batch, relay: Relay | None) -> None:
        """Predict the pairs of the gold predicates, and put the gold arguments on their heads."""
        self._encode_docs(batch)
        batch.predicates = gold.predicates[np.arange(len(gold.predicates))]
        self._find_candidates(batch, Options(detect=False), relay)
        gold.arguments = self.targets(batch, gold)

    def embed_paths(self, batch: Batch, gold: Batch) -> tuple[np.ndarray, list[str]]:
        """The labeler's vector for the path to each gold argument, and the argument's role."""
        batch, gold = self._in_gold_sentences(batch, gold, 0.0)
        self._on_gold_predicates(batch, gold, None)
        batch.arguments = gold.arguments
        pairs = pairs_of(batch).annotated()
        if not len(pairs):
            return np.zeros((0, 0), dtype="f"), []
        for labeler in self._present("labeler"):
            labeler.layer("scorer").predict(pairs)
        if pairs.path_vectors is None:
            raise ValueError("This model's labeler has no path LSTM, so it has no path embeddings.")
        roles = batch.arguments.role[pairs.match(batch.arguments)]
        return to_host(gather(pairs.path_vectors.data, pairs.rows)), roles.tolist()

    def learn(self, batch: Batch, gold: Batch, relay: Relay | None = None) -> Losses:
        if self.reads_syntax:
            self.layer("tree").check(batch)
        self.steps += 1
        is_released = 0 < self.held_out_steps < self.steps
        local = reranked = batch, gold
        if self.held_out and not is_released:
            held = _held_out(gold, self.held_out)
            local, reranked = (_rows(batch, gold, chosen) for chosen in (~held, held))
        losses: Losses = {}
        if self.layer("reranker") is not None and len(reranked[0]) and not is_released:
            losses |= self._learn_to_rerank(*reranked, relay)
        if len(local[0]) and self._present("predicates", *_LOCAL_STAGES):
            return losses | self._learn_locally(*local, relay)
        if self.held_out < 1:  # a shared tok2vec waits for the gradient of every listener
            self._encode("encoder", batch, True)()
        return losses

    def _learn_to_rerank(self, batch: Batch, gold: Batch, relay: Relay | None) -> Losses:
        batch, gold = self._in_gold_sentences(batch, gold, 0.0)
        self._on_gold_predicates(batch, gold, relay)
        self._annotate(batch, *_LOCAL_STAGES)
        losses = self.layer("reranker").learn(batch, gold) if batch.pairs else {}
        batch.pairs = None
        return losses

    def _learn_locally(self, batch: Batch, gold: Batch, relay: Relay | None) -> Losses:
        losses: Losses = {}
        for stage in self._present("sentences"):
            losses |= stage.learn(batch, gold)
        batch, gold = self._in_gold_sentences(batch, gold, self.run_ons)
        backprop_encoder = self._encode("encoder", batch, True)
        losses |= self.layer("tree").learn(batch, gold)
        backprop_mixer = self._encode("mixer", batch, True)
        batch.predicates = gold.predicates
        for stage in self._present("predicates"):
            losses |= stage.learn(batch, gold)
        self._find_pairs(batch)
        gold.arguments = self.targets(batch, gold)
        if relay is not None:
            batch.pairs = relay.receive(pairs_of(batch), gold.arguments)
        for stage in self._present(*_LOCAL_STAGES):
            if batch.pairs:
                losses |= stage.learn(batch, gold)
        backprop_mixer()
        backprop_encoder()
        batch.pairs = None  # they refer back to the batch, which would keep its arrays alive
        return losses


def _held_out(gold: Batch, share: float) -> np.ndarray:
    """(rows,) whether a token's Doc is held out. Its words decide, so every component agrees."""
    starts, lengths = runs(changes(gold.columns["document"]))
    words = np.add.reduceat(gold.columns["ORTH"], starts)
    return (slots(key("held out", words), 1000) < 1000 * share).repeat(lengths)


def _rows(batch: Batch, gold: Batch, chosen: np.ndarray) -> tuple[Batch, Batch]:
    """Both batches with only the sentences that begin at a chosen row."""
    batch, gold = (both.sentences(chosen[both.starts].nonzero()[0]) for both in (batch, gold))
    return batch, gold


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
    held_out: float = 0.0,
    held_out_steps: int = 0,
) -> Model:
    layers = {"sentences": sentences, "encoder": encoder, "tree": tree, "mixer": mixer}
    layers |= {"predicates": predicates, "identifier": identifier}
    layers |= {"labeler": labeler, "reranker": reranker}
    return Stages(layers, up, down, run_ons, held_out, held_out_steps)


@wraps(build_stages)
def build_english(*args: Any, **kwargs: Any) -> Model:
    """The same stages, which take the bundled weights unless they are trained or loaded."""
    model: Any = build_stages(*args, **kwargs)
    model.is_bundled = True
    return model
