"""Finding the header of a CSV or TSV file, which also shows the delimiter."""

import csv
from collections.abc import Iterator
from statistics import mode
from typing import NamedTuple

from .rows import missing_name

SAMPLE_LINES = 40  # the header must start in the first half of these
NO_DELIMITER = "\x1f"  # that of a file with one column
_DELIMITERS = (NO_DELIMITER, ",", ";", "\t", "|")


class Header(NamedTuple):
    """A row read as a header: its first and last line, and its cells in lower case."""

    first_line: int
    last_line: int
    delimiter: str
    names: list[str]

    @property
    def filled(self) -> int:
        """How many cells are not empty."""
        return sum(map(bool, self.names))

    def column(self, name: str, option: str) -> int:
        """Return the index of the one column with this name, which the user gave as `option`."""
        if self.names.count(_folded(name)) > 1:
            raise ValueError(f"more than one column is named {name!r}. Rename the others.")
        if _folded(name) not in self.names:
            raise ValueError(missing_name("column", name, self.names, option))
        return self.names.index(_folded(name))


def find_header(sample: list[str], text_field: str) -> Header:
    """Return the row that names `text_field` and has only titles above it, or raise a ValueError.

    sample: The first SAMPLE_LINES lines of the file, which are not all blank.
    """
    tables = [rows for delimiter in _DELIMITERS if (rows := list(_filled_rows(sample, delimiter)))]
    naming = [
        (rows, i)
        for rows in tables
        for i, row in enumerate(rows)
        if _folded(text_field) in row.names and row.first_line <= SAMPLE_LINES // 2
    ]
    found = [_as_header(*rows[i:]) for rows, i in naming if i == 0 or _follows_titles(rows, i)]
    if found:
        # A name alone on its line is a title if there is a header of several columns too.
        return min(found, key=lambda header: (header.filled == 1, header.first_line))
    names = max(map(_likely_names, tables), key=len, default=[])
    message = missing_name("column", text_field, names, "--text-field")
    if naming:
        line = min(rows[i].first_line for rows, i in naming)
        message += f" If line {line} is the header, delete the lines above it."
    raise ValueError(message)


def _filled_rows(sample: list[str], delimiter: str) -> Iterator[Header]:
    reader = csv.reader(sample, delimiter=delimiter, skipinitialspace=True)
    start = 1
    for cells in reader:
        row = Header(start, reader.line_num, delimiter, list(map(_folded, cells)))
        if row.filled:
            yield row
        start = reader.line_num + 1


def _follows_titles(rows: list[Header], at: int) -> bool:
    """Tell whether the rows above `at` are titles, and those below it a table that it fits.

    A title fills at most half as many cells as the header, or two if an empty row sets it off.
    """
    above, header, below = rows[:at], rows[at], rows[at + 1 :]
    # The end of the sample may have cut the last row short.
    fitting = sum(len(r.names) == len(header.names) or r.last_line == SAMPLE_LINES for r in below)
    if not below or 2 * fitting < len(below):
        return False
    set_off = header.first_line - above[-1].last_line > below[0].first_line - header.last_line
    return max(row.filled for row in above) <= max(header.filled // 2, 2 if set_off else 0)


def _as_header(row: Header, *below: Header) -> Header:
    """Return the row, with one more column if all the others end in a delimiter that it lacks."""
    if len(below) > 1 and all(other.names[len(row.names) :] == [""] for other in below):
        return row._replace(names=[*row.names, ""])
    return row


def _likely_names(rows: list[Header]) -> list[str]:
    """Return the first row that is as wide as most and is no title, to list in a message."""
    width = mode(len(row.names) for row in rows)
    wide = [row for row in rows if len(row.names) == width]
    return next((row for row in wide if row.filled > 1), wide[0]).names


def _folded(name: str) -> str:
    return name.strip().casefold()
