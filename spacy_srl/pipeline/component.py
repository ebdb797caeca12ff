"""The spaCy component around the stages."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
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

from ..batch import Batch
from ..documents import read_docs, read_gold, read_marks, write_frames
from ..inventory import Inventory, collect
from ..layers.embed import set_word_vectors
from ..records import KINDS, PARTICLE_ROLES, Proposition, get_propositions, set_propositions
from ..stages.sequence import CHUNK_WORDS, Options, Stages
from . import weights
from .factories import BUNDLED

# Docs are gathered up to this many chunks, so that sentences of like length can be sorted together.
_CHUNKS_AT_ONCE = {"cpu": 12, "gpu": 3}


class SemanticRoleLabeler(TrainablePipe):
    """Writes `doc._.srl_frames`, and changes nothing else on the Doc.

    kinds: which detected predicates to report.
    predicates: "detect", or "given" for those that `mark_predicates` has named.
    threshold: frames and arguments with a lower score are left out.
    """

    model: Stages

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "srl",
        *,
        kinds: Sequence[str] = KINDS,
        predicates: str = "detect",
        threshold: float = 0.0,
        scorer: Callable | None = None,
    ) -> None:
        if not isinstance(model, Stages):
            raise ValueError(f"The model of {name!r} must be built by spacy_srl.Stages.v1.")
        if unknown := sorted(set(kinds).difference(KINDS)):
            raise ValueError(f"Unknown predicate kinds {unknown}. Choose from {list(KINDS)}.")
        if predicates not in ("detect", "given"):
            raise ValueError(f"`predicates` is {predicates!r}. Choose 'detect' or 'given'.")
        if not 0 <= threshold <= 1:
            raise ValueError(f"`threshold` is {threshold}. Scores lie between 0 and 1.")
        self.vocab, self.model, self.name, self.scorer = vocab, model, name, scorer
        self.kinds, self.predicates, self.threshold = list(kinds), predicates, threshold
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
        if self._inventory is None and not self.model.is_bundled:
            return ()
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
                f"The weights of {self.name!r} are for the language {lang!r}, and this pipeline's is "
                f"{docs[0].lang_!r}. Use spacy.blank({lang!r}), or train a model for your language "
                "(docs/training.md)."
            )
        return read_docs(docs, self.inventory, syntax=self.model.reads_syntax)

    def label(self, docs: Sequence[Doc], options: Options) -> Batch:
        """The Docs' sentences, trees and frames, as arrays."""
        batch = self.read(docs)
        if not len(batch):
            return batch
        if not options.detect:
            read_marks(batch)
        return self.model.label(batch, options)

    def predict(self, docs: Iterable[Doc]) -> list[list[Proposition]]:
        docs = list(docs)
        options = Options(self.predicates == "detect", self.kinds, self.threshold)
        return write_frames(self.label(docs, options)) if docs else []

    def set_annotations(self, docs: Iterable[Doc], frames: list[list[Proposition]]) -> None:
        for doc, propositions in zip(docs, frames):
            set_propositions(doc, propositions)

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
        validate_examples(examples, "SemanticRoleLabeler.update")
        if not examples or not len(batch := self.read([eg.predicted for eg in examples])):
            return losses
        set_dropout_rate(self.model, drop)
        parts = self.model.learn(batch, read_gold(examples, self.inventory))
        losses[self.name] += float(sum(parts.values()))
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score all kinds of predicate, whichever the component reports: the gold data has all."""
        examples = list(examples)
        if self.predicates == "detect" and set(self.kinds) != set(KINDS):
            examples = [Example(eg.predicted.copy(), eg.reference) for eg in examples]
            for group in minibatch(examples, 1000):
                docs = [eg.predicted for eg in group]
                batch = self.label(docs, Options(threshold=self.threshold))
                self.set_annotations(docs, write_frames(batch))
        return self.scorer(examples, **kwargs) if self.scorer else {}

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        rolesets: str | None = None,
        max_words: int = 50000,
        word_vectors: Callable[[Sequence[str]], np.ndarray] | None = None,
        keep_weights: bool = False,
    ) -> None:
        """Start from random weights, with the labels of the examples.

        rolesets: the `rolesets.json` of `spacy srl prepare`, for words that training never shows.
        word_vectors: words -> (words, any width) vectors, to start the vocabulary's from.
        keep_weights: go on from the bundled weights instead. They are also kept if no example has
            frames, as when the pipeline is initialized for another component.
        """
        sample = list(islice((eg for eg in get_examples() if _has_arguments(eg)), 10))
        if self.model.is_bundled and (keep_weights or not sample):
            self.from_disk(BUNDLED)
            return
        if not sample:
            raise ValueError(
                f"No training example for {self.name!r} has a frame with arguments. Read the "
                "corpus with spacy_srl.Corpus.v1; `spacy srl convert` writes its files."
            )
        golds = (read_gold(group, Inventory()) for group in minibatch(get_examples(), 500))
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
        self._inventory = inventory = collect(
            ((gold, self.model.targets(gold, gold)) for gold in golds),
            lang=self.vocab.lang,
            rolesets=srsly.read_json(rolesets) if rolesets else {},
            max_words=max_words,
        )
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

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "SemanticRoleLabeler":
        return self._load(data, "these bytes")

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(parents=True, exist_ok=True)
        (Path(path) / weights.FILE_NAME).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SemanticRoleLabeler":
        file = Path(path) / weights.FILE_NAME
        if not file.is_file():
            raise ValueError(f"The SRL weights {file} are missing. Install or copy them again.")
        return self._load(file.read_bytes(), str(file))

    def _load(self, data: bytes, origin: str) -> "SemanticRoleLabeler":
        if data or self.model.is_bundled:  # an untrained component stores nothing
            self._inventory = weights.load(self.model, data, origin)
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
