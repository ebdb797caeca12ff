"""The components that start from the words: `srl` and `srl_predicates`."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import dropwhile, repeat
from typing import Any

import numpy as np
from spacy.attrs import SENT_START
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.documents import read_marks, sentence_starts, write_frames
from ..batch.foreign import foreign_docs
from ..frames.records import KINDS, Records, set_records
from ..pretrained.catalogue import DEFAULT_SIZE
from ..stages.learning import embed_paths
from ..stages.prediction import Options, label
from .base import StagePipe

_SENTENCES = {"token.is_sent_start", "token.sent_start", "doc.sents"}
# A Doc's frames, and its SENT_START column if that is to be written.
Annotation = tuple[Records, np.ndarray | None]


class ForeignTextWarning(UserWarning):
    """A Doc in another language was given no frames."""


class FrameFinder(StagePipe):
    """A component that finds predicates, or takes the marked ones.

    size: which of the catalogue's models to take, if `model` only overrides its settings.
    kinds: which detected predicates to report.
    predicates: "detect", or "given" for those that `mark_predicates` has named.
    threshold: frames and arguments with a lower score are left out.
    split_sentences: if false, each Doc is one sentence, whatever starts it has.
    eight_bits: if false, a small model multiplies in float32 on a CPU too, which is slower.

    `passed_over` counts the Docs that got no frames because they are in another language.
    """

    def __init__(
        self,
        nlp: Language,
        model: Model | Mapping[str, Any],
        name: str = "srl",
        *,
        kinds: Sequence[str] = KINDS,
        predicates: str = "detect",
        threshold: float = 0.0,
        split_sentences: bool = True,
        eight_bits: bool = True,
        size: str = DEFAULT_SIZE,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(nlp, model, name, scorer=scorer, size=size)
        if unknown := sorted(set(kinds).difference(KINDS)):
            raise ValueError(f"Unknown predicate kinds {unknown}. Choose from {list(KINDS)}.")
        if predicates not in ("detect", "given"):
            raise ValueError(f"`predicates` is {predicates!r}. Choose 'detect' or 'given'.")
        self.kinds, self.predicates = list(kinds), predicates
        self.threshold, self.split_sentences = checked_threshold(threshold), split_sentences
        self.eight_bits, self.passed_over = eight_bits, 0

    def label(self, docs: Sequence[Doc], options: Options) -> Batch:
        """Return the Docs' sentences, trees and frames as arrays."""
        batch = self.read(docs)
        if not len(batch):
            return batch
        if not options.detect:
            read_marks(batch)
        elif not self.model.reads_syntax and (foreign := foreign_docs(batch)).any():
            batch.columns["foreign"] = foreign[batch.columns["document"]]
            self._pass_over([doc for doc, is_foreign in zip(docs, foreign) if is_foreign])
        return label(self.model, batch, options)

    def _pass_over(self, docs: Sequence[Doc]) -> None:
        if not self.passed_over:
            warnings.warn(
                f"{self.name!r} gives no frames to a Doc that is plainly not in its language "
                f"({self.inventory.lang}), such as {docs[0][:8].text[:60]!r}. To label such text "
                'anyway, mark its predicates and set `predicates = "given"`.',
                ForeignTextWarning,
                stacklevel=2,
            )
        self.passed_over += len(docs)

    def _options(self, kinds: Sequence[str]) -> Options:
        detect = self.predicates == "detect"
        return Options(detect, kinds, self.threshold, self.split_sentences, self.eight_bits)

    def predict(self, docs: Iterable[Doc]) -> list[Annotation]:
        """Return each Doc's records, and the sentence starts to give it."""
        docs = list(docs)
        if not docs:
            return []
        batch = self.label(docs, self._options(self.kinds))
        writes = not self.model.reads_syntax and not self._is_followed_by_splitter()
        return list(zip(write_frames(batch), sentence_starts(batch) if writes else repeat(None)))

    def _is_followed_by_splitter(self) -> bool:
        """Whether a later component says that it sets sentences, as a parser does."""
        later = list(dropwhile(lambda item: item[1] is not self, self.nlp.pipeline))[1:]
        return any(not _SENTENCES.isdisjoint(self.nlp.get_pipe_meta(n).assigns) for n, _ in later)

    def set_annotations(self, docs: Iterable[Doc], annotations: Any) -> None:
        for doc, (records, starts) in zip(docs, annotations):
            set_records(doc, records)
            if starts is not None:
                doc.from_array([SENT_START], starts)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Score all kinds of predicate, whichever the component reports: the gold data has all."""
        examples = list(examples)
        if self.predicates == "detect" and set(self.kinds) != set(KINDS):
            examples = [Example(eg.predicted.copy(), eg.reference) for eg in examples]
            for group in minibatch(examples, 1000):
                docs = [eg.predicted for eg in group]
                batch = self.label(docs, self._options(KINDS))
                self.set_annotations(docs, zip(write_frames(batch), repeat(None)))
        return self.scorer(examples, **kwargs) if self.scorer else {}


class PathEmbedder(StagePipe):
    """A component with a labeler."""

    def path_embeddings(self, docs: Iterable[Doc]) -> tuple[np.ndarray, list[str]]:
        """For the arguments that the Docs have: (arguments, width) path vectors, and the roles."""
        parts = []
        for group in minibatch(docs, 100):
            gold = self.read_gold([Example(doc, doc) for doc in group], self.inventory)
            if len(gold.arguments):
                parts.append(embed_paths(self.model, self.read(group), gold))
        vectors = [found for found, _ in parts if len(found)]
        if not vectors:
            raise ValueError("The Docs have no arguments whose paths could be embedded.")
        return np.concatenate(vectors), [role for _, roles in parts for role in roles]


class SemanticRoleLabeler(FrameFinder, PathEmbedder):
    """All stages in one. It writes `doc._.srl_frames`, and the sentence starts that are unset."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        labeler, identifier = self.model.labeler, self.model.identifier
        if labeler is None and self.model.reranker is not None:
            raise ValueError(f"The reranker of {self.name!r} needs a `labeler` block before it.")
        if labeler is not None and not labeler.rejects and identifier is None:
            raise ValueError("A labeler with `rejects = false` needs an `identifier` block.")


def checked_threshold(threshold: float) -> float:
    if not 0 <= threshold <= 1:
        raise ValueError(f"`threshold` is {threshold}. Scores lie between 0 and 1.")
    return threshold
