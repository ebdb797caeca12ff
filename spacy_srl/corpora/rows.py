"""The records of JSONL and CSV files, as (line number, text, id)."""

import csv
import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ..formats.jsonl import json_object

Row = tuple[int, str, Any]
Complain = Callable[[int, str], None]

_HEADER_LINES = 20  # how far down the header may stand, below titles and blank lines
_NO_DELIMITER = "\x1f"
_MAX_CELL = 2**31 - 1


def jsonl_rows(
    lines: Iterable[str], text_field: str, id_field: str | None, complain: Complain
) -> Iterator[Row]:
    """Without `id_field`, a field "id" is taken where there is one."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if number == 1 and (line.strip() in ("[", "{") or line.startswith("[{")):
            raise ValueError(
                "this is one JSON value, not one object a line. `jq -c '.[]'` converts an array."
            )
        try:
            record = json_object(line)
            for option, field in ("--text-field", text_field), ("--id-field", id_field):
                if field is not None and field not in record:
                    raise ValueError(_missing("field", field, record, option))
            text, name = record[text_field], record.get(id_field or "id")
            if not isinstance(text, str):
                raise ValueError(f"{text_field!r} is {json.dumps(text)[:40]}, not a string.")
        except ValueError as error:
            complain(number, str(error))
        else:
            yield number, text, name


def csv_rows(
    lines: Iterable[str], text_field: str, id_field: str | None, complain: Complain
) -> Iterator[Row]:
    """The header is the first row that names `text_field`, and shows the delimiter."""
    csv.field_size_limit(_MAX_CELL)
    numbered = enumerate(lines, 1)
    top = list(islice(numbered, _HEADER_LINES))
    if not any(line.strip() for _, line in top):
        return
    at, delimiter, header = _find_header(top, text_field)
    text_column = _column(header, text_field, "--text-field")
    id_column = None
    if id_field is not None or "id" in header:
        id_column = _column(header, id_field or "id", "--id-field")
    needed = max(text_column, id_column or 0) + 1
    padded = f"{delimiter} " in top[at - 1][1]  # otherwise a leading space belongs to the text
    for number, cells in _cells(chain(top[at:], numbered), delimiter, padded, complain):
        if not "".join(cells).strip():
            continue
        if len(cells) < needed or "".join(cells[len(header) :]).strip():
            complain(
                number,
                f"{len(cells)} cells, but the header has {len(header)}. Text that holds "
                f"{delimiter!r} or a line break needs double quotes around it.",
            )
        else:
            yield number, cells[text_column], None if id_column is None else cells[id_column]


def _find_header(top: list[tuple[int, str]], field: str) -> tuple[int, str, list[str]]:
    found = [
        (number, delimiter, header)
        for number, line in top
        for delimiter in (_NO_DELIMITER, ",", ";", "\t", "|")
        if _key(field) in (header := _names(line, delimiter))
    ]
    if not found:
        first = next(line for _, line in top if line.strip())
        names = max((_names(first, delimiter) for delimiter in ",;\t|"), key=len)
        raise ValueError(_missing("column", field, names, "--text-field"))
    return found[0]


def _names(line: str, delimiter: str) -> list[str]:
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [_key(cell) for cell in cells]


def _key(name: str) -> str:
    return name.strip().casefold()


def _column(header: list[str], field: str, option: str) -> int:
    if header.count(_key(field)) > 1:
        raise ValueError(f"more than one column is named {field!r}. Rename the others.")
    if _key(field) not in header:
        raise ValueError(_missing("column", field, header, option))
    return header.index(_key(field))


def _missing(what: str, field: str, names: Iterable[str], option: str) -> str:
    listed = ", ".join(repr(name[:30]) for name in islice(names, 12))
    return f"no {what} {field!r} among {listed or 'none'}. Choose one with {option}."


def _cells(
    lines: Iterator[tuple[int, str]], delimiter: str, padded: bool, complain: Complain
) -> Iterator[tuple[int, list[str]]]:
    """The rows. The lines that a stray quote has swallowed are read again, once."""
    again: deque[tuple[int, str]] = deque()
    taken: list[tuple[int, str]] = []
    reread_to = 0

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    while True:
        try:
            for cells in csv.reader(
                feed(), delimiter=delimiter, strict=True, skipinitialspace=padded
            ):
                yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            (first, line), last = taken[0], taken[-1][0]
            cause = "a double quote is not closed, or is not doubled inside a quoted cell."
            if last > first and first < reread_to:
                complain(first, f"{cause} Lines {first} to {last} are left out.")
            else:
                again.extendleft(reversed(taken[1:]))
                reread_to = max(reread_to, last)
                if delimiter in ("\t", _NO_DELIMITER):  # such files often have no quoting
                    yield first, line.rstrip("\r\n").split(delimiter)
                else:
                    complain(first, cause)
            taken.clear()
