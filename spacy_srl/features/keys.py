"""A feature is a uint64 key: the hash of its template's name and of its values."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..batch.batch import Batch

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def key(name: str, *values: np.ndarray) -> np.ndarray:
    """The keys of one template. The values are integer or boolean arrays that broadcast."""
    keys = np.array([get_string_id(name)], dtype=np.uint64)
    for value in values:
        keys = (keys ^ value.astype(np.uint64, copy=False)) * _MIX
        keys ^= keys >> _HALF
    return keys


def slots(keys: np.ndarray, size: int) -> np.ndarray:
    """Keys as positions in a table of that size."""
    return (keys % np.uint64(size)).view(np.int64)


def find(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Each key's position in the sorted `known`, counting from 1, or 0 if it is not there."""
    if not len(known):
        return np.zeros(keys.shape, dtype=np.int64)
    found = known.searchsorted(keys)
    return np.where(known.take(found, mode="clip") == keys, found + 1, 0)


def frequent(groups: Iterable[np.ndarray], min_count: int) -> np.ndarray:
    """The keys that occur so often in all the arrays together, sorted."""
    keys, counts = np.unique(np.concatenate([g.ravel() for g in groups]), return_counts=True)
    return keys[counts >= min_count]


class Bags(NamedTuple):
    """Any number of features for each of `size` items.

    repeat: the item of each output, if items serve several.
    """

    item: np.ndarray
    keys: np.ndarray
    size: int
    repeat: np.ndarray | None = None

    @classmethod
    def of(cls, single: Iterable[np.ndarray], *several: tuple[np.ndarray, np.ndarray]) -> "Bags":
        """From (items,) keys of templates with one value an item, and (item, key) of the others."""
        parts = [(np.arange(len(keys)), keys) for keys in single]
        items, keys = zip(*parts, *several)
        return cls(np.concatenate(items), np.concatenate(keys), len(items[0]))


def named(prefix: str, values: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """One template for each of the values."""
    return [key(f"{prefix} {name}", value) for name, value in values.items()]


def token_values(batch: Batch) -> dict[str, np.ndarray]:
    """Each token's word, lemma, tag and relation, with what stands in where a corpus lacks one."""
    columns = batch.columns
    word, lemma = columns["ORTH"], columns.get("LEMMA", columns["ORTH"])
    return {
        "word": word,
        "lemma": np.where(lemma == 0, word, lemma),
        "tag": np.where(columns["TAG"] == 0, columns["POS"], columns["TAG"]),
        # Treebanks and parsers disagree on the name of the root's relation.
        "relation": np.where(batch.tree.is_root, np.uint64(0), columns["DEP"]),
    }


def neighbour(batch: Batch, values: np.ndarray, step: int) -> np.ndarray:
    """The value of the token `step` places on, or 0 outside the sentence."""
    there = np.arange(len(values)) + step
    inside = batch.sentence.take(there, mode="clip") == batch.sentence
    return values.take(there, mode="clip") * (inside & (there >= 0) & (there < len(values)))
