"""The scores in `spacy train` and `spacy evaluate`: `spacy_srl.Scorer.v1`."""

from collections.abc import Callable, Iterable
from typing import Any

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc
from spacy.training import Example

from ..evaluation.answers import Answers, is_known_sense, judged
from ..evaluation.counts import ArgumentCounts, Counts, count
from ..formats.annotation import doc_tree, has_heads, has_spans
from ..frames.coverage import covered_kinds
from ..frames.records import get_propositions


def make_scorer() -> Callable[..., dict[str, Any]]:
    """Return the scorer of predicates, senses, spans and heads that all the components use."""
    return score


def score(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Score predicted frames against the references', matching them by character offset.

    Each score is a fraction from 0 to 1, or None if the gold data cannot tell. A reference without
    SRL annotation does not count, and neither does a predicate of a kind that it does not cover.
    Spans and heads are scored only if every gold argument has them: the rest would be a biased
    sample. Senses are scored on the predicates that were found. `srl_per_role` counts spans if
    they are scored, and heads otherwise.
    """
    gold = {unit: Answers(unit) for unit in ("pieces", "heads")}
    system = {unit: Answers(unit) for unit in gold}
    expected, given = gold["heads"].rolesets, system["heads"].rolesets
    all_have_spans = all_have_heads = True
    offset = 0
    for example in examples:
        reference, predicted = example.reference, example.predicted
        right, tree = get_propositions(reference), doc_tree(reference)
        all_have_spans &= has_spans(right)
        all_have_heads &= has_heads(right, tree)
        starts, ends = _characters(reference, offset)
        for answers in gold.values():
            answers.add(right, tree, starts, ends)
        own_starts, own_ends = _characters(predicted, offset)
        found = judged(get_propositions(predicted), own_starts, expected, covered_kinds(reference))
        for answers in system.values():
            answers.add(found, doc_tree(predicted), own_starts, own_ends)
        offset = max([offset, *ends[-1:], *own_ends[-1:]])

    spans, heads = (
        ArgumentCounts(gold[unit].arguments, system[unit].arguments)
        if is_scored
        else ArgumentCounts(set(), set())
        for unit, is_scored in (("pieces", all_have_spans), ("heads", all_have_heads))
    )
    predicates = count(expected.keys(), given.keys())
    totals = {"predicate": predicates, "span": spans.labelled, "head": heads.labelled}
    scores: dict[str, Any] = {
        f"srl_{name}_{letter}": value if counts.gold else None
        for name, counts in totals.items()
        for letter, value in _prf(counts).items()
    }
    by_role = next((counts.by_role() for counts in (spans, heads) if counts.labelled.gold), {})
    return scores | {
        "srl_sense_acc": _sense_accuracy(gold["heads"], system["heads"]),
        "srl_unlabeled_f": heads.unlabelled().f1 if heads.labelled.gold else None,
        "srl_per_role": {role: _prf(counts) for role, counts in by_role.items()} or None,
    }


def _characters(doc: Doc, offset: int) -> tuple[list[int], list[int]]:
    starts, lengths = doc.to_array([IDX, LENGTH]).astype("int64").T
    return (offset + starts).tolist(), (offset + starts + lengths).tolist()


def _sense_accuracy(gold: Answers, system: Answers) -> float | None:
    if not gold.has_senses or (system.rolesets and not system.has_senses):
        return None
    known = {
        (at, s) for at, s in gold.rolesets.items() if at in system.rolesets and is_known_sense(s)
    }
    return count(known, system.rolesets.items()).recall


def _prf(counts: Counts) -> dict[str, float]:
    return {"p": counts.precision, "r": counts.recall, "f": counts.f1}
