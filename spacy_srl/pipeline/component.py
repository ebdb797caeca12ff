"""The components that start from the words: `srl` and `srl_predicates`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from spacy.vocab import Vocab
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.documents import read_gold, read_marks, write_frames
from ..frames.records import KINDS, Records
from ..pretrained.catalogue import DEFAULT_SIZE
from ..stages.learning import embed_paths
from ..stages.prediction import Options, label
from .base import StagePipe


class FrameFinder(StagePipe):
    """A component that finds predicates, or takes the marked ones.

    size: which of the catalogue's models to take, if `model` only overrides its settings.
    kinds: which detected predicates to report.
    predicates: "detect", or "given" for those that `mark_predicates` has named.
    threshold: frames and arguments with a lower score are left out.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model | Mapping[str, Any],
        name: str = "srl",
        *,
        kinds: Sequence[str] = KINDS,
        predicates: str = "detect",
        threshold: float = 0.0,
        size: str = DEFAULT_SIZE,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer=scorer, size=size)
        if unknown := sorted(set(kinds).difference(KINDS)):
            raise ValueError(f"Unknown predicate kinds {unknown}. Choose from {list(KINDS)}.")
        if predicates not in ("detect", "given"):
            raise ValueError(f"`predicates` is {predicates!r}. Choose 'detect' or 'given'.")
        self.kinds, self.predicates = list(kinds), predicates
        self.threshold = checked_threshold(threshold)

    def label(self, docs: Sequence[Doc], options: Options) -> Batch:
        """The Docs' sentences, trees and frames, as arrays."""
        batch = self.read(docs)
        if not len(batch):
            return batch
        if not options.detect:
            read_marks(batch)
        return label(self.model, batch, options)

    def predict(self, docs: Iterable[Doc]) -> list[Records]:
        docs = list(docs)
        options = Options(self.predicates == "detect", self.kinds, self.threshold)
        return write_frames(self.label(docs, options)) if docs else []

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


class PathEmbedder(StagePipe):
    """A component with a labeler."""

    def path_embeddings(self, docs: Iterable[Doc]) -> tuple[np.ndarray, list[str]]:
        """For the arguments that the Docs have: (arguments, width) path vectors, and the roles."""
        parts = []
        for group in minibatch(docs, 100):
            gold = read_gold([Example(doc, doc) for doc in group], self.inventory)
            if len(gold.arguments):
                parts.append(embed_paths(self.model, self.read(group), gold))
        vectors = [found for found, _ in parts if len(found)]
        if not vectors:
            raise ValueError("The Docs have no arguments whose paths could be embedded.")
        return np.concatenate(vectors), [role for _, roles in parts for role in roles]


class SemanticRoleLabeler(FrameFinder, PathEmbedder):
    """All stages in one. Writes `doc._.srl_frames`, and changes nothing else on the Doc."""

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
