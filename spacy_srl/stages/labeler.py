"""Each argument's role and span."""

from collections.abc import Callable, Sequence

import numpy as np
from thinc.api import Model

from ..batch.batch import Arguments, Batch
from ..batch.pairs import Pairs, Rules
from ..kernels.arrays import Array
from ..kernels.functions import IMPOSSIBLE, softmax, to_host
from ..layers.losses import cross_entropy
from ..layers.study import study
from .arguments import decode
from .base import Losses, Stage
from .identifier import pairs_of


class Labeler(Stage):
    """
    scorer: a pair scorer with a class for each role, and class 0 for none.
    edges: a model of span edges. Without one, the labeler learns heads and gives their subtrees.
    repeat_rate: a role is given at most once a frame, unless training repeats it more often.
    min_score: the least probability, of role and span together, that makes an argument.
    rejects: the labeler may give a candidate no role. Otherwise it learns from the gold arguments
        alone, and the identifier's probability decides.
    temperature: divides the scores of roles and edges in prediction, to calibrate them.
    """

    def __init__(
        self,
        scorer: Model,
        edges: Model | None,
        repeat_rate: float,
        min_score: float,
        rejects: bool = True,
        temperature: float = 1.0,
    ) -> None:
        super().__init__("labeler", {"scorer": scorer, "edges": edges})
        self.repeat_rate = repeat_rate
        self.min_score = min_score
        self.rejects = rejects
        self.temperature = temperature
        if not rejects:
            self.attrs["study"] = _study_arguments

    @property
    def learns_spans(self) -> bool:
        return self.layer("edges") is not None

    def prepare(self, batch: Batch, gold: Batch) -> None:
        pairs = pairs_of(batch)
        classes = len(batch.inventory.labels["role"])
        self.layer("scorer").initialize(X=pairs, Y=np.zeros((len(pairs), classes)))
        self.layer("scorer").predict(pairs)
        if self.learns_spans:
            if not (gold.arguments.start >= 0).any():
                raise ValueError(
                    "The labeler has a model of span edges, but the training data has only heads. "
                    "Remove the labeler's `edges` block from the config."
                )
            self.layer("edges").initialize(X=pairs)

    def unique_roles(self, batch: Batch) -> np.ndarray:
        """(roles,) whether a frame has the role at most once."""
        repeats, names = batch.inventory.repeats, batch.inventory.labels["role"].names
        return np.array([False, *(repeats[name] <= self.repeat_rate for name in names[1:])])

    def _scores(self, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
        scores, backprop = self.layer("scorer")(pairs, is_train)
        if not self.rejects:
            scores[:, 0] = IMPOSSIBLE
        return scores, backprop

    def _chances(self, scores: Array) -> np.ndarray:
        return to_host(softmax(scores / self.temperature))

    def annotate(self, batch: Batch) -> None:
        """Set the pairs' probabilities, which a reranker may change before they are decoded."""
        pairs = pairs_of(batch)
        pairs.roles = self._chances(self._scores(pairs, False)[0])
        pairs.rules = Rules(self.unique_roles(batch), self.min_score)
        if not self.rejects:
            pairs.roles *= pairs.identified[:, None]
            pairs.roles[:, 0] = 1 - pairs.identified

    def edge_chances(self, pairs: Pairs) -> np.ndarray:
        """(pairs, 2, reach) probabilities that a span reaches so far left and right."""
        return self._chances(self.layer("edges").predict(pairs)).reshape(len(pairs), 2, -1)

    def decode(self, pairs: Pairs, chances: np.ndarray) -> None:
        """Set the batch's arguments from (pairs, roles) probabilities."""
        rules = pairs.rules or Rules(self.unique_roles(pairs.batch), self.min_score)
        decode(pairs, chances, rules, self.edge_chances if self.learns_spans else None)

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        pairs = pairs_of(batch)
        match = pairs.match(gold.arguments)
        if not self.rejects:
            pairs, match = pairs.select((match >= 0).nonzero()[0]), match[match >= 0]
            if not len(pairs):
                return {}
        scores, backprop = self._scores(pairs, True)
        loss, gradient = cross_entropy(scores, gold_roles(gold, match))
        backprop(gradient)
        losses = {"roles": loss}
        if self.learns_spans and (match >= 0).any():
            chosen = (match >= 0).nonzero()[0]
            losses["edges"] = self._learn_edges(pairs.select(chosen), gold.arguments[match[chosen]])
        return losses

    def _learn_edges(self, pairs: Pairs, gold: Arguments) -> float:
        reach = np.stack([gold.head - gold.start, gold.end - 1 - gold.head], axis=1)
        predicate = pairs.predicate_token
        reach[(gold.start < 0) | ((gold.start <= predicate) & (predicate < gold.end))] = -1
        scores, backprop = self.layer("edges")(pairs, True)
        loss, gradient = cross_entropy(scores, reach.reshape(-1))
        backprop(gradient)
        return loss


def _study_arguments(labeler: Labeler, corpus: Sequence[Pairs]) -> None:
    study(labeler.layer("scorer"), [pairs.annotated() for pairs in corpus])


def gold_roles(gold: Batch, match: np.ndarray) -> np.ndarray:
    """(pairs,) role numbers, from the position of each pair's gold argument or -1."""
    roles = gold.inventory.labels["role"].numbers(gold.arguments.role)
    if not roles.all():
        raise ValueError(
            f"The model has no role {gold.arguments.role[roles.argmin()]!r}. Rename it in the "
            "training data to one of the component's `labels`, or train a new model."
        )
    return np.append(roles, 0)[match]


def build_labeler(
    scorer: Model,
    edges: Model | None = None,
    repeat_rate: float = 0.002,
    min_score: float = 0.3,
    rejects: bool = True,
    temperature: float = 1.0,
) -> Model:
    return Labeler(scorer, edges, repeat_rate, min_score, rejects, temperature)
