"""Each argument's role and span."""

import numpy as np
from thinc.api import Model

from ..batch import Arguments, Batch
from ..decoding.roles import best_roles
from ..decoding.spans import best_spans, subtree_spans
from ..layers.functions import cross_entropy, softmax, to_host
from ..pairs import Pairs
from .base import Losses, Stage
from .identifier import pairs_of


class Labeler(Stage):
    """
    scorer: a pair scorer with a class for each role, and class 0 for none.
    edges: a model of span edges. Without one, the labeler learns heads and gives their subtrees.
    repeat_rate: a role is given at most once a frame, unless training repeats it more often.
    min_score: the least probability, of role and span together, that makes an argument.
    """

    def __init__(
        self, scorer: Model, edges: Model | None, repeat_rate: float, min_score: float
    ) -> None:
        super().__init__("labeler", {"scorer": scorer, "edges": edges})
        self.repeat_rate = repeat_rate
        self.min_score = min_score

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

    def annotate(self, batch: Batch) -> None:
        pairs = pairs_of(batch)
        pairs.roles = to_host(softmax(self.layer("scorer").predict(pairs)))
        self.decode(pairs, pairs.roles)

    def decode(self, pairs: Pairs, chances: np.ndarray) -> None:
        """Set the batch's arguments from (pairs, roles) probabilities."""
        batch, strength = pairs.batch, chances[:, 1:].max(axis=1)
        likely = (strength >= self.min_score).nonzero()[0]
        if not len(likely):
            batch.arguments = Arguments.none()
            return
        pairs, chances = pairs.select(likely), chances[likely]
        start = end = pairs.token
        if self.learns_spans:
            edges = to_host(softmax(self.layer("edges").predict(pairs))).reshape(len(pairs), 2, -1)
            start, end, chance = best_spans(edges, pairs.predicate, pairs.token, strength[likely])
            chances *= chance[:, None]
        chances[:, 0] = max(self.min_score, 1e-9)
        roles = best_roles(chances, pairs.predicate, self.unique_roles(batch))
        names, scores = batch.inventory.labels["role"].names, chances[np.arange(len(roles)), roles]
        found = Arguments(pairs.predicate, names[roles], start, end, pairs.token, scores)[roles > 0]
        if not self.learns_spans:
            predicate = batch.predicates.token[found.predicate]
            found.start, found.end = subtree_spans(batch.tree, predicate, found.head)
        batch.arguments = found

    def learn(self, batch: Batch, gold: Batch) -> Losses:
        pairs = pairs_of(batch)
        match = pairs.match(gold.arguments)
        scores, backprop = self.layer("scorer")(pairs, True)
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
    scorer: Model, edges: Model | None = None, repeat_rate: float = 0.002, min_score: float = 0.3
) -> Model:
    return Labeler(scorer, edges, repeat_rate, min_score)
