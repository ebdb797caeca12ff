"""Labelling a file that brings its own tokens: CoNLL columns or .spacy."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import formats
from ..frames.records import (
    KINDS,
    get_propositions,
    mark_predicates,
    marked_predicates,
    set_propositions,
)
from ..pipeline.loading import srl_components
from .job import label_docs
from .options import PipelineOptions


@dataclass(frozen=True)
class AnnotatedFile:
    """A corpus file and how to read it. `formats.read_docs` explains the fields."""

    path: Path
    format: str
    syntax: str = "gold"
    treebank: Path | None = None

    def docs(self, vocab: Vocab) -> Iterator[Doc]:
        """Read the Docs with the frames that the file holds."""
        return formats.read_docs(
            self.path,
            vocab,
            self.format,
            syntax=self.syntax,
            treebank=self.treebank,
            need_words=True,
        )

    def labelled(self, options: PipelineOptions, *, predicates: str | None = None) -> Iterator[Doc]:
        """Read the Docs with the model's frames: on the file's predicates, if it gives any."""
        if predicates is None:
            predicates = "given" if any(map(marked_predicates, self.docs(Vocab()))) else "detect"
        if self.format in formats.COLUMN_FORMATS and options.kinds is None:
            options = replace(options, kinds=KINDS)  # the corpora count auxiliaries
        nlp = options.load(predicates=predicates)
        docs = (_without_answers(nlp, doc, predicates) for doc in self.docs(nlp.vocab))
        return label_docs(nlp, docs)


def _without_answers(nlp: Language, doc: Doc, predicates: str) -> Doc:
    """Remove the file's frames, but keep their senses if no component predicts senses."""
    finds_senses = any(hasattr(component, "predicates") for component in srl_components(nlp))
    set_propositions(
        doc, [] if finds_senses else [p._replace(args=()) for p in get_propositions(doc)]
    )
    if predicates == "detect":
        mark_predicates(doc, [])
    return doc
