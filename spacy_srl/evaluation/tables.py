"""Figures as plain-text tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from wasabi import table

FIGURES = ("correct", "predicted", "gold", "precision", "recall", "f1")


def figure_table(
    title: str, rows: Mapping[str, Mapping[str, Any]], columns: Sequence[str] = FIGURES
) -> str:
    """Return a line for each named row, with counts whole and percentages to two places."""
    cells = [[name, *(_cell(row[column]) for column in columns)] for name, row in rows.items()]
    aligns: Any = ["l", *"r" * len(columns)]
    text = table(cells, header=[title, *columns], divider=True, aligns=aligns, max_col=200)
    return text.strip("\n") + "\n"


def _cell(value: float) -> str:
    return f"{value:.2f}" if isinstance(value, float) else str(value)
