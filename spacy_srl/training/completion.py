"""Completes a user's annotations with the model's own answers, so that fine-tuning keeps those.

Annotations rarely have trees, and often lack some kinds of predicate. A model that trained on
them as they are would let its parser drift, and stop finding those kinds.
"""

from dataclasses import replace

import numpy as np

from ..batch.batch import ALL_COVERED, Arguments, Batch, Predicates
from ..frames.records import KINDS
from ..kernels.arrays import changes, ragged, runs
from ..vocabulary.inventory import COLUMNS

# Annotation from scratch leaves a kind out if it lacks more than this share of the model's frames.
_OVERLOOKED = 0.1
# Whoever corrects a draft has seen each frame, so its absence is meant, unless most of a kind
# are gone, and more than so many.
_DELETED, _FEW = 0.5, 5


def omitted_kinds(gold: Batch, own: Batch) -> list[str]:
    """Return the kinds of predicate that the annotation claims to cover, but mostly leaves out.

    own: what the model finds in the same words.
    """
    covered = gold.columns["covered"]
    is_draft = (gold.arguments.score < 1).any() or (covered % ALL_COVERED > 0).any()
    tokens = own.predicates.token
    is_missing = ~np.isin(tokens, gold.predicates.token)
    omitted = []
    for bit, kind in enumerate(KINDS):
        missing = is_missing[(own.predicates.kind == kind) & (covered[tokens] >> bit & 1 > 0)]
        allowed = max(_FEW, _DELETED * len(missing)) if is_draft else _OVERLOOKED * len(missing)
        if missing.sum() > allowed:
            omitted.append(kind)
    return omitted


def with_own_trees(gold: Batch, own: Batch) -> Batch:
    """Return the annotation with the model's sentences, tags and trees.

    Where a frame reaches from one sentence into another, they are joined.
    """
    args = gold.arguments
    predicate = gold.predicates.token[args.predicate]
    places = np.stack([args.start, args.end - 1, args.head, predicate])
    places = np.where(places < 0, predicate, places)
    first, last = places.min(axis=0), places.max(axis=0)
    is_start = changes(own.sentence)
    is_start[ragged(first + 1, last - first)[1]] = False
    parsed = gold.with_syntax(own.heads, {name: own.columns[name] for name in COLUMNS})
    return replace(parsed, lengths=runs(is_start)[1])


def with_own_frames(gold: Batch, own: Batch, omitted: list[str]) -> Batch:
    """Return the annotation with the model's frames of the kinds that it omits or leaves open."""
    tokens, kinds = own.predicates.token, own.predicates.kind
    bits = np.array([KINDS.index(kind) for kind in kinds], dtype=np.int64)
    is_open = np.isin(kinds, omitted) | (gold.columns["covered"][tokens] >> bits & 1 == 0)
    is_added = is_open & ~np.isin(tokens, gold.predicates.token)
    predicates = Predicates.concatenate([gold.predicates, own.predicates[is_added]])
    predicates = predicates[predicates.token.argsort()]
    added = own.arguments[is_added[own.arguments.predicate]]
    arguments = Arguments.concatenate([gold.arguments, added])
    owners = gold.predicates.token[gold.arguments.predicate], tokens[added.predicate]
    arguments.predicate = predicates.token.searchsorted(np.concatenate(owners))
    return replace(
        gold,
        columns=gold.columns | {"covered": np.full(len(gold), ALL_COVERED)},
        predicates=predicates,
        arguments=arguments[arguments.predicate.argsort(kind="stable")],
    )
