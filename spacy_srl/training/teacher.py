"""The job of `teach`: labelling text, or the part of it that a student has most to learn from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import minibatch_by_words
from spacy.vocab import Vocab

from ..batch.batch import Batch
from ..corpora.job import Job, LoadedPipeline
from ..corpora.options import PipelineOptions
from ..stages.prediction import Options
from .silver import FORMAT_VERSION, SUFFIX, shard_bytes

# A roleset that occurs once in a shard is worth as much as this much doubt about arguments.
_RARE = 0.5
# A sentence costs the teacher its words and so many more.
_OVERHEAD = 5

SHARD_SIZE = 1_000_000  # characters

_student = LoadedPipeline()


@dataclass(frozen=True)
class Teacher(Job):
    """Labels a shard's texts. Its content is an .npz file, or empty if it has no words.

    student: the pipeline that chooses the sentences, or None for all of them.
    share: how many of the words it chooses.
    """

    student: PipelineOptions | None = None
    share: float = 1.0
    suffix = SUFFIX

    def identity(self) -> dict[str, Any]:
        """Return the teacher's identity, and the student's."""
        chosen = {"student": self.student.identity(), "share": self.share} if self.student else {}
        return super().identity() | chosen | {"format": FORMAT_VERSION}

    def label(self, nlp: Language, docs: list[Doc]) -> bytes:
        """Return the shard of these Docs."""
        if self.student and (tried := _label(_student.pipeline(self.student), docs)):
            docs = sentence_docs(tried.sentences(hardest_sentences(tried, self.share)), nlp.vocab)
        batch = _label(nlp, docs)
        return shard_bytes(batch) if batch else b""


def _label(nlp: Language, docs: list[Doc]) -> Batch | None:
    if not nlp.has_pipe("srl"):
        raise ValueError(f"The pipeline needs a component named srl. It has {nlp.pipe_names}.")
    component: Any = nlp.get_pipe("srl")
    groups = minibatch_by_words(nlp.pipe(docs, disable=["srl"]), 100_000)
    batches = [component.label(group, Options(alternatives=True)) for group in groups]
    labelled = [batch for batch in batches if len(batch)]
    for batch in labelled:  # only some have it
        batch.columns.pop("foreign", None)
    return Batch.concatenate(labelled) if labelled else None


def sentence_docs(batch: Batch, vocab: Vocab) -> list[Doc]:
    """Return a Doc of each sentence's words."""
    words = [batch.strings[key] for key in batch.columns["ORTH"].tolist()]
    return [
        Doc(vocab, words[start : start + size], sent_starts=[i == 0 for i in range(size)])
        for start, size in zip(batch.starts.tolist(), batch.lengths.tolist())
    ]


def hardest_sentences(batch: Batch, share: float) -> np.ndarray:
    """Return the numbers of the sentences with the most doubt and rare rolesets for their length.

    batch: a student's alternatives.
    share: how many of the batch's words those sentences have, about.
    """
    predicates, args = batch.predicates, batch.arguments
    _, roleset, counts = np.unique(
        predicates.roleset.astype(str), return_inverse=True, return_counts=True
    )
    doubt = np.bincount(args.predicate, args.score * (1 - args.score), len(predicates))
    worth = doubt + (1 - predicates.score) + _RARE / counts[roleset]
    worth = np.bincount(batch.sentence[predicates.token], worth, len(batch.lengths))
    order = (-worth / (batch.lengths + _OVERHEAD)).argsort(kind="stable")
    count = batch.lengths[order].cumsum().searchsorted(share * len(batch)) + 1
    return np.sort(order[:count])
