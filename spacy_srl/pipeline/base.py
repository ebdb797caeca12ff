"""What the components share: training, streaming and storing a model of stages."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy as np
import srsly
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from ..batch.batch import Batch
from ..batch.collect import collect
from ..batch.documents import read_docs, read_gold
from ..frames.records import PARTICLE_ROLES, get_propositions, set_records
from ..layers.embed import set_word_vectors
from ..layers.study import studies
from ..stages.base import Losses
from ..stages.sequence import CHUNK_WORDS, Stages
from ..vocabulary.inventory import Inventory
from . import weights
from .factories import BUNDLED

# Docs are gathered up to this many chunks, so that sentences of like length can be sorted together.
_CHUNKS_AT_ONCE = {"cpu": 12, "gpu": 3}


class StagePipe(TrainablePipe):
    """Writes `doc._.srl_frames`. A subclass says how, in `predict`."""

    model: Stages

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None) -> None:
        if not isinstance(model, Stages):
            raise ValueError(f"The model of {name!r} must be built by spacy_srl.Stages.v1.")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.cfg: dict[str, Any] = {}
        self._inventory: Inventory | None = None

    @property
    def inventory(self) -> Inventory:
        """What the trained model knows. The first use loads the bundled weights, if they apply."""
        if self._inventory is None:
            if not self.model.is_bundled:
                raise ValueError(
                    f"The component {self.name!r} has no weights. Train it with `spacy train` or "
                    "`nlp.initialize`, or load a trained pipeline."
                )
            self.from_disk(BUNDLED)
        assert self._inventory is not None
        return self._inventory

    @property
    def labels(self) -> tuple[str, ...]:
        """The roles that the model can give."""
        if self._inventory is None:  # spaCy asks before it loads a pipeline's own weights
            return tuple(srsly.read_json(BUNDLED / "labels.json") if self.model.is_bundled else ())
        names = self.inventory.labels["role"].names[1:]
        return tuple(name for name in names if name not in PARTICLE_ROLES)

    @property
    def label_data(self) -> None:
        return None

    def read(self, docs: Sequence[Doc]) -> Batch:
        """The Docs as the stages' input."""
        lang = self.inventory.lang
        if docs[0].lang_ not in (lang, "") and lang:
            raise ValueError(
                f"The weights of {self.name!r} are for the language {lang!r}, and this pipeline's "
                f"is {docs[0].lang_!r}. Use spacy.blank({lang!r}), or train a model for your "
                "language (docs/own-data.md)."
            )
        return read_docs(docs, self.inventory, syntax=self.model.reads_syntax)

    def set_annotations(self, docs: Iterable[Doc], frames: Any) -> None:
        for doc, records in zip(docs, frames):
            set_records(doc, records)

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        if multiprocessing.parent_process() is not None:
            # Workers that each start a BLAS thread a core only slow one another down.
            from threadpoolctl import threadpool_limits

            threadpool_limits(1, user_api="blas")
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
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        if not examples or not len(batch := self.read([eg.predicted for eg in examples])):
            return losses
        set_dropout_rate(self.model, drop)
        parts = self.learn(batch, read_gold(examples, self.inventory))
        losses[self.name] += float(sum(parts.values()))
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        return self.model.learn(batch, gold)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        rolesets: str | None = None,
        max_words: int = 50000,
        word_vectors: Callable[[Sequence[str]], np.ndarray] | None = None,
        keep_weights: bool = False,
        local_weights: str | None = None,
    ) -> None:
        """Start from random weights, with the labels of the examples.

        rolesets: the `rolesets.json` of `spacy srl prepare`, for words that training never shows.
        word_vectors: words -> (words, any width) vectors, to start the vocabulary's from.
        keep_weights: go on from the bundled weights instead. They are also kept if no example has
            frames, as when the pipeline is initialized for another component.
        local_weights: the folder of a trained component that has this model but for the reranker.
            Only the reranker then starts anew.
        """
        if local_weights is not None:
            file = Path(local_weights) / weights.FILE_NAME
            self._inventory = weights.load(self.model.without_reranker(), _read(file), str(file))
            if (reranker := self.model.layer("reranker")) is not None:
                reranker.reset()
            return
        first, examples = tee(get_examples())
        sample = list(islice(filter(_has_arguments, first), 10))
        del first  # it would hold on to every example that the other has passed
        if self.model.is_bundled and (keep_weights or not sample):
            self.from_disk(BUNDLED)
            return
        if not sample:
            raise ValueError(
                f"No training example for {self.name!r} has a frame with arguments. Read the "
                "corpus with spacy_srl.Corpus.v1; `spacy srl convert` writes its files."
            )
        golds = (read_gold(group, Inventory()) for group in minibatch(examples, 500))
        self.start(golds, sample, rolesets=rolesets, max_words=max_words, word_vectors=word_vectors)

    def start(
        self,
        golds: Iterable[Batch],
        sample: Sequence[Example],
        *,
        rolesets: str | None = None,
        max_words: int = 50000,
        word_vectors: Callable[[Sequence[str]], np.ndarray] | None = None,
    ) -> None:
        """`initialize`, with the labels of any gold batches."""
        studied = list(golds) if studies(self.model) else []
        self._inventory = inventory = collect(
            ((gold, self.model.targets(gold, gold)) for gold in studied or golds),
            lang=self.vocab.lang,
            rolesets=srsly.read_json(rolesets) if rolesets else {},
            max_words=max_words,
        )
        if studied:
            self.model.study([replace(gold, inventory=inventory) for gold in studied])
        self.model.prepare(self.read([eg.predicted for eg in sample]), read_gold(sample, inventory))
        if word_vectors is not None:
            vectors = word_vectors(inventory.vocabulary.names[1:].tolist())
            for node in self.model.walk():
                if node.name == "word_embed" and node.attrs["vocabulary"]:
                    set_word_vectors(node, vectors)

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        if self._inventory is None and not self.model.is_bundled:
            return b""
        inventory = self.inventory
        return weights.dump(self.model, inventory)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "StagePipe":
        return self._load(data, "these bytes")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / weights.FILE_NAME).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "StagePipe":
        file = Path(path) / weights.FILE_NAME
        return self._load(_read(file), str(file))

    def _load(self, data: bytes, origin: str) -> "StagePipe":
        if data or self.model.is_bundled:  # an untrained component stores nothing
            self._inventory = weights.load(self.model, data, origin)
        return self


def _read(file: Path) -> bytes:
    if not file.is_file():
        raise ValueError(f"The SRL weights {file} are missing. Install or copy them again.")
    return file.read_bytes()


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
