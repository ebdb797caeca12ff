"""Files that bring their own tokens: CoNLL columns and .spacy."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from .. import formats
from ..frames.coverage import set_covered_kinds
from ..frames.records import (
    KINDS,
    get_propositions,
    mark_predicates,
    marked_predicates,
    set_propositions,
)
from ..pipeline.loading import srl_components
from .job import Model, label_docs


@dataclass(frozen=True)
class AnnotatedFile:
    """See `formats.read_docs` for the fields."""

    path: Path
    format: str
    syntax: str = "gold"
    treebank: Path | None = None

    def docs(self, vocab: Vocab) -> Iterator[Doc]:
        return formats.read_docs(
            self.path,
            vocab,
            self.format,
            syntax=self.syntax,
            treebank=self.treebank,
            need_words=True,
        )

    def labelled(self, model: Model, predicates: str | None = None) -> Iterator[Doc]:
        """The Docs with the model's frames: on the file's predicates, if it gives any."""
        if predicates is None:
            predicates = "given" if any(map(marked_predicates, self.docs(Vocab()))) else "detect"
        if self.format in formats.COLUMN_FORMATS and model.kinds is None:
            model = model._replace(kinds=KINDS)  # the corpora count auxiliaries
        nlp = model.load(predicates)
        return label_docs(nlp, (_blinded(nlp, doc, predicates) for doc in self.docs(nlp.vocab)))


def _blinded(nlp: Language, doc: Doc, predicates: str) -> Doc:
    """Without the file's answers, apart from the senses if no component predicts them."""
    finds_senses = any(hasattr(component, "predicates") for component in srl_components(nlp))
    set_propositions(
        doc, [] if finds_senses else [p._replace(args=()) for p in get_propositions(doc)]
    )
    if predicates == "detect":
        mark_predicates(doc, [])
        set_covered_kinds(doc, KINDS)
    return doc
