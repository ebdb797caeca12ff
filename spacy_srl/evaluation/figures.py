"""The figures that `spacy srl score` reports."""

from dataclasses import replace
from typing import Any

import numpy

from .comparison import Comparison
from .counts import ArgumentCounts, Counts, count

# A model that has 95% of senses right gets this many in a row less than once in 20,000 files.
_TOO_MANY_RIGHT = 200


def why_senses_are_not_scored(comparison: Comparison) -> str | None:
    """Return why a figure for senses would say nothing about the system, or None if it would."""
    gold, system = comparison.gold, comparison.system
    if not gold.has_senses:
        return "the gold file has none"
    if system.rolesets and not system.has_senses:
        return "the system's file has none"
    is_copy = len(gold.rolesets) >= _TOO_MANY_RIGHT and gold.rolesets == system.rolesets
    if is_copy and gold.arguments != system.arguments:
        return f"all {len(gold.rolesets):,} are the gold file's, so they were given to the system"
    return None


def all_figures(comparison: Comparison, *, senses: bool) -> dict[str, Any]:
    """Return the counts and percentages as JSON data. `senses` says whether those count."""
    gold, system = comparison.gold, comparison.system
    arguments = ArgumentCounts(gold.arguments, system.arguments)
    labelled, unlabelled = arguments.labelled, arguments.unlabelled()
    predicates = count(gold.rolesets.keys(), system.rolesets.keys())
    counts = {"arguments": labelled, "unlabelled_arguments": unlabelled, "predicates": predicates}
    wrong = {answer[0] for answer in arguments.missed | arguments.excess}
    if senses:
        confused = comparison.wrong_senses()
        wrong |= confused
        counts["senses"] = replace(predicates, correct=predicates.correct - len(confused))
        counts["labelled_with_senses"] = labelled + counts["senses"]
    if comparison.unit == "heads":
        counts["unlabelled_with_predicates"] = unlabelled + predicates
    predicted = predicates.predicted
    if comparison.official and comparison.unit == "spans":
        predicted = predicates.gold  # srl-eval.pl takes a missed one for one without arguments
    else:
        wrong |= gold.rolesets.keys() ^ system.rolesets.keys()
    counts["propositions"] = Counts(len(gold.rolesets.keys() - wrong), predicted, predicates.gold)
    return {
        "unit": comparison.unit,
        "sentences": len(comparison.sentences),
        "exact_match": int(numpy.sum(comparison.count_by_sentence(wrong) == 0)),
        **{name: figures.percentages() for name, figures in counts.items()},
        "roles": {role: figures.percentages() for role, figures in arguments.by_role().items()},
    }
