"""Each argument's role and span."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from thinc.api import Model

from ..batch.batch import Arguments, Batch
from ..batch.pairs import LabeledPairs, Pairs, Rules, with_roles
from ..kernels.arrays import Array
from ..kernels.functions import IMPOSSIBLE, softmax, to_host
from ..layers.corpus_features import COLLECT, collect_features
from ..layers.losses import soft_cross_entropy
from ..layers.pair_sum import PairScores
from ..vocabulary.inventory import Inventory
from .arguments import decode
from .base import Losses, Stage


class Labeler(Stage[Pairs, LabeledPairs]):
    """Gives each pair a probability for each role, and for each end that its span could have."""

    def __init__(
        self,
        scorer: Model,
        edges: Model | None,
        *,
        repeat_rate: float,
        min_score: float,
        rejects: bool = True,
        temperature: float = 1.0,
    ) -> None:
        super().__init__("labeler", scorer=scorer, edges=edges)
        self.scorer, self.edges = scorer, edges
        self.repeat_rate, self.min_score = repeat_rate, min_score
        self.rejects, self.temperature = rejects, temperature
        if not rejects:
            self.attrs[COLLECT] = _collect_from_arguments

    def prepare(self, pairs: Pairs, gold: Batch) -> LabeledPairs:
        classes = len(gold.inventory.labels["role"])
        self.scorer.initialize(X=pairs, Y=np.zeros((len(pairs), classes)))
        if self.edges is not None:
            if not (gold.arguments.start >= 0).any():
                raise ValueError(
                    "The labeler has a model of span edges, but the training data has only heads. "
                    "Remove the labeler's `edges` block from the config."
                )
            self.edges.initialize(X=pairs)
        return self.predict(pairs)

    def unique_roles(self, inventory: Inventory) -> np.ndarray:
        """Return, for each role, whether a frame has it at most once."""
        return inventory.repeat_rates <= self.repeat_rate

    def _score(self, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
        output, backprop = self.scorer(pairs, is_train)
        if not self.rejects:
            output.scores[:, 0] = IMPOSSIBLE
        return output, backprop

    def _probabilities(self, scores: Array) -> np.ndarray:
        return to_host(softmax(scores / self.temperature))

    def predict(self, pairs: Pairs) -> LabeledPairs:
        output, _ = self._score(pairs, False)
        roles = self._probabilities(output.scores)
        if not self.rejects:
            roles *= pairs.identified[:, None]
            roles[:, 0] = 1 - pairs.identified
        rules = Rules(self.unique_roles(pairs.batch.inventory), self.min_score)
        pairs = replace(pairs, hidden=pairs.hidden + output.hidden)
        return with_roles(pairs, roles, rules, None if self.edges is None else self._predict_edges)

    def _predict_edges(self, pairs: Pairs) -> np.ndarray:
        assert self.edges is not None
        return self._probabilities(self.edges.predict(pairs)).reshape(len(pairs), 2, -1)

    def decode(self, pairs: LabeledPairs) -> Arguments:
        """Choose arguments by the probabilities, which a reranker may have changed."""
        return decode(pairs)

    def learn(self, pairs: Pairs, gold: Batch) -> tuple[Pairs, Losses]:
        pair, answers = pairs.answers(gold.arguments)
        headed, owner = np.unique(pair, return_inverse=True)
        arguments = pairs.select(headed)
        taught = pairs if self.rejects else arguments
        if not len(taught):
            return pairs, {}
        targets = [pair if self.rejects else owner, role_numbers(gold, answers), answers.score]
        if self.rejects:  # what is left of a pair's weight is for no role
            rest = 1 - np.bincount(pair, answers.score, len(pairs))
            nothing = np.arange(len(pairs)), np.zeros(len(pairs), dtype=np.int64), rest
            targets = list(map(np.append, targets, nothing))
        output, backprop = self._score(taught, True)
        loss, gradient = soft_cross_entropy(output.scores, *targets)
        backprop(gradient)
        losses = {"roles": loss}
        if self.edges is not None and len(arguments):
            losses["edges"] = _learn_edges(self.edges, arguments, owner, answers)
        return pairs, losses


def _learn_edges(edges: Model, pairs: Pairs, pair: np.ndarray, gold: Arguments) -> Array:
    predicate = pairs.predicate_token[pair]
    is_usable = (gold.start >= 0) & ((predicate < gold.start) | (gold.end <= predicate))
    pair, gold = pair[is_usable], gold[is_usable]
    sides = np.append(2 * pair, 2 * pair + 1)
    reach = np.append(gold.head - gold.start, gold.end - 1 - gold.head)
    scores, backprop = edges(pairs, True)
    loss, gradient = soft_cross_entropy(scores, sides, reach, np.tile(gold.score, 2))
    backprop(gradient)
    return loss


def _collect_from_arguments(labeler: Labeler, corpus: Sequence[Pairs]) -> None:
    collect_features(labeler.scorer, [pairs.annotated() for pairs in corpus])


def gold_roles(gold: Batch, match: np.ndarray) -> np.ndarray:
    """Return (pairs,) role numbers, from the position of each pair's gold argument or -1."""
    return np.append(role_numbers(gold, gold.arguments), 0)[match]


def role_numbers(batch: Batch, arguments: Arguments) -> np.ndarray:
    """Return the numbers of the arguments' roles, or raise a ValueError if one is unknown."""
    roles = batch.inventory.labels["role"].numbers(arguments.role)
    if not roles.all():
        role = arguments.role[roles.argmin()]
        raise ValueError(
            f"The model has no role {role!r}. Call the component's add_label({role!r}) first, or "
            "rename it in the training data to one of the component's `labels`."
        )
    return roles


def build_labeler(
    scorer: Model,
    *,
    edges: Model | None = None,
    repeat_rate: float = 0.002,
    min_score: float = 0.3,
    rejects: bool = True,
    temperature: float = 1.0,
) -> Model:
    """Build the stage that chooses roles by a softmax, and spans.

    scorer: a pair scorer with a class for each role, and class 0 for none.
    edges: a model of span edges. Without one, the labeler learns heads and gives their subtrees.
    repeat_rate: a role is given at most once a frame, unless training repeats it more often.
    min_score: the least probability, of role and span together, that makes an argument.
    rejects: the labeler may give a candidate no role. Otherwise it learns from the gold arguments
        alone, and the identifier's probability decides.
    temperature: divides the scores of roles and edges in prediction, to calibrate them.
    """
    return Labeler(
        scorer,
        edges,
        repeat_rate=repeat_rate,
        min_score=min_score,
        rejects=rejects,
        temperature=temperature,
    )
