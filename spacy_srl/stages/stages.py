"""A whole model: the stages in their order, over one encoder."""

from functools import cached_property
from typing import Protocol, TypeVar, cast

from thinc.api import Model, Optimizer

from ..batch.batch import Arguments, Batch, EncodedBatch
from ..batch.pairs import Pairs
from ..batch.paths import find_paths
from ..kernels.threads import one_thread
from ..layers.join import readers
from ..layers.naming import LEARNED, children, named_layers
from .base import Stage
from .held_out import HeldOut
from .identifier import Identifier
from .labeler import Labeler
from .predicates import PredicateStage
from .reranker import Reranker
from .sentences import Sentences
from .targets import all_heads, one_head_each
from .tree import DocTree, TreeStage

T = TypeVar("T")


class Pass(Protocol):
    """One way of going through the stages: to predict, to learn or to initialize."""

    def encode(self, layer: Model | None, batch: Batch) -> EncodedBatch:
        """Return the batch with the layer's vectors."""

    def apply(self, stage: Stage | None, X: T) -> T:
        """Run a stage, if the model has it."""

    def choose_predicates(self, stage: PredicateStage | None, batch: EncodedBatch) -> EncodedBatch:
        """Return the batch with the predicates to label."""

    def choose_pairs(self, stages: "Stages", batch: EncodedBatch) -> Pairs | None:
        """Return the pairs for the remaining stages, or None to stop."""


class Stages(Model):
    """The layers and stages of a model, of which only the tree is required.

    See `build_stages` for their settings, and `run` for their order.
    """

    def __init__(
        self,
        *,
        tree: TreeStage,
        sentences: Sentences | None = None,
        encoder: Model | None = None,
        mixer: Model | None = None,
        predicates: PredicateStage | None = None,
        identifier: Identifier | None = None,
        labeler: Labeler | None = None,
        reranker: Reranker | None = None,
        up: int,
        down: int,
        run_ons: float,
        held_out: HeldOut,
    ) -> None:
        layers = children(
            sentences=sentences,
            encoder=encoder,
            tree=tree,
            mixer=mixer,
            predicates=predicates,
            identifier=identifier,
            labeler=labeler,
            reranker=reranker,
        )
        # Whether the model has learned only from the candidates that another component kept.
        attrs = {LEARNED: ("needs_identifier",), "needs_identifier": False}
        super().__init__("stages", _no_forward, attrs=attrs, **layers)
        self.sentences, self.encoder, self.tree, self.mixer = sentences, encoder, tree, mixer
        self.predicates, self.identifier = predicates, identifier
        self.labeler, self.reranker = labeler, reranker
        self.up, self.down, self.run_ons, self.held_out = up, down, run_ons, held_out
        # The sizes that the config fixes. Initializing or loading sets the others.
        self.fixed_dims = {
            path: {name: layer.get_dim(name) for name in layer.dim_names if layer.has_dim(name)}
            for path, layer in named_layers(self)
        }

    def run(self, batch: Batch, way: Pass) -> tuple[EncodedBatch, Pairs | None]:
        """Take a batch of sentences through the stages.

        Returns it with its trees and predicates, and the last stage's pairs if there are any.
        """
        encoded = way.encode(self.encoder, batch)
        parsed = way.encode(self.mixer, way.apply(self.tree, encoded))
        found = way.apply(self.predicates, way.choose_predicates(self.predicates, parsed))
        pairs = way.choose_pairs(self, found) if self.has_arguments else None
        for stage in self.identifier, self.labeler, self.reranker:
            pairs = way.apply(stage, pairs) if pairs else None
        return found, pairs or None

    @property
    def reads_syntax(self) -> bool:
        """Whether the model works on the Doc's parse, and not on one of its own."""
        return isinstance(self.tree, DocTree)

    @property
    def reads_docs(self) -> bool:
        """Whether the encoder is a spaCy tok2vec, which reads whole Docs and not sentences."""
        return self.encoder is not None and self.encoder.attrs.get("reads_docs", False)

    @property
    def allows_eight_bits(self) -> bool:
        """Whether it has the small architecture and runs on a CPU, where 8 bits are faster."""
        is_small = self.encoder is not None and self.encoder.name == "bilstm"
        return is_small and self.ops.device_type == "cpu"

    @cached_property
    def readers(self) -> tuple[list[Model], list[Model]]:
        """The layers that read the encoder's vectors in 8 bits, and those that read the mixer's."""
        assert self.encoder is not None
        groups = (self.tree, self.mixer), (self.predicates, self.identifier, self.labeler)
        first, second = (readers(filter(None, g), self.encoder.get_dim("nO")) for g in groups)
        return first, second

    @property
    def has_arguments(self) -> bool:
        """Whether some stage works on arguments."""
        return bool(self.identifier or self.labeler or self.reranker)

    def candidates(self, batch: EncodedBatch) -> Pairs:
        """Pair each of the batch's predicates with each word that could head an argument."""
        tokens = batch.predicates.token
        paths = find_paths(batch.tree, batch.relations, tokens, up=self.up, down=self.down)
        return Pairs.of(batch, paths)

    def targets(self, batch: Batch, gold: Batch) -> Arguments:
        """Return the gold arguments, on heads in the batch's tree."""
        if self.labeler is not None and self.labeler.edges is not None:
            return one_head_each(gold.arguments, batch.tree)
        return all_heads(gold, batch.tree)

    def finish_update(self, optimizer: Optimizer) -> None:
        """Update the weights, each at its layer's share of the learning rate."""
        scales = rate_scales(self)
        with one_thread:
            for layer in self.walk():
                for name in filter(layer.has_grad, layer.param_names):
                    weights, gradient = optimizer(
                        (layer.id, name),
                        layer.get_param(name),
                        layer.get_grad(name),
                        lr_scale=scales.get(layer.id, 1.0),
                    )
                    layer.set_param(name, weights)
                    layer.set_grad(name, gradient)
                for shim in layer.shims:
                    shim.finish_update(optimizer)


def rate_scales(model: Model) -> dict[int, float]:
    """Return, by layer id, the `rate_scale` attribute of each layer or of one above it."""
    scaled = [node for node in model.walk() if "rate_scale" in node.attrs]
    return {child.id: node.attrs["rate_scale"] for node in scaled for child in node.walk()}


def _no_forward(model: Model, X: Batch, is_train: bool) -> tuple:
    raise NotImplementedError("The stages are run by `label` and `learn` of spacy_srl.stages.")


def build_stages(
    tree: Model,
    *,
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
    """Build a model from a block for each of its stages.

    encoder: Batch -> (rows, width) vectors of the words.
    mixer: the same, once the tree is known.
    up, down: candidates are at most `down` steps below the predicate or one of `up` ancestors.
    run_ons: how often training joins a sentence to the one before, so that a missed boundary
        does little harm.
    held_out: the share of the training Docs that only the reranker learns from, so that it meets
        the mistakes that the other stages make on new text. At 1 they are frozen. At 0 all
        stages learn from all Docs.
    held_out_steps: after so many updates the reranker stops and the other stages take all Docs,
        unless it is 0.
    """
    return Stages(
        tree=cast(TreeStage, tree),
        sentences=cast(Sentences, sentences),
        encoder=encoder,
        mixer=mixer,
        predicates=cast(PredicateStage, predicates),
        identifier=cast(Identifier, identifier),
        labeler=cast(Labeler, labeler),
        reranker=cast(Reranker, reranker),
        up=up,
        down=down,
        run_ons=run_ons,
        held_out=HeldOut(held_out, held_out_steps),
    )
