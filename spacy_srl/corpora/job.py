"""Labelling one shard, in whichever process or on whichever machine it arrives."""

import gc
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from threading import Lock
from typing import NamedTuple

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from ..export.writers import Writer
from ..formats.tokenizing import tokenize
from ..frames.coverage import corpus_kinds, set_covered_kinds
from ..frames.records import KINDS
from ..pipeline.loading import load_pipeline, model_folder, srl_components
from .shards import digest_path
from .texts import Text

# A vocabulary keeps each word that it has seen. A fresh pipeline now and then keeps memory flat.
_MAX_NEW_STRINGS = 200_000


class Model(NamedTuple):
    """A pipeline and its options. `digest` is that of the files which a worker must find."""

    name: str | None = None
    kinds: tuple[str, ...] | None = None
    threshold: float | None = None
    gpu_id: int = -1
    digest: str | None = None

    def pinned(self) -> "Model":
        return self._replace(digest=model_digest(self.name))

    def load(self, predicates: str = "detect") -> Language:
        if self.digest and self.digest != model_digest(self.name):
            raise ValueError(
                "The model's files, or the version of spacy_srl, are not those that this run "
                "began with. Every worker needs the same ones."
            )
        if self.gpu_id >= 0:
            spacy.require_gpu(self.gpu_id)
        return load_pipeline(
            self.name, kinds=self.kinds, predicates=predicates, threshold=self.threshold
        )


def model_digest(name: str | None) -> str:
    """Names the weights, counting the bundled ones, which a pipeline without its own would use."""
    folders = dict.fromkeys([model_folder(None), model_folder(name)])
    return "-".join([version("spacy_srl"), *(digest_path(folder)[:16] for folder in folders)])


class Labelled(NamedTuple):
    body: bytes
    words: int


@dataclass(frozen=True)
class Job:
    """A function from a shard to its output. It is small, so it travels with every shard."""

    model: Model
    writer: Writer

    def __call__(self, texts: list[Text]) -> Labelled:
        with _resident.lock:
            nlp = _resident.pipeline(self.model)
            body = self.writer.body(label_docs(nlp, (_doc(nlp, text) for text in texts)))
        return Labelled(body, sum(len(text.text.split()) for text in texts))


def label_docs(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
    """Run the pipeline, and mark the Docs as partial if its options leave predicates out."""
    partial = any(map(_leaves_out, srl_components(nlp)))
    for doc in nlp.pipe(docs):
        set_covered_kinds(doc, () if partial else corpus_kinds(doc))
        yield doc


def _leaves_out(component: object) -> bool:
    if getattr(component, "threshold", 0):
        return True
    detects = getattr(component, "predicates", None) == "detect"
    return detects and set(getattr(component, "kinds", KINDS)) != set(KINDS)


def _doc(nlp: Language, text: Text) -> Doc:
    doc = tokenize(nlp, text.text)
    if text.id is not None:
        doc.user_data["id"] = text.id
    if text.offset:
        doc.user_data["offset"] = text.offset
    return doc


class _Resident:
    """This process's pipeline. A Dask worker's threads take turns with it."""

    def __init__(self) -> None:
        self.lock = Lock()
        self.loaded: tuple[Model, Language] | None = None
        self.limit = 0

    def pipeline(self, model: Model) -> Language:
        if (
            self.loaded
            and self.loaded[0] == model
            and len(self.loaded[1].vocab.strings) < self.limit
        ):
            return self.loaded[1]
        if self.loaded:
            self.loaded = None
            gc.collect()
        nlp = model.load()
        self.loaded, self.limit = (model, nlp), len(nlp.vocab.strings) + _MAX_NEW_STRINGS
        return nlp


_resident = _Resident()
