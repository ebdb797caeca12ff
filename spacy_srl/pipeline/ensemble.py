"""Several trained pipelines as one component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import spacy
import srsly
from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import get_lang_class, minibatch
from thinc.api import Config

from ..batch.batch import Arguments, Batch, Predicates
from ..batch.documents import read_frames, write_frames
from ..decoding.assignment import best_assignment
from ..frames.records import KINDS, Records, get_propositions, set_records
from ..kernels.arrays import best_in_group, lookup
from ..stages.arguments import on_subtrees
from .loading import srl_components


def _members_option(name: str, default: Any) -> Any:
    """An option that is read from the members' components, and set on them."""

    def having(ensemble: "Ensemble") -> list[Any]:
        return [c for m in ensemble.members for c in srl_components(m) if hasattr(c, name)]

    def write(ensemble: "Ensemble", value: Any) -> None:
        for component in having(ensemble):
            setattr(component, name, value)

    return property(lambda self: next((getattr(c, name) for c in having(self)), default), write)


class Ensemble(Pipe):
    """Averages its members' scores for each (predicate, head, role); a missing one counts as 0.

    A predicate needs half of the members, and takes the roleset that most give it. Spans are
    subtrees of the Doc's parse.

    min_score: the least average that makes an argument.
    """

    kinds = _members_option("kinds", KINDS)
    predicates = _members_option("predicates", "given")

    def __init__(self, name: str, min_score: float, scorer: Callable | None) -> None:
        self.name, self.min_score, self.scorer = name, min_score, scorer
        self.members: list[Language] = []
        self.threshold = 0.0

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        pipelines: Sequence[str] = (),
    ) -> None:
        """pipelines: the names or folders of the members, which are copied."""
        self.members = [spacy.load(pipeline) for pipeline in pipelines]
        if len({labeler.labels for labeler in self._labelers()}) > 1:
            raise ValueError("The members know different roles. Train them on one corpus.")

    def _labelers(self) -> list[Any]:
        found = []
        for member in self.members:
            components: list[Any] = srl_components(member)
            labelers = [c for c in components if c.model.labeler is not None]
            if not labelers or not labelers[0].model.reads_syntax:
                raise ValueError("Each member needs a labeler that works on the Doc's parse.")
            found.append(labelers[0])
        if not found:
            raise ValueError(
                f"{self.name!r} has no members. List their folders as `pipelines` under "
                f"[initialize.components.{self.name}], and run `spacy assemble`."
            )
        return found

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, batch_size):
            for doc, records in zip(docs, self.predict(docs)):
                set_records(doc, records)
            yield from docs

    def predict(self, docs: Sequence[Doc]) -> list[Records]:
        labeler = self._labelers()[0]
        batch = labeler.read(docs)
        votes = []
        for member in self.members:
            labelled = member.pipe(doc.copy() for doc in docs)
            read_frames(batch, list(map(get_propositions, labelled)))
            votes.append((batch.predicates, batch.arguments))
        batch.predicates = _elect(Predicates.concatenate([found for found, _ in votes]), len(votes))
        for predicates, arguments in votes:
            tokens = predicates.token[arguments.predicate]
            arguments.predicate = lookup(batch.predicates.token, tokens)
        arguments = Arguments.concatenate([found for _, found in votes])
        unique = labeler.model.labeler.unique_roles(batch.inventory)
        batch.arguments = self._average(batch, arguments[arguments.predicate >= 0], unique)
        return write_frames(batch)

    def _average(self, batch: Batch, votes: Arguments, unique: np.ndarray) -> Arguments:
        labels = batch.inventory.labels["role"]
        keys = votes.predicate * len(batch) + votes.head
        _, first, pair = np.unique(keys, return_index=True, return_inverse=True)
        scores = np.zeros((len(first), len(labels)))
        np.add.at(scores, (pair, labels.numbers(votes.role)), votes.score / len(self.members))
        scores[:, 0] = max(self.min_score, self.threshold)
        found = votes[first]
        roles = best_assignment(scores, found.predicate, unique)
        found.role, found.score = labels.names[roles], scores[np.arange(len(roles)), roles]
        return on_subtrees(batch, found[roles > 0])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps([(m.config.to_str(), m.to_bytes()) for m in self.members])

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "Ensemble":
        self.members = []
        for text, stored in srsly.msgpack_loads(data):
            config = Config().from_str(text)
            member = get_lang_class(config["nlp"]["lang"]).from_config(config)
            self.members.append(member.from_bytes(stored))
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "Ensemble":
        return self.from_bytes(Path(path).read_bytes())


def _elect(votes: Predicates, members: int) -> Predicates:
    _, predicate, found = np.unique(votes.token, return_inverse=True, return_counts=True)
    choice = np.unique(votes.roleset, return_inverse=True)[1] * len(found) + predicate
    _, ballot, support = np.unique(choice, return_inverse=True, return_counts=True)
    elected = votes[best_in_group(predicate, support[ballot])]
    elected.score = np.bincount(predicate, votes.score) / members
    return elected[2 * found >= members]
