"""Hashes indicator features. A feature is a uint64 key, of its template's name and its values."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from spacy.strings import get_string_id

from ..batch.batch import Batch

_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def key(name: str, *values: np.ndarray) -> np.ndarray:
    """Return the keys of one template. The values are integer or boolean arrays that broadcast."""
    keys = np.array([get_string_id(name)], dtype=np.uint64)
    for value in values:
        keys = (keys ^ value.astype(np.uint64, copy=False)) * _MIX
        keys ^= keys >> _HALF
    return keys


def slots(keys: np.ndarray, size: int) -> np.ndarray:
    """Return the keys' positions in a hash table of that size."""
    return (keys % np.uint64(size)).view(np.int64)


def key_numbers(known: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Return each key's position in the sorted `known`, counting from 1, or 0 if it is absent."""
    if not len(known):
        return np.zeros(keys.shape, dtype=np.int64)
    found = known.searchsorted(keys)
    return np.where(known.take(found, mode="clip") == keys, found + 1, 0)


def frequent_keys(groups: Iterable[np.ndarray], min_count: int) -> np.ndarray:
    """Return the sorted keys that occur at least `min_count` times in all the arrays together."""
    keys, counts = np.unique(np.concatenate([g.ravel() for g in groups]), return_counts=True)
    return keys[counts >= min_count]


class Bags(NamedTuple):
    """The features of `size` items, each of which may have any number.

    item, keys: (features,) the item that has each feature, and the feature's key.
    repeat: (outputs,) the item of each output, if an item serves several.
    """

    item: np.ndarray
    keys: np.ndarray
    size: int
    repeat: np.ndarray | None = None

    @classmethod
    def of(cls, single: Iterable[np.ndarray], *several: tuple[np.ndarray, np.ndarray]) -> "Bags":
        """Collect the keys of several templates.

        single: the (items,) keys of each template that has one value an item.
        several: the (item, keys) of each other template.
        """
        parts = [(np.arange(len(keys)), keys) for keys in single]
        items, keys = zip(*parts, *several)
        return cls(np.concatenate(items), np.concatenate(keys), len(items[0]))


def keys_by_name(prefix: str, values: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """Return the keys of a template for each of the values, named by the prefix and its name."""
    return [key(f"{prefix} {name}", value) for name, value in values.items()]


def token_values(batch: Batch) -> dict[str, np.ndarray]:
    """Return the hashes of each token's word, lemma, tag and relation, by those names.

    The word stands in for a missing lemma, and the coarse tag for a missing fine one.
    """
    columns = batch.columns
    word, lemma = columns["ORTH"], columns.get("LEMMA", columns["ORTH"])
    return {
        "word": word,
        "lemma": np.where(lemma == 0, word, lemma),
        "tag": np.where(columns["TAG"] == 0, columns["POS"], columns["TAG"]),
        # Treebanks and parsers disagree on the name of the root's relation.
        "relation": np.where(batch.tree.is_root, np.uint64(0), columns["DEP"]),
    }


def neighbour_values(batch: Batch, values: np.ndarray, step: int) -> np.ndarray:
    """Return the value of the token `step` places on, or 0 outside the sentence."""
    there = np.arange(len(values)) + step
    inside = batch.sentence.take(there, mode="clip") == batch.sentence
    return values.take(there, mode="clip") * (inside & (there >= 0) & (there < len(values)))
