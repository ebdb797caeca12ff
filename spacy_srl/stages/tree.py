"""The dependency tree: predicted from the encoder, or read from the Doc."""

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..decoding.trees import best_heads
from ..kernels.arrays import Array
from ..kernels.functions import gather, to_host
from ..layers.arcs import Arcs
from ..layers.dense import Dense, init_dense
from ..layers.losses import cross_entropy
from ..layers.relations import Relations
from .base import Losses, Stage

_TAGS = ("POS", "TAG")
# Training passes gold trees on until a batch has this share of its heads right.
_GOOD_ENOUGH = 0.7
# A parse with more than this share of unknown relations follows another scheme.
_FOREIGN = 0.05


class OwnTree(Stage):
    """A biaffine parser and a tagger. A sentence may have several roots."""

    from_doc = False

    def __init__(self, arc_width: int, relation_width: int) -> None:
        layers: dict[str, Model] = {"arcs": Arcs(arc_width), "relations": Relations(relation_width)}
        super().__init__("own_tree", layers | {name: Dense() for name in _TAGS})

    def prepare(self, batch: Batch, gold: Batch) -> None:
        labels = batch.inventory.labels
        if len(labels["DEP"]) == 1:
            raise ValueError("This model predicts its own trees, but the training data has none.")
        self.layer("arcs").initialize(X=batch)
        self.layer("relations").initialize(X=batch)
        for name in _TAGS:
            init_dense(self.layer(name), batch.vectors.width, len(labels[name]))
        self.annotate(batch)

    def annotate(self, batch: Batch) -> None:
        scores = self.layer("arcs").predict(batch)
        batch.heads = _decode(batch, scores, _greedy(batch, scores))
        _choose(batch, "DEP", self.layer("relations").predict((batch, batch.heads)))
        for name in _TAGS:
            _choose(batch, name, self.layer(name).predict(batch.vectors.data))

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        known, tokens = gold.heads >= 0, np.arange(len(batch))
        gold_heads = np.where(known, gold.heads, tokens)
        scores, backprop = self.layer("arcs")(batch, True)
        position = np.where(known, gold.heads - batch.starts[batch.sentence], -1)
        loss, gradient = cross_entropy(scores, position)
        backprop(gradient)
        greedy = _greedy(batch, scores)

        losses = {"heads": loss, "tags": 0}
        for name in _TAGS:
            tags, backprop = self.layer(name)(batch.vectors.data, True)
            loss, gradient = cross_entropy(tags, _truth(gold, name))
            batch.vectors.add_gradient(backprop(gradient * 0.5))
            losses["tags"] += loss
            _choose(batch, name, tags)
        relations, backprop = self.layer("relations")((batch, gold_heads), True)
        losses["relations"], gradient = cross_entropy(relations, _truth(gold, "DEP"))
        backprop(gradient)

        # Later stages learn on trees with the mistakes that they will meet.
        if (greedy == gold.heads).sum() >= _GOOD_ENOUGH * known.sum():
            batch.heads = _decode(batch, scores, greedy)
            _choose(batch, "DEP", self.layer("relations").predict((batch, batch.heads)))
        else:
            batch.heads, batch.columns["DEP"] = gold_heads, gold.columns["DEP"]
        return losses


def _truth(gold: Batch, name: str) -> np.ndarray:
    numbers = gold.inventory.labels[name].numbers(gold.columns[name])
    return np.where(numbers > 0, numbers, -1)


def _choose(batch: Batch, name: str, scores: Array) -> None:
    batch.columns[name] = batch.inventory.labels[name].hashes[to_host(scores.argmax(axis=1))]


def _greedy(batch: Batch, scores: Array) -> np.ndarray:
    return to_host(scores.argmax(axis=1)) + batch.starts[batch.sentence]


def _decode(batch: Batch, scores: Array, greedy: np.ndarray) -> np.ndarray:
    return best_heads(greedy, batch.starts, batch.lengths, lambda r: to_host(gather(scores, r)))


class DocTree(Stage):
    """The Doc's own lemmas, tags and parse, which must follow the training data's scheme."""

    from_doc = True

    def __init__(self) -> None:
        super().__init__("doc_tree", {})

    def check(self, batch: Batch) -> None:
        """Refuse a missing or foreign parse, which would give wrong frames without an error."""
        relations = batch.columns["DEP"]
        parsed = np.bincount(batch.columns["document"], relations != 0)
        if (parsed[batch.columns["document"]] == 0).any():
            raise ValueError(
                "This SRL model reads the Doc's dependency parse, and the Doc has none. Put a "
                "parser before it; in training, set `syntax = true` in the corpus reader."
            )
        unknown = relations[(batch.relations == 0) & (relations != 0)]
        names = {batch.strings[key] for key in unknown.tolist()}
        # spaCy's parsers call the root ROOT, and fall back on dep, whatever the treebank says.
        foreign = sorted(names - {"ROOT", "dep"})
        count = np.isin(unknown, [np.uint64(batch.strings[name]) for name in foreign]).sum()
        if count > max(1, _FOREIGN * len(batch)):
            raise ValueError(
                f"The Doc's parse has relations that this SRL model was not trained on "
                f"({', '.join(foreign[:8])}), so it follows another annotation scheme. Use a "
                "parser trained on the model's treebank, or train the model on this parser's trees."
            )

    def prepare(self, batch: Batch, gold: Batch) -> None:
        pass

    def annotate(self, batch: Batch) -> None:
        pass

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        return {}


def build_own_tree(arc_width: int, relation_width: int) -> Model:
    return OwnTree(arc_width, relation_width)


def build_doc_tree() -> Model:
    return DocTree()
