"""The figures of the CoNLL-2009 scorer, on heads, and of the CoNLL-2005 scorer, on spans."""

from collections.abc import Sequence
from typing import Any

from .answers import Pair, arguments
from .counts import Counts, RoleCounts


def argument_counts(pair: Pair, *, senses: bool = False) -> Counts:
    """With `senses`, each predicate counts as one more argument, whose role is its sense."""
    counts = Counts()
    counts.add(arguments(pair.gold), arguments(pair.system))
    return counts + _sense_counts(pair) if senses else counts


def _sense_counts(pair: Pair) -> Counts:
    counts = Counts()
    counts.add(*({(i, a.sense) for i, a in side.items()} for side in (pair.gold, pair.system)))
    return counts


def official_scores(pairs: Sequence[Pair], unit: str) -> dict[str, Any]:
    """All figures as JSON data, in percent."""
    labelled = RoleCounts()
    unlabelled, predicates, senses, propositions = Counts(), Counts(), Counts(), Counts()
    exact = 0
    for pair in pairs:
        gold, system = pair.gold, pair.system
        right, found = arguments(gold), arguments(system)
        labelled.add(right, found)
        unlabelled.add({a[:2] for a in right}, {a[:2] for a in found})
        predicates.add(gold.keys(), system.keys())
        senses += _sense_counts(pair)
        # CoNLL-2005 has no senses, so there a proposition is its arguments.
        whole, given = (
            {(i, a if unit == "heads" else a.arguments) for i, a in side.items()}
            for side in (gold, system)
        )
        propositions.add(whole, given)
        exact += whole == given
    counts = {"arguments": labelled.total, "unlabelled_arguments": unlabelled}
    counts["predicates"] = predicates
    if unit == "heads":
        counts["senses"] = senses
        counts["labelled_with_senses"] = labelled.total + senses
        counts["unlabelled_with_predicates"] = unlabelled + predicates
    counts["propositions"] = propositions
    return {
        "unit": unit,
        "sentences": len(pairs),
        "exact_match": exact,
        **{name: figures.percentages() for name, figures in counts.items()},
        "roles": {role: labelled.by_role[role].percentages() for role in sorted(labelled.by_role)},
    }
