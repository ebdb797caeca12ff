"""The dependency tree: predicted from the encoder, or read from the Doc."""

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch, EncodedBatch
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


class TreeStage(Stage[EncodedBatch, EncodedBatch]):
    """Gives a batch its tags and trees. This base leaves it those that it has."""

    def check(self, batch: Batch) -> None:
        """Raise a ValueError if the Docs lack what the stage needs."""

    def prepare(self, batch: EncodedBatch, gold: Batch) -> EncodedBatch:
        return batch

    def predict(self, batch: EncodedBatch) -> EncodedBatch:
        return batch

    def learn(self, batch: EncodedBatch, gold: Batch) -> tuple[EncodedBatch, Losses]:
        return batch, {}


class OwnTree(TreeStage):
    """Predicts tags, and trees with a biaffine parser. A sentence may have several roots."""

    def __init__(self, arc_width: int, relation_width: int) -> None:
        self.arcs, self.relations = Arcs(arc_width), Relations(relation_width)
        self.taggers = {name: Dense() for name in _TAGS}
        super().__init__("own_tree", arcs=self.arcs, relations=self.relations, **self.taggers)

    def prepare(self, batch: EncodedBatch, gold: Batch) -> EncodedBatch:
        labels = batch.inventory.labels
        if len(labels["DEP"]) == 1:
            raise ValueError("This model predicts its own trees, but the training data has none.")
        self.arcs.initialize(X=batch)
        self.relations.initialize(X=(batch, batch.heads))
        for name, tagger in self.taggers.items():
            init_dense(tagger, batch.vectors.width, len(labels[name]))
        return self.predict(batch)

    def predict(self, batch: EncodedBatch) -> EncodedBatch:
        scores = self.arcs.predict(batch)
        vectors = batch.vectors.data
        tags = {name: _best(batch, name, t.predict(vectors)) for name, t in self.taggers.items()}
        return self._parsed(batch, _decode(batch, scores, _greedy(batch, scores)), tags)

    def _parsed(
        self, batch: EncodedBatch, heads: np.ndarray, tags: dict[str, np.ndarray]
    ) -> EncodedBatch:
        relations = _best(batch, "DEP", self.relations.predict((batch, heads)))
        return batch.with_syntax(heads, tags | {"DEP": relations})

    def learn(self, batch: EncodedBatch, gold: Batch) -> tuple[EncodedBatch, Losses]:
        known, tokens = gold.heads >= 0, np.arange(len(batch))
        gold_heads = np.where(known, gold.heads, tokens)
        scores, backprop = self.arcs(batch, True)
        position = np.where(known, gold.heads - batch.starts[batch.sentence], -1)
        loss, gradient = cross_entropy(scores, position)
        backprop(gradient)
        greedy = _greedy(batch, scores)

        losses, tags = {"heads": loss, "tags": 0}, {}
        for name, tagger in self.taggers.items():
            tag_scores, backprop = tagger(batch.vectors.data, True)
            loss, gradient = cross_entropy(tag_scores, _truth(gold, name))
            batch.vectors.add_gradient(backprop(gradient * 0.5))
            losses["tags"] += loss
            tags[name] = _best(batch, name, tag_scores)
        relations, backprop = self.relations((batch, gold_heads), True)
        losses["relations"], gradient = cross_entropy(relations, _truth(gold, "DEP"))
        backprop(gradient)

        # Later stages learn on trees with the mistakes that they will meet.
        if (greedy == gold.heads).sum() >= _GOOD_ENOUGH * known.sum():
            return self._parsed(batch, _decode(batch, scores, greedy), tags), losses
        return batch.with_syntax(gold_heads, tags | {"DEP": gold.columns["DEP"]}), losses


def _truth(gold: Batch, name: str) -> np.ndarray:
    numbers = gold.inventory.labels[name].numbers(gold.columns[name])
    return np.where(numbers > 0, numbers, -1)


def _best(batch: Batch, name: str, scores: Array) -> np.ndarray:
    return batch.inventory.labels[name].hashes[to_host(scores.argmax(axis=1))]


def _greedy(batch: Batch, scores: Array) -> np.ndarray:
    return to_host(scores.argmax(axis=1)) + batch.starts[batch.sentence]


def _decode(batch: Batch, scores: Array, greedy: np.ndarray) -> np.ndarray:
    return best_heads(greedy, batch.starts, batch.lengths, lambda r: to_host(gather(scores, r)))


class DocTree(TreeStage):
    """Keeps the Doc's lemmas, tags and parse, which must follow the training data's scheme."""

    def __init__(self) -> None:
        super().__init__("doc_tree")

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


def build_own_tree(arc_width: int, relation_width: int) -> Model:
    """Build the stage that tags and parses, with hidden layers of these widths."""
    return OwnTree(arc_width, relation_width)


def build_doc_tree() -> Model:
    """Build the stage that takes lemmas, tags and trees from the Doc."""
    return DocTree()
