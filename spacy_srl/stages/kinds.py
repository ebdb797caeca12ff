"""Tells from a parse whether a predicate is a verb, a noun, an adjective or an auxiliary."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

import numpy as np

from ..batch.batch import Batch
from ..frames.records import KINDS
from ..kernels.arrays import objects

# (batch, rows of some tokens) -> their kinds.
KindFinder = Callable[[Batch, np.ndarray], np.ndarray]


@dataclass
class KindMap:
    """Gives tokens their kind: by relation, else by tag, else the default."""

    relations: dict[str, str]
    tags: dict[str, str]
    column: str
    default: str
    _known: dict[tuple[int, int], str] = field(default_factory=dict)

    def __call__(self, batch: Batch, tokens: np.ndarray) -> np.ndarray:
        keys = zip(*(batch.columns[name][tokens].tolist() for name in ("DEP", self.column)))
        return objects([self._known.get(key) or self._find(batch, key) for key in keys])

    def _find(self, batch: Batch, key: tuple[int, int]) -> str:
        names = batch.label_name("DEP", key[0]), batch.label_name(self.column, key[1])
        matches = (
            kind
            for patterns, name in zip((self.relations, self.tags), names)
            for pattern, kind in patterns.items()
            if fnmatchcase(name, pattern)
        )
        self._known[key] = next(matches, self.default)
        return self._known[key]


def make_kinds(
    *,
    relations: dict[str, str] | None = None,
    tags: dict[str, str] | None = None,
    column: str = "POS",
    default: str = "verb",
) -> KindFinder:
    """Make the function that tells a predicate's kind from its relation or else its tag.

    relations, tags: map shell patterns, such as "NN*", to kinds. The defaults fit Universal
        Dependencies.
    column: "POS" or "TAG", whichever `tags` speaks of.
    default: the kind where no pattern fits.
    """
    if relations is None:
        relations = {"aux*": "auxiliary", "cop": "verb"}
    if tags is None:
        tags = {"NOUN": "noun", "PROPN": "noun", "ADJ": "adjective"}
    if unknown := {default, *relations.values(), *tags.values()}.difference(KINDS):
        raise ValueError(f"Unknown predicate kinds {sorted(unknown)}. Choose from {list(KINDS)}.")
    return KindMap(relations, tags, column, default)
