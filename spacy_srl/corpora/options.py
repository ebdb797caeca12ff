"""Which pipeline labels a corpus, and with which options."""

from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from ..frames.text import MODEL
from ..pipeline.loading import load_pipeline, model_folder
from ..pretrained.catalogue import DEFAULT_SIZE
from .shards import digest_path


@dataclass(frozen=True, kw_only=True)
class PipelineOptions:
    """All that a worker needs in order to load the pipeline.

    model: A pipeline's name or folder, or None for the bundled one.
    gpu_id: The GPU to use, or -1 for the CPU.
    digest: That of the model's files, if the worker must find the same ones.

    Every other field is an argument of `load_pipeline`, and part of a shard folder's identity.
    """

    model: str | None = None
    gpu_id: int = -1
    digest: str | None = None
    kinds: tuple[str, ...] | None = None
    threshold: float | None = None
    split_sentences: bool | None = None
    lang: str | None = None
    size: str | None = None
    encoder: str | None = None

    def pinned(self) -> "PipelineOptions":
        """Return these options with the digest that the model has now, if they had none."""
        return replace(self, digest=self.digest or _model_digest(self.model))

    def identity(self) -> dict[str, Any]:
        """Return, as JSON data, all of the pinned options that the frames depend on."""
        return {"model": self.digest, **self._settings()}

    def load(self, *, predicates: str = "detect") -> Language:
        """Load the pipeline, with its name in `nlp.meta`. It must have the digest, if any."""
        if self.digest and self.digest != _model_digest(self.model):
            raise ValueError(
                "The model's files, or the version of spacy_srl, are not those that this run "
                "began with. Every worker needs the same ones."
            )
        if self.gpu_id >= 0:
            spacy.require_gpu(self.gpu_id)
        nlp = load_pipeline(self.model, predicates=predicates, **self._settings())
        name = f"{nlp.lang}_{self.size or DEFAULT_SIZE}"
        if self.model:
            name = f"{Path(self.model).resolve().name} {nlp.meta['version']}"
        nlp.meta[MODEL] = f"{name} (spacy_srl {version('spacy_srl')})"
        return nlp

    def _settings(self) -> dict[str, Any]:
        return {k: v for k, v in asdict(self).items() if k not in ("model", "gpu_id", "digest")}


def _model_digest(model: str | None) -> str:
    """Hash the model's files and the bundled ones, which a pipeline without SRL would use."""
    folders = dict.fromkeys([model_folder(None), model_folder(model)])
    return "-".join([version("spacy_srl"), *(digest_path(folder)[:16] for folder in folders)])
