"""Labelling one shard, in whichever process or on whichever machine it arrives."""

import gc
import io
import warnings
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from spacy.attrs import LANG
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..export.graph import GraphWriter
from ..export.writers import Writer
from ..formats.json_records import from_json
from ..formats.json_trees import tree_language
from ..formats.tokenizing import tokenize
from ..frames.coverage import corpus_kinds, set_covered_kinds
from ..frames.text import FIELDS, MODEL
from ..pipeline.component import ForeignTextWarning
from ..pipeline.loading import srl_components
from .options import PipelineOptions
from .texts import Text

# A vocabulary keeps each word that it has seen. A fresh pipeline now and then keeps memory flat.
_MAX_NEW_STRINGS = 200_000


class ShardResult(NamedTuple):
    """A shard's output, and counts that the run adds up, such as that of "words".

    problems: What is wrong with each record that was left out.
    """

    content: bytes
    counts: Counter[str]
    problems: Sequence[str] = ()


@dataclass(frozen=True)
class Job(ABC):
    """A function from a shard's texts to its result. It is small, and travels with each shard."""

    options: PipelineOptions

    def __call__(self, texts: list[Text]) -> ShardResult:
        """Tokenize and label the texts with this process's pipeline, loaded on first use."""
        with _loaded.lock:
            nlp = _loaded.pipeline(self.options)
            docs = [_make_doc(nlp, text) for text in texts]
            before = _passed_over(nlp)
            with warnings.catch_warnings():  # the run reports how many there were
                warnings.simplefilter("ignore", ForeignTextWarning)
                content = self.label(nlp, docs)
            foreign = _passed_over(nlp) - before
        return ShardResult(content, Counter(words=_count_words(texts), foreign=foreign))

    @abstractmethod
    def label(self, nlp: Language, docs: list[Doc]) -> bytes:
        """Label a shard's Docs, which are only tokenized so far, and return its content."""

    @property
    @abstractmethod
    def suffix(self) -> str:
        """The suffix of a shard's file."""

    def as_file(self, content: bytes) -> bytes:
        """Return one shard's content as a file of its own."""
        return content

    def identity(self) -> dict[str, Any]:
        """Return, as JSON data, all that a shard's file depends on besides its texts."""
        return self.options.identity()


@dataclass(frozen=True)
class LabelJob(Job):
    """The job of the commands that write frames: a shard's content is one of a writer's bodies."""

    writer: Writer | GraphWriter

    def __call__(self, texts: list[Text]) -> ShardResult:
        """Label the texts or, if they come with their frames, read those."""
        if texts[0].record is None:
            return super().__call__(texts)
        vocab_of = cache(lambda lang: Vocab({LANG: lambda _: lang}))
        docs, problems = [], []
        for text in texts:
            assert text.record is not None
            place, record = text.record
            try:
                docs.append(_named(from_json(record, vocab_of(tree_language(record))), text))
            except ValueError as error:
                problems.append(f"{place}: {error}")
        return ShardResult(self.writer.body(docs), Counter(words=_count_words(texts)), problems)

    def label(self, nlp: Language, docs: list[Doc]) -> bytes:
        """Label the Docs, and return what they add to a file."""
        return self.writer.body(label_docs(nlp, docs))

    @property
    def suffix(self) -> str:
        """The suffix of the writer's format."""
        return self.writer.suffix

    def as_file(self, content: bytes) -> bytes:
        """Return the body with the format's header and footer."""
        file = io.BytesIO()
        self.writer.write([content], file)
        return file.getvalue()

    def identity(self) -> dict[str, Any]:
        """Return the pipeline's identity and the writer's."""
        return super().identity() | self.writer.identity()


def label_docs(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Run the pipeline, and record on each Doc its name and the kinds of predicate it covers.

    Those are the kinds that the pipeline detects or, for given predicates, that the Doc covered.
    With a threshold any frame may be missing, so there are none.
    """
    components: list[Any] = srl_components(nlp)
    detectors = [c for c in components if getattr(c, "predicates", None) == "detect"]
    kinds = detectors[-1].kinds if detectors else None
    if any(getattr(component, "threshold", 0) for component in components):
        kinds = ()
    for doc in nlp.pipe(docs):
        set_covered_kinds(doc, corpus_kinds(doc) if kinds is None else kinds)
        if MODEL in nlp.meta:
            doc.user_data[MODEL] = nlp.meta[MODEL]
        yield doc


def _passed_over(nlp: Language) -> int:
    return sum(getattr(component, "passed_over", 0) for component in srl_components(nlp))


def _make_doc(nlp: Language, text: Text) -> Doc:
    doc = tokenize(nlp, text.text) if text.words is None else Doc(nlp.vocab, text.words)
    if text.is_sentence:
        starts: Any = np.where(np.arange(len(doc)), -1, 1)
        doc.from_array(["SENT_START"], starts.astype(np.uint64))
    if text.offset:
        doc.user_data["offset"] = text.offset
    return _named(doc, text)


def _count_words(texts: list[Text]) -> int:
    return sum(len(text.text.split()) for text in texts)


def _named(doc: Doc, text: Text) -> Doc:
    if text.id is not None:
        doc.user_data["id"] = text.id
    if text.fields:
        doc.user_data[FIELDS] = text.fields
    return doc


class LoadedPipeline:
    """A pipeline that this process keeps between shards. Threads take turns with it."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.options: PipelineOptions | None = None
        self.nlp: Language | None = None
        self.max_strings = 0

    def pipeline(self, options: PipelineOptions) -> Language:
        """Return the pipeline with these options."""
        if self.nlp and (options != self.options or len(self.nlp.vocab.strings) > self.max_strings):
            self.nlp = None
            gc.collect()
        if self.nlp is None:
            self.nlp, self.options = options.load(), options
            self.max_strings = len(self.nlp.vocab.strings) + _MAX_NEW_STRINGS
        return self.nlp


_loaded = LoadedPipeline()
