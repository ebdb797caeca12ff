"""Counts of right and wrong answers."""

from collections import defaultdict
from collections.abc import Set
from dataclasses import asdict, dataclass


@dataclass(slots=True)
class Counts:
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, gold: Set, predicted: Set) -> None:
        self.correct += len(gold & predicted)
        self.predicted += len(predicted)
        self.gold += len(gold)

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def percentages(self) -> dict[str, float]:
        """The counts, with precision, recall and F1 in percent."""
        rates = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return asdict(self) | {name: round(100 * rate, 2) for name, rate in rates.items()}


class RoleCounts:
    """Counts of arguments, which are tuples that end in their role: in all, and by role."""

    def __init__(self) -> None:
        self.total = Counts()
        self.by_role: defaultdict[str, Counts] = defaultdict(Counts)

    def add(self, gold: Set[tuple], predicted: Set[tuple]) -> None:
        self.total.add(gold, predicted)
        for argument in gold:
            self.by_role[argument[-1]].gold += 1
        for argument in predicted:
            counts = self.by_role[argument[-1]]
            counts.predicted += 1
            counts.correct += argument in gold
