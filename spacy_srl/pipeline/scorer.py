"""The scores in `spacy train` and `spacy evaluate`: `spacy_srl.Scorer.v1`."""

from collections.abc import Callable, Container, Iterable
from typing import Any

from spacy.attrs import IDX, LENGTH
from spacy.tokens import Doc
from spacy.training import Example

from ..evaluation.counts import Counts, RoleCounts
from ..formats.annotation import doc_tree, has_heads, has_spans, head_roles
from ..frames.coverage import is_partial
from ..frames.records import PARTICLE_ROLES, get_propositions


class _Answers:
    """A Doc's frames by character offset, so that two tokenizations can be compared."""

    def __init__(self, doc: Doc, only: Container[int] | None = None) -> None:
        starts, lengths = doc.to_array([IDX, LENGTH]).T.tolist()
        tree = doc_tree(doc)
        found = [p for p in get_propositions(doc) if only is None or starts[p.predicate] in only]
        self.has_spans, self.has_heads = has_spans(found), has_heads(found, tree)
        self.senses = {starts[p.predicate]: p.roleset for p in found}
        self.spans = {
            (starts[p.predicate], starts[start], starts[end - 1] + lengths[end - 1], role)
            for p in found
            for role, start, end, _, _ in p.args
            if start is not None and end is not None and role not in PARTICLE_ROLES
        }
        self.heads = {
            (starts[p.predicate], starts[i], role) for p in found for i, role in head_roles(p, tree)
        }


def score(examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
    """Fractions from 0 to 1, or None for what the gold data cannot tell.

    Senses are scored on the predicates that were found. `srl_per_role` counts spans if the gold
    data has them, and heads otherwise.
    """
    predicates, senses, unlabeled = Counts(), Counts(), Counts()
    spans, heads = RoleCounts(), RoleCounts()
    has_senses = False
    for example in examples:
        gold = _Answers(example.reference)
        found = _Answers(example.predicted, gold.senses if is_partial(example.reference) else None)
        predicates.add(gold.senses.keys(), found.senses.keys())
        known = {(at, roleset) for at, roleset in gold.senses.items() if roleset}
        has_senses |= bool(known)
        senses.add({sense for sense in known if sense[0] in found.senses}, found.senses.items())
        if gold.has_spans:
            spans.add(gold.spans, found.spans)
        if gold.has_heads:
            heads.add(gold.heads, found.heads)
            unlabeled.add({a[:2] for a in gold.heads}, {a[:2] for a in found.heads})
    scores: dict[str, Any] = {}
    for name, counts in ("predicate", predicates), ("span", spans.total), ("head", heads.total):
        scores |= {f"srl_{name}_{k}": v if counts.gold else None for k, v in _prf(counts).items()}
    by_role = (spans if spans.total.gold else heads).by_role
    return scores | {
        "srl_sense_acc": senses.recall if has_senses else None,
        "srl_unlabeled_f": unlabeled.f1 if unlabeled.gold else None,
        "srl_per_role": {role: _prf(by_role[role]) for role in sorted(by_role)} or None,
    }


def _prf(counts: Counts) -> dict[str, float]:
    return {"p": counts.precision, "r": counts.recall, "f": counts.f1}


def make_scorer() -> Callable[..., dict[str, Any]]:
    """Make the function that scores predicates, senses and arguments in training."""
    return score
