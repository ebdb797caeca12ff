"""Gives a clause such as "after reading it" the subject that a reader understands.

The English treebank leaves nearly all of these out, so its models learn that there is none.
"""

from collections import Counter, defaultdict
from collections.abc import Collection

import numpy as np

from ..batch.batch import Arguments, Batch
from ..kernels.arrays import lookup, objects
from ..stages.targets import one_head_each


def with_understood_subjects(
    batch: Batch, *, marks: Collection[str], agent_marks: Collection[str], judging: Collection[str]
) -> Batch:
    """Add an argument to each adverbial gerund without a subject, from its main clause.

    The role is the one that the batch most often gives that roleset's subject in such a clause,
    or else ARG0 if there is an object.

    marks: after these words, it is the main clause's subject.
    agent_marks: the same, unless the main clause is passive.
    judging: main verbs with a mark, such as "thank for", after which it is their object.
    """
    clauses, predicates = _Clauses(batch), batch.predicates
    args = one_head_each(batch.arguments.likely(), batch.tree)
    usual = clauses.subject_roles(args)
    token, main = predicates.token, batch.tree.heads[predicates.token]
    is_gerund = batch.has("TAG", ["VBG"])
    is_open = batch.has("DEP", ["advcl"]) & (clauses.subject < 0) & (clauses.mark >= 0)
    is_open &= is_gerund | np.append(is_gerund, False)[clauses.passive]
    is_open &= ~clauses.is_impersonal[batch.tree.heads]
    above, added = lookup(token, main), []
    for i in (is_open[token] & (above >= 0)).nonzero()[0].tolist():
        mark = batch.strings[batch.columns["ORTH"][clauses.mark[token[i]]]].lower()
        verb = predicates.roleset[above[i]].partition(".")[0]
        is_passive = clauses.passive[main[i]] >= 0
        if f"{verb} {mark}" in judging:
            head = clauses.subject[main[i]] if is_passive else clauses.object[main[i]]
        elif mark in marks or (mark in agent_marks and not is_passive):
            head = clauses.subject[main[i]]
        else:
            continue
        own, theirs = (np.arange(*args.predicate.searchsorted([p, p + 1])) for p in (i, above[i]))
        key = clauses.key(i)
        role = usual.get(key, "ARG0" if key[1:] == (True, False) else None)
        if role and role not in args.role[own] and head not in args.head[own]:
            spans = theirs[args.head[theirs] == head][:1]
            added += [(i, role, k) for k in spans if not args.start[k] <= token[i] < args.end[k]]
    if not added:
        return batch
    owners, roles, sources = zip(*added)
    new = args[np.array(sources)]
    new.predicate, new.role = np.array(owners), objects(roles)
    joined = Arguments.concatenate([batch.arguments, new])
    return batch.with_arguments(joined[joined.predicate.argsort(kind="stable")])


class _Clauses:
    """Each word's subject, object, passive auxiliary and mark: their rows, or -1."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.subject = self._child("nsubj", "nsubj:pass", "csubj", "expl")
        self.object, self.passive = self._child("obj", "ccomp"), self._child("aux:pass")
        self.mark, self.is_impersonal = self._child("mark"), self._child("csubj", "expl") >= 0

    def _child(self, *relations: str) -> np.ndarray:
        found, rows = np.full(len(self.batch), -1), self.batch.has("DEP", relations).nonzero()[0]
        found[self.batch.tree.heads[rows]] = rows
        return found

    def key(self, predicate: int) -> tuple[str, bool, bool]:
        """Return what the role of a predicate's subject depends on."""
        token, roleset = self.batch.predicates.token[predicate], self.batch.predicates.roleset
        return roleset[predicate], self.object[token] >= 0, self.passive[token] >= 0

    def subject_roles(self, args: Arguments) -> dict[tuple[str, bool, bool], str]:
        """Return, by `key`, the numbered role that subjects most often have."""
        subjects = args[args.head == self.subject[self.batch.predicates.token[args.predicate]]]
        counts: dict[tuple[str, bool, bool], Counter[str]] = defaultdict(Counter)
        for predicate, role in zip(subjects.predicate.tolist(), subjects.role.tolist()):
            if role[3:].isdigit() and (key := self.key(predicate))[0]:
                counts[key][role] += 1
        return {key: roles.most_common(1)[0][0] for key, roles in counts.items()}
