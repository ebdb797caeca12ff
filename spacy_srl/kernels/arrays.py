"""Index arithmetic on flat arrays. Indices always live on the host, as int64."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

# A NumPy or a CuPy array, as the model's ops decide.
Array = Any
TableT = TypeVar("TableT", bound="Table")
ValueT = TypeVar("ValueT", bound=Hashable)

_DISTANCE_EDGES = np.array([-20, -12, -7, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 8, 13, 21])
N_DISTANCES = len(_DISTANCE_EDGES) + 1
_FAR = 21
_BUCKETS = _DISTANCE_EDGES.searchsorted(np.arange(-_FAR, _FAR + 1), side="right")


def offsets(lengths: np.ndarray) -> np.ndarray:
    """Return where each of several runs starts when they are laid end to end."""
    return lengths.cumsum() - lengths


def ragged(starts: np.ndarray | int, lengths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lay the ranges `start:start + length` end to end, and return (range number, value)."""
    owner = np.arange(len(lengths)).repeat(lengths)
    if len(lengths) == 1:  # as for each call on one sentence
        return owner, np.arange(len(owner)) + starts
    return owner, np.arange(len(owner)) + (starts - offsets(lengths))[owner]


def runs(is_start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the starts and lengths of the runs that a boolean array opens."""
    bounds = np.concatenate([is_start.nonzero()[0], [len(is_start)]])
    return bounds[:-1], bounds[1:] - bounds[:-1]


def changes(values: np.ndarray) -> np.ndarray:
    """Return whether each value differs from the one before. The first does."""
    changed = np.empty(len(values), dtype=bool)
    changed[:1], changed[1:] = True, values[1:] != values[:-1]
    return changed


def windows(starts: np.ndarray, lengths: np.ndarray, limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Cut each range that is longer than `limit` into near-equal parts."""
    if not len(lengths) or lengths.max() <= limit:
        return starts, lengths
    counts = -(-lengths // limit)
    owner, part = ragged(0, counts)
    first = lengths[owner] * part // counts[owner]
    return starts[owner] + first, lengths[owner] * (part + 1) // counts[owner] - first


def lookup(keys: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Return the position of each wanted value in `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    order = keys.argsort(kind="stable")
    found = order.take(keys[order].searchsorted(wanted), mode="clip")
    return np.where(keys[found] == wanted, found, -1)


def distinct(values: Iterable[ValueT]) -> tuple[list[ValueT], np.ndarray]:
    """Return the different values in order of appearance, and each one's position among them."""
    seen: dict[ValueT, int] = {}
    positions = [seen.setdefault(value, len(seen)) for value in values]
    return list(seen), np.array(positions, dtype=np.int64)


def best_in_group(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Return the position of each group's highest value, by group. The first wins a tie."""
    order = np.lexsort((-values, groups))
    return order[changes(groups[order])]


def distance_bucket(distance: np.ndarray) -> np.ndarray:
    """Return signed distances as `N_DISTANCES` classes, which widen away from 0."""
    return _BUCKETS.take(distance + _FAR, mode="clip")


def columns_of(rows: Iterable[bytes], count: int) -> np.ndarray:
    """Return (values, count) int64 columns, from the bytes of `count` rows end to end."""
    return np.frombuffer(b"".join(rows), dtype=np.int64).reshape(count, -1).T


def objects(values: Sequence[Any]) -> np.ndarray:
    """Return the values as an array of objects, so that indexing copies no strings."""
    return np.fromiter(values, dtype=object, count=len(values))


@dataclass
class Table:
    """The base of dataclasses whose fields are arrays of one length, indexed together."""

    def __len__(self) -> int:
        return len(next(iter(vars(self).values())))

    def __getitem__(self: TableT, rows: np.ndarray) -> TableT:
        return type(self)(*[column[rows] for column in vars(self).values()])

    @classmethod
    def concatenate(cls: type[TableT], tables: Sequence[TableT]) -> TableT:
        """Return one table with the rows of all."""
        return cls(*map(np.concatenate, zip(*[vars(table).values() for table in tables])))
