"""Tells from a parse whether a predicate is passive, which no corpus column says."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

import numpy as np

from ...batch.batch import Batch

# Batch -> (rows,) whether each token is passive.
VoiceFinder = Callable[[Batch], np.ndarray]


@lru_cache(maxsize=2**14)
def _fits(name: str, patterns: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def _matches(batch: Batch, column: str, patterns: Sequence[str]) -> np.ndarray:
    """Return whether each token's value in the column fits one of the shell patterns."""
    if not patterns or column not in batch.columns:
        return np.zeros(len(batch), dtype=bool)
    keys, rows = np.unique(batch.columns[column], return_inverse=True)
    is_label = column in batch.inventory.labels
    names = (batch.label_name(column, k) if is_label else batch.strings[k] for k in keys.tolist())
    return np.array([_fits(name, tuple(patterns)) for name in names], dtype=bool)[rows]


@dataclass
class VoiceMap:
    """Tells which tokens of a batch are passive. See `make_voice` for the fields."""

    participles: Sequence[str]
    column: str
    passive_relations: Sequence[str]
    auxiliary_relations: Sequence[str]
    active_heads: Sequence[str]

    def __call__(self, batch: Batch) -> np.ndarray:
        heads = batch.tree.heads

        def has_child(relations: Sequence[str]) -> np.ndarray:
            return np.bincount(heads, _matches(batch, "DEP", relations), len(batch)) > 0

        is_active = has_child(self.auxiliary_relations)
        is_active |= _matches(batch, "LEMMA", self.active_heads)[heads] & ~batch.tree.is_root
        is_participle = _matches(batch, self.column, self.participles)
        return is_participle & (has_child(self.passive_relations) | ~is_active)


def make_voice(
    *,
    participles: Sequence[str] = ("*Tense=Past*VerbForm=Part*",),
    column: str = "MORPH",
    passive_relations: Sequence[str] = ("*:pass",),
    auxiliary_relations: Sequence[str] = ("aux*",),
    active_heads: Sequence[str] = (),
) -> VoiceFinder:
    """Make the function that tells which predicates are passive, for the tensor's features.

    A passive is a participle that has a passive dependent, or that has no auxiliary. All lists hold
    shell patterns. The defaults fit Universal Dependencies.

    column: "MORPH", "TAG" or "POS", whichever `participles` speaks of.
    active_heads: where auxiliaries head their verbs, the lemmas of those that make it active.
    """
    if column not in ("MORPH", "TAG", "POS"):
        raise ValueError(f"The voice `column` is {column!r}. Choose MORPH, TAG or POS.")
    return VoiceMap(participles, column, passive_relations, auxiliary_relations, active_heads)
