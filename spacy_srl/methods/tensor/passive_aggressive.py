"""Online max-margin training of the sparse templates and the tensor together (Lei et al. 2015)."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...batch.pairs import Pairs
from ...decoding.assignment import best_assignment, role_costs
from ...kernels.arrays import changes, runs
from .power_method import power_method
from .scorer import Features, Gradient, ScoreFunction, SparseTensor


class AveragedWeights:
    """The weights of one training run. The model itself holds their average.

    After t steps that average is `current - lag / t`, where `lag` sums each change times the
    number of steps before it.
    """

    def __init__(self, model: SparseTensor, *, gamma: float, C: float) -> None:
        self.model, self.C, self.steps = model, C, 0
        self.average = model.params()
        self.current = {name: X.copy() for name, X in self.average.items()}
        self.lag = {name: np.zeros_like(X) for name, X in self.average.items()}
        self.scorer = ScoreFunction(model, self.current, gamma)

    def learn_by_sentence(
        self, pairs: Pairs, gold: np.ndarray, unique: np.ndarray
    ) -> Iterator[tuple[float, Features, np.ndarray]]:
        """Take a step on each sentence, in random order.

        Yields each step's loss, and the features and roles of the arcs whose weights have changed.
        """
        features, costs = self.model.features(pairs), role_costs(gold, len(unique))
        starts, lengths = runs(changes(pairs.batch.sentence[pairs.token]))
        for i in np.random.permutation(len(starts)).tolist():
            rows = np.arange(starts[i], starts[i] + lengths[i])
            X, right = features[rows], gold[rows]
            scores, gradient_of = self.scorer(X)
            scores += costs[rows]
            best = best_assignment(scores, pairs.predicate[rows], unique)
            wrong = (best != right).nonzero()[0]
            loss = float((scores[wrong, best[wrong]] - scores[wrong, right[wrong]]).sum())
            if loss > 0:
                role = np.concatenate([right[wrong], best[wrong]])
                arcs = role.nonzero()[0]
                pair, sign = wrong[arcs % len(wrong)], np.where(arcs < len(wrong), 1, -1)
                self._step(gradient_of(pair, role[arcs], sign.astype("f")), loss)
                yield loss, X[pair], role[arcs]
            self.steps += 1

    def _step(self, gradient: Gradient, loss: float) -> None:
        """Move by min(C, loss / |g|^2) * g."""
        merged = {}
        for name, (rows, values) in gradient.items():
            order = rows.argsort()
            first = changes(rows[order]).nonzero()[0]
            merged[name] = rows[order[first]], np.add.reduceat(values[order], first)
        norm = sum(float(np.vdot(values, values)) for _, values in merged.values())
        rate = min(self.C, loss / norm) if norm else 0.0
        for name, (rows, values) in merged.items():
            self.current[name][rows] += rate * values
            self.lag[name][rows] += rate * self.steps * values

    def store_average(self) -> None:
        """Write the average of the weights so far into the model."""
        for name, average in self.average.items():
            np.multiply(self.lag[name], -1 / max(self.steps, 1), out=average)
            average += self.current[name]


class PassiveAggressive:
    """The learner that takes the shortest step which closes each sentence's margin."""

    def __init__(self, C: float, initialization: str) -> None:
        if C <= 0 or initialization not in ("power", "random"):
            raise ValueError(
                f"C is {C} and initialization is {initialization!r}. Give a positive number, and "
                "'power' or 'random'."
            )
        self.C, self.initialization = C, initialization
        self.weights: AveragedWeights | None = None

    def __reduce__(self) -> tuple:
        return PassiveAggressive, (self.C, self.initialization)  # a copy starts from the average

    def start(
        self, model: SparseTensor, corpus: Sequence[tuple[Pairs, np.ndarray]], unique: np.ndarray
    ) -> None:
        """Replace the random tensor by the best low-rank fit to one epoch of the sparse model."""
        if self.initialization == "random" or model.gamma == 1:
            return
        weights = AveragedWeights(model, gamma=1.0, C=self.C)
        entries = [
            _entries(model, Features.concatenate(features), np.concatenate(roles))
            for pairs, gold in corpus
            if (steps := list(weights.learn_by_sentence(pairs, gold, unique)))
            for _, features, roles in [zip(*steps)]
        ]
        weights.store_average()
        slot, *modes = np.unique(np.concatenate(entries), axis=0).T
        w, F = weights.average["w"], weights.average["F"]
        values = w[slot]
        modes = [mode[values != 0] for mode in modes]
        rows, indices = zip(*(np.unique(mode, return_inverse=True) for mode in modes))
        w[:], F[:] = 0, 0
        for used, factor in zip(rows, power_method(indices, values[values != 0], F.shape[1])):
            F[used] = factor.T

    def learn(
        self, model: SparseTensor, pairs: Pairs, gold: np.ndarray, unique: np.ndarray
    ) -> float:
        """Take a step on each sentence, leave the average in the model, and return the loss."""
        if self.weights is None or self.weights.average["w"] is not model.get_param("w"):
            # The model's weights are new, or newly loaded.
            self.weights = AveragedWeights(model, gamma=model.gamma, C=self.C)
        loss = sum(loss for loss, _, _ in self.weights.learn_by_sentence(pairs, gold, unique))
        self.weights.store_average()
        return loss


def _entries(model: SparseTensor, X: Features, role: np.ndarray) -> np.ndarray:
    """Return the arcs' sparse weights as (entries, 1 + ways): place in w, each mode's row of F."""
    predicate, argument, has_path = model.columns
    first_role, path = model.blocks()["role"].start, X.path[:, has_path]
    words = [X.predicate[:, predicate], X.argument[:, argument]]
    own_role = np.broadcast_to(first_role + role[:, None], path.shape)
    if model.get_dim("ways") == 3:
        joint = X.path_and_role[np.arange(len(role)), role][:, None]
        alone, joined = [path], [np.where(has_path, joint, own_role)]
    else:
        alone, joined = [path, np.full_like(path, first_role)], [path, own_role]
    both = [X.templates, *words, *alone], [X.templates + role[:, None], *words, *joined]
    entries = np.stack([np.stack(columns, axis=-1) for columns in both]).reshape(-1, len(both[0]))
    return entries[entries[:, 1:].all(axis=1)].astype(np.int32)


def make_passive_aggressive(*, C: float = 1.0, initialization: str = "power") -> PassiveAggressive:
    """Make the learner of Lei et al. (2015): online passive-aggressive steps, averaged uniformly.

    C: the longest step, as a multiple of the gradient.
    initialization: "power" starts the tensor from a low-rank fit to the sparse model, and "random"
        from unit vectors.
    """
    return PassiveAggressive(C, initialization)
