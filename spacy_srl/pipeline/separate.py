"""The four stages as components of their own, which hand over on the Doc."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model

from ..batch.batch import Batch
from ..batch.documents import read_frames, write_frames
from ..frames.records import Proposition, Records, get_propositions, marked_predicates, set_records
from ..stages.base import Losses
from ..stages.learning import learn
from ..stages.prediction import Options, label
from ..vocabulary.inventory import Labels
from .base import StagePipe
from .component import FrameFinder, PathEmbedder, checked_threshold
from .handover import STAGES, Entry, HandOver, entries, hand_over, labeler_roles


def _check_model(component: StagePipe, stage: str) -> None:
    model = component.model
    if list(filter(model.has_ref, (*STAGES, "reranker"))) != [stage]:
        raise ValueError(
            f"The model of {component.name!r} must have a `{stage}` block and no other stage. "
            "For several stages in one component, use `srl`."
        )
    if not model.reads_syntax:
        raise ValueError(
            f"{component.name!r} works on the Doc's parse: set its `tree` to spacy_srl.DocTree.v1."
        )


class PredicateFinder(FrameFinder):
    """Writes frames that have no arguments yet."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _check_model(self, "predicates")

    @property
    def labels(self) -> tuple[str, ...]:
        return ()

    def set_annotations(self, docs: Iterable[Doc], frames: Any) -> None:
        super().set_annotations(docs := list(docs), frames)
        for doc in docs:
            hand_over(doc, "predicates", {})


class ArgumentPipe(StagePipe):
    """Replaces the arguments of the Doc's frames, or of its marked predicates if it has none.

    given: no component finds the predicates, so Docs without any are no error.
    """

    stage: str
    sends = False

    def __init__(
        self, nlp: Language, model: Model, name: str, *, given: bool, scorer: Callable | None
    ) -> None:
        super().__init__(nlp, model, name, scorer=scorer)
        _check_model(self, self.stage)
        self.given = given

    def source(self, docs: Sequence[Doc], is_train: bool) -> str | None:
        """The stage whose candidates this one takes, or None for all candidates."""
        return None

    def options(self) -> Options:
        return Options(detect=False)

    def _require(self, docs: Sequence[Doc], stage: str) -> str:
        if not all(stage in entries(doc) for doc in docs if len(doc)):
            raise ValueError(
                f"{self.name!r} needs the results of srl_{stage}, and the Doc has none. Put "
                f"srl_{stage} before it"
                + (", with `hand_over = true`" if stage == "labeler" else "")
                + ". In training, list it under `annotating_components`."
            )
        return stage

    def predict(self, docs: Iterable[Doc]) -> list[tuple[Records, Entry | None]]:
        docs = list(docs)
        if not docs:
            return []
        batch = self.read(docs)
        if not len(batch):
            return [({}, {} if self.sends else None) for _ in docs]
        handover = HandOver(self.model.ops, docs, self.source(docs, False), self.sends)
        predicates = list(map(_predicates, docs))
        if not (self.given or any(predicates) or any(map(entries, docs))):
            raise ValueError(
                f"{self.name!r} needs predicates, and the Doc has none. Put srl_predicates before "
                "it, or call spacy_srl.mark_predicates and set `given = true`."
            )
        read_frames(batch, predicates)
        frames = write_frames(label(self.model, batch, self.options(), handover))
        return list(zip(frames, handover.by_doc()))

    def set_annotations(self, docs: Iterable[Doc], frames: Any) -> None:
        for doc, (records, entry) in zip(docs, frames):
            set_records(doc, records)
            hand_over(doc, self.stage, entry)

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        handover = HandOver(self.model.ops, batch.docs, self.source(batch.docs, True), False)
        return learn(self.model, batch, gold, handover)


def _predicates(doc: Doc) -> list[Proposition]:
    framed = [proposition._replace(args=()) for proposition in get_propositions(doc)]
    if framed or "predicates" in entries(doc):
        return framed
    return [Proposition(i, "", (), (0, 0)) for i in marked_predicates(doc)]


class ArgumentIdentifier(ArgumentPipe):
    """Gives arguments the role "ARG", and hands on the less likely candidates too."""

    stage = "identifier"
    sends = True

    @property
    def labels(self) -> tuple[str, ...]:
        return ()


class RolePipe(ArgumentPipe):
    """A component that gives roles. It leaves out arguments with a score under `threshold`."""

    def __init__(self, *args: Any, threshold: float, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.threshold = checked_threshold(threshold)

    def options(self) -> Options:
        return Options(detect=False, threshold=self.threshold)


class ArgumentLabeler(RolePipe, PathEmbedder):
    """Labels the identifier's candidates if there are any, and otherwise all.

    hand_over: leave on the Doc what a reranker needs.
    """

    stage = "labeler"

    def __init__(self, *args: Any, hand_over: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sends = hand_over

    def source(self, docs: Sequence[Doc], is_train: bool) -> str | None:
        labeler, attrs = self.model.labeler, self.model.attrs
        assert labeler is not None
        is_identified = any("identifier" in entries(doc) for doc in docs)
        if is_train:
            # A labeler that has met only likely candidates cannot judge the others.
            attrs["needs_identifier"] = is_identified
        elif not labeler.rejects or attrs["needs_identifier"]:
            is_identified = True
        return self._require(docs, "identifier") if is_identified else None


class FrameReranker(RolePipe):
    """Chooses among the labeler's likeliest frames."""

    stage = "reranker"

    def read(self, docs: Sequence[Doc]) -> Batch:
        """Until it has learned, it takes on the labeler's roles, whichever its corpus has."""
        labels = self.inventory.labels
        assert self.model.reranker is not None
        if self.model.reranker.is_new and (roles := labeler_roles(docs)):
            labels["role"] = Labels(roles)
        return super().read(docs)

    def source(self, docs: Sequence[Doc], is_train: bool) -> str | None:
        return self._require(docs, "labeler")
