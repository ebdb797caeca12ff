"""Vectors for what the frame files say of rolesets and their roles. They hold none of the text."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

# ARG0 to ARG5.
N_NUMBERED = 6
# A stored integer is this many times the value.
SCALE = 32
# The vectors are given with a standard deviation of a quarter, like the layers' own embeddings.
_UNIT = np.float32(4 * SCALE)


class Descriptions:
    """Looks up fixed vectors, so that a roleset that training never shows is like similar ones.

    The stored arrays begin with a row of zeros, for what the frame files lack:
    senses: (1 + rolesets, sense width) for the roleset's name, roles and examples.
    roles: (1 + distinct descriptions, role width).
    role_rows: (1 + rolesets, N_NUMBERED) each numbered role's row in `roles`.
    """

    def __init__(self, data: Mapping[str, Any]) -> None:
        self.data = data
        self._rows = {name: i + 1 for i, name in enumerate(data["rolesets"])}

    def _rows_of(self, rolesets: Sequence[str]) -> list[int]:
        return [self._rows.get(name, 0) for name in rolesets]

    def senses(self, rolesets: Sequence[str]) -> np.ndarray:
        """Return (rolesets, sense width) vectors."""
        return self.data["senses"][self._rows_of(rolesets)] / _UNIT

    def roles(self, rolesets: Sequence[str]) -> np.ndarray:
        """Return (rolesets, N_NUMBERED, role width + 1) vectors.

        The last column is high if the roleset has that role, low if not, and 0 if it is unknown.
        """
        rows = np.array(self._rows_of(rolesets), dtype=np.int64)
        roles = self.data["role_rows"][rows]
        exists = np.where(roles > 0, 2 * SCALE, -2 * SCALE) * (rows > 0)[:, None]
        stacked = np.concatenate([self.data["roles"][roles], exists[..., None]], axis=2)
        return stacked.astype(np.float32) / _UNIT
