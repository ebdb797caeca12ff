"""A system's corpus beside the gold one, sentence by sentence."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy

from ..formats.annotation import Sentence, has_heads, has_spans
from .answers import Answers, judged
from .counts import Counts

UNITS = ("heads", "spans")


@dataclass
class Comparison:
    """The answers of both sides, at positions that count tokens through the scored sentences.

    sentences: Each scored gold sentence, with the system's.
    offsets: The position of each one's first token.
    official: Whether the answers are those that the shared task's own scorer sees.
    """

    gold: Answers
    system: Answers
    sentences: list[tuple[Sentence, Sentence]] = field(default_factory=list)
    offsets: list[int] = field(default_factory=list)
    official: bool = False

    @property
    def unit(self) -> str:
        """What the arguments' places are: "heads" or "spans"."""
        return self.gold.unit

    def locate(self, position: int) -> tuple[Sentence, int]:
        """Return the gold sentence that holds a position, and the token's index in it."""
        n = bisect_right(self.offsets, position) - 1
        return self.sentences[n][0], position - self.offsets[n]

    def count_by_sentence(self, positions: Iterable[int]) -> numpy.ndarray:
        """Return how many of the positions lie in each sentence."""
        numbers = numpy.searchsorted(self.offsets, list(positions), side="right") - 1
        return numpy.bincount(numbers, minlength=len(self.offsets))

    def wrong_senses(self) -> set[int]:
        """Return the predicates that both sides have, with senses that CoNLL-2009 tells apart."""
        given = self.system.rolesets
        return {
            at
            for at, roleset in self.gold.rolesets.items()
            if given.get(at, roleset) != roleset and _sense(given[at]) != _sense(roleset)
        }

    def sentence_counts(self, *, senses: bool = False) -> list[Counts]:
        """Return each sentence's counts of arguments, and with `senses` of senses too."""
        gold, system = self.gold, self.system
        groups = gold.arguments & system.arguments, system.arguments, gold.arguments
        positions = [[answer[0] for answer in group] for group in groups]
        if senses:
            right = (gold.rolesets.keys() & system.rolesets.keys()) - self.wrong_senses()
            for group, predicates in zip(positions, (right, system.rolesets, gold.rolesets)):
                group += predicates
        return list(map(Counts, *(self.count_by_sentence(group).tolist() for group in positions)))


def _sense(roleset: str) -> str:
    """Return the part after the lemma, with a number by its value."""
    parts = roleset.split(".")
    sense = parts[1] if len(parts) == 2 else roleset
    return str(int(sense)) if sense.isdecimal() else sense


def natural_unit(gold: Sequence[Sentence]) -> str:
    """Return "heads" if the gold data has them or a tree to find them, and else "spans"."""
    return "heads" if all(has_heads(s.propositions, s.heads) for s in gold) else "spans"


def compare_corpora(gold: Sequence[Sentence], system: Sequence[Sentence], unit: str) -> Comparison:
    """Line up two corpora's answers, leaving out what the gold annotation does not cover."""
    if unit not in UNITS:
        raise ValueError(f"The unit must be heads or spans, not {unit!r}.")
    if not any(sentence.propositions for sentence in gold):
        raise ValueError("The gold file has no annotated predicate. Is it a blind test file?")
    comparison = Comparison(Answers(unit), Answers(unit))
    offset = 0
    for right, found in _aligned(gold, system):
        if right.unannotated:
            continue
        tree = found.heads or right.heads
        _require_unit(right, right.heads, unit)
        _require_unit(found, tree, unit)
        starts = list(range(offset, offset + len(right.words) + 1))
        ends = starts[1:]
        comparison.gold.add(right.propositions, right.heads, starts, ends)
        frames = judged(found.propositions, starts, comparison.gold.rolesets, right.covered)
        comparison.system.add(frames, tree, starts, ends)
        comparison.sentences.append((right, found))
        comparison.offsets.append(offset)
        offset = starts[-1]
    return comparison


def _require_unit(sentence: Sentence, tree: Sequence[int], unit: str) -> None:
    found = sentence.propositions
    if not (has_heads(found, tree) if unit == "heads" else has_spans(found)):
        other = "spans" if unit == "heads" else "heads"
        raise ValueError(f"{sentence.where}: the arguments have no {unit}. Try --unit {other}.")


def _aligned(
    gold: Sequence[Sentence], system: Sequence[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Pair the sentences. One file may lack those that are unannotated in the other."""
    if len(gold) != len(system):
        longer, shorter = sorted((gold, system), key=len, reverse=True)
        annotated = [sentence for sentence in longer if not sentence.unannotated]
        if len(annotated) == len(shorter):
            gold, system = (annotated, system) if longer is gold else (gold, annotated)
    for right, found in zip(gold, system):
        if len(right.words) != len(found.words):
            raise ValueError(
                f"{found.where}: the sentence has {len(found.words)} tokens, but {right.where} "
                f"has {len(right.words)}. Both files need the same sentences and tokens."
            )
        yield right, found
    if len(gold) != len(system):
        left = max(gold, system, key=len)[min(len(gold), len(system))]
        raise ValueError(
            f"{left.where}: the other file ends before this sentence. The gold file has "
            f"{len(gold)} sentences and the system's has {len(system)}."
        )
