"""What the components share: streaming, training and storing a model of stages."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc, Span
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from thinc.api import Model, Optimizer, set_dropout_rate

from ..batch.batch import Batch
from ..batch.collect import collect
from ..batch.documents import read_batch
from ..batch.gold import read_gold
from ..frames.records import PARTICLE_ROLES, get_propositions
from ..kernels.threads import one_thread
from ..layers.classes import add_class
from ..layers.corpus_features import needs_corpus
from ..layers.embed import set_word_vectors
from ..pretrained.catalogue import DEFAULT_SIZE
from ..stages import learning
from ..stages.base import Losses
from ..stages.prediction import CHUNK_WORDS
from ..stages.stages import Stages
from ..vocabulary.inventory import Inventory
from .serializing import remember_msgpack_hooks
from .trained import Origin, TrainedModel

# Docs are gathered up to this many chunks, so that sentences of like length can be sorted together.
_CHUNKS_AT_ONCE = {"cpu": 24, "gpu": 3}

WordVectors = Callable[[Sequence[str]], np.ndarray]


class StagePipe(TrainablePipe):
    """The base of the components that write `doc._.srl_frames`. A subclass adds `predict`."""

    model: Stages

    def __init__(
        self,
        nlp: Language,
        model: Model | Mapping[str, Any],
        name: str,
        *,
        scorer: Callable | None,
        size: str = DEFAULT_SIZE,
    ) -> None:
        self.nlp, self.vocab, self.name, self.scorer = nlp, nlp.vocab, name, scorer
        self.cfg: dict[str, Any] = {}
        self.trained = TrainedModel(model, lang=nlp.vocab.lang, size=size)
        self.model = self.trained.stages
        self._has_gradient = False
        remember_msgpack_hooks()

    @property
    def inventory(self) -> Inventory:
        """What the trained model knows besides its weights."""
        return self.trained.inventory

    @property
    def labels(self) -> tuple[str, ...]:
        """The roles that the model can give."""
        return tuple(name for name in self.trained.roles if name not in PARTICLE_ROLES)

    @property
    def label_data(self) -> None:
        return None

    def add_label(self, label: str) -> int:
        """Add a role to a trained model, for further training to teach. Returns 1 if it is new."""
        if not isinstance(label, str) or not label.strip():
            raise ValueError(f"A role is a name such as 'ARG0', not {label!r}.")
        if label in self.inventory.labels["role"].index:
            return 0
        self.inventory.add_role(label)
        for stage in self.model.labeler, self.model.reranker:
            if stage is not None:
                add_class(stage)
        self.trained.origin = Origin.USER
        return 1

    def read(self, docs: Sequence[Doc]) -> Batch:
        """Return the Docs as the stages' input."""
        if any(isinstance(doc, Span) for doc in docs):
            raise TypeError(f"{self.name!r} labels a whole Doc, not a Span. Use span.as_doc().")
        lang = self.inventory.lang
        if other := lang and {doc.lang_ for doc in docs} - {lang, ""}:
            raise ValueError(
                f"The weights of {self.name!r} are for the language {lang!r}, and this pipeline's "
                f"is {min(other)!r}. Use spacy.blank({lang!r}), or train a model for your "
                "language (docs/own-data.md)."
            )
        return read_batch(docs, self.inventory, syntax=self.model.reads_syntax, nlp=self.nlp)

    def read_gold(self, examples: Sequence[Example], inventory: Inventory) -> Batch:
        """Return the examples' annotation on the words that a model with this inventory reads."""
        docs, nlp = [eg.predicted for eg in examples], None if self.model.reads_syntax else self.nlp
        return read_gold(examples, inventory, read_batch(docs, inventory, syntax=False, nlp=nlp))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        remember_msgpack_hooks()  # a spawned worker has not run the constructor
        device = self.model.ops.device_type
        for docs in _groups(stream, batch_size, CHUNK_WORDS[device] * _CHUNKS_AT_ONCE[device]):
            try:
                self.set_annotations(docs, self.predict(docs))
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from the examples. Those that were never annotated for SRL teach nothing."""
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not examples or not len(batch := self.read([eg.predicted for eg in examples])):
            return losses
        set_dropout_rate(self.model, drop)
        if parts := self.learn(batch, read_gold(examples, self.inventory, batch)):
            losses[self.name] += float(sum(parts.values()))
            self.trained.origin, self._has_gradient = Origin.USER, True
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        """Add the gradients for a batch to the model, and return its losses."""
        with one_thread:
            return learning.learn(self.model, batch, gold)

    def finish_update(self, sgd: Optimizer) -> None:
        """Change the weights, unless nothing was learned: momentum and decay would move them."""
        if self._has_gradient:
            self.model.finish_update(sgd)
        self._has_gradient = False

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        keep_weights: bool | None = None,
        local_weights: str | None = None,
        rolesets: str | None = None,
        descriptions: str | None = None,
        open_senses: bool = False,
        max_words: int = 50000,
        word_vectors: WordVectors | None = None,
    ) -> None:
        """Make the component ready to train on the examples. An error leaves it as it was.

        keep_weights: go on from the present weights, and add the examples' new roles. False asks
            for a new model with random weights, once. By default, weights that were trained or
            loaded are kept, and the untouched bundled ones only if no example has frames.
        local_weights: the folder of a trained component that has this model but for the reranker.
            Only the reranker then starts anew.

        The other options are for a new model: see `start`.
        """
        if local_weights is not None:
            self.model = self.trained.from_disk(Path(local_weights), with_reranker=False)
            if self.model.reranker is not None:
                self.model.reranker.reset()
            return
        first, examples = tee(get_examples())
        sample = list(islice(filter(_has_arguments, first), 10))
        del first  # it would hold on to every example that the other has passed
        if self._keeps_weights(keep_weights, is_annotated=bool(sample)):
            frames = (p for eg in examples for p in get_propositions(eg.reference))
            for role in sorted({arg.role for frame in frames for arg in frame.args}):
                self.add_label(role)
            return
        if not sample:
            raise ValueError(
                f"No training example for {self.name!r} has a frame with arguments. Read the "
                "corpus with spacy_srl.Corpus.v1; `spacy srl convert` writes its files."
            )
        self.start(
            (self.read_gold(group, Inventory()) for group in minibatch(examples, 500)),
            sample,
            rolesets=rolesets,
            descriptions=descriptions,
            open_senses=open_senses,
            max_words=max_words,
            word_vectors=word_vectors,
        )
        if nlp is not None:  # the pipeline will be saved with this config, and must not ask again
            nlp.config["initialize"]["components"].get(self.name, {}).pop("keep_weights", None)

    def _keeps_weights(self, asked: bool | None, *, is_annotated: bool) -> bool:
        if not self.trained.has_weights:
            return False
        if asked or not is_annotated:  # as when the pipeline is initialized for another component
            return True
        if asked is None and self.trained.origin in (Origin.NOWHERE, Origin.CATALOGUE):
            warnings.warn(
                f"{self.name!r} starts from random weights, not from the bundled ones. To go on "
                f"from those, set `keep_weights = true` under [initialize.components.{self.name}] "
                "or call `nlp.update` without `nlp.initialize`. `keep_weights = false` asks for a "
                "new model without this warning.",
                stacklevel=3,
            )
        return asked is None and self.trained.origin is Origin.USER

    def start(
        self,
        golds: Iterable[Batch],
        sample: Sequence[Example],
        *,
        rolesets: str | None = None,
        descriptions: str | None = None,
        open_senses: bool = False,
        max_words: int = 50000,
        word_vectors: WordVectors | None = None,
    ) -> None:
        """Start a new model, with the labels of the gold batches and the shapes of the sample.

        rolesets: the `rolesets.json` of `spacy srl prepare`, for words that training never shows.
        descriptions: the vectors of `spacy srl prepare-large`, for layers that read them.
        open_senses: senses are classes of verbs, as in AnCora, so any lemma can have any.
        max_words: the most words that get a vector of their own.
        word_vectors: words -> (words, any width) vectors, to start the vocabulary's from.
        """
        corpus = list(golds) if needs_corpus(self.model) else []
        inventory = collect(
            ((gold, self.model.targets(gold, gold)) for gold in corpus or golds),
            lang=self.vocab.lang,
            rolesets=srsly.read_json(rolesets) if rolesets else {},
            descriptions=srsly.read_msgpack(descriptions) if descriptions else None,
            open_senses=open_senses,
            max_words=max_words,
        )
        with self.trained.starting_anew(inventory):
            if corpus:
                learning.show_corpus(self.model, [replace(g, inventory=inventory) for g in corpus])
            batch = self.read([eg.predicted for eg in sample])
            learning.initialize(self.model, batch, read_gold(sample, inventory, batch))
            self.trained.take_bundled_splitter()
            if word_vectors is not None:
                set_word_vectors(self.model, word_vectors(inventory.vocabulary.names[1:].tolist()))

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return self.trained.to_bytes()

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "StagePipe":
        self.model = self.trained.from_bytes(data)
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        self.trained.to_disk(Path(path))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "StagePipe":
        self.model = self.trained.from_disk(Path(path))
        return self


def _has_arguments(example: Example) -> bool:
    return any(proposition.args for proposition in get_propositions(example.reference))


def _groups(docs: Iterable[Doc], max_docs: int, max_words: int) -> Iterator[list[Doc]]:
    group: list[Doc] = []
    words = 0
    for doc in docs:
        group.append(doc)
        words += len(doc)
        if len(group) >= max_docs or words >= max_words:
            yield group
            group, words = [], 0
    if group:
        yield group
