"""Counts of right and wrong answers."""

from collections import Counter
from collections.abc import Set
from dataclasses import asdict, dataclass
from operator import itemgetter


@dataclass(slots=True)
class Counts:
    """How many answers were right, how many a system gave, and how many the gold data has."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold
        )

    @property
    def precision(self) -> float:
        """The share of the system's answers that are right."""
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        """The share of the gold answers that the system gave."""
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f1(self) -> float:
        """The harmonic mean of precision and recall."""
        return 2 * self.correct / (self.predicted + self.gold) if self.correct else 0.0

    def percentages(self) -> dict[str, float]:
        """Return the counts, with precision, recall and F1 in percent."""
        rates = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return asdict(self) | {name: round(100 * rate, 2) for name, rate in rates.items()}


def count(gold: Set, predicted: Set) -> Counts:
    """Count two sets of answers, and those that they share."""
    return Counts(len(gold & predicted), len(predicted), len(gold))


class ArgumentCounts:
    """Counts of (predicate, place, role) arguments, from the few on which two sides differ."""

    def __init__(self, gold: Set[tuple], predicted: Set[tuple]) -> None:
        self._gold = gold
        self.missed, self.excess = gold - predicted, predicted - gold
        self.labelled = Counts(len(gold) - len(self.missed), len(predicted), len(gold))

    def unlabelled(self) -> Counts:
        """Count by predicate and place alone. A place with several roles counts once for each."""
        place = itemgetter(0, 1)
        mislabelled = Counter(map(place, self.missed)) & Counter(map(place, self.excess))
        return self.labelled + Counts(correct=mislabelled.total())

    def by_role(self) -> dict[str, Counts]:
        """Count each role, in the order of their names."""
        gold, missed, excess = (
            Counter(map(itemgetter(2), side)) for side in (self._gold, self.missed, self.excess)
        )
        return {
            role: Counts(correct := gold[role] - missed[role], correct + excess[role], gold[role])
            for role in sorted(gold | excess)
        }
