"""Reading the documents of a CSV or TSV file."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice

from .csv_header import NO_DELIMITER, SAMPLE_LINES, Header, find_header
from .rows import BadRow, Row

_MAX_CELL = 2**31 - 1
_NUL = "\ud800"  # stands in for NUL, which the csv module of Python 3.10 refuses

_Line = tuple[int, str]


def read_csv_rows(
    lines: Iterable[str], *, text_field: str, id_field: str | None, keep_fields: Sequence[str] = ()
) -> Iterator[Row | BadRow]:
    """Yield each row below the header that is not empty. A bad header is a ValueError."""
    csv.field_size_limit(_MAX_CELL)
    lines = (line.replace("\0", _NUL) for line in lines)
    sample = list(islice(lines, SAMPLE_LINES))
    if not "".join(sample).strip():
        return
    header = find_header(sample, text_field)
    text_column, id_column = header.column(text_field, "--text-field"), None
    if id_field is not None or "id" in header.names:
        id_column = header.column(id_field or "id", "--id-field")
    kept = {name: header.column(name, "--keep-fields") for name in keep_fields}
    # Unless the header has a space after each delimiter, a leading space belongs to the text.
    padded = f"{header.delimiter} " in sample[header.first_line - 1]
    body = islice(enumerate(chain(sample, lines), 1), header.last_line, None)
    for number, cells in _split(body, header, padded):
        if cells is None:
            cause = "a double quote is not closed, or is not doubled inside a quoted cell."
            yield BadRow(number, cause)
        elif not "".join(cells).strip():
            continue
        elif max(text_column, id_column or 0) < len(cells) <= len(header.names):
            cells = [cell.replace(_NUL, "\0") for cell in cells]
            fields = {name: cells[i] if i < len(cells) else None for name, i in kept.items()}
            own_id = None if id_column is None else cells[id_column]
            yield Row(number, cells[text_column], own_id, fields=fields)
        else:
            yield BadRow(
                number,
                f"too {'many' if len(cells) > len(header.names) else 'few'} cells: {len(cells)}, "
                f"but the header has {len(header.names)}. Text that holds {header.delimiter!r} or "
                "a line break needs double quotes around it.",
            )


def _split(
    lines: Iterator[_Line], header: Header, padded: bool
) -> Iterator[tuple[int, list[str] | None]]:
    """Yield each row's first line and its cells, or None for a line whose quotes are broken.

    The lines that a stray quote has swallowed are read again one by one, so each at most twice.
    """
    parse = partial(csv.reader, delimiter=header.delimiter, strict=True, skipinitialspace=padded)
    taken: list[_Line] = []

    def feed(again: list[_Line]) -> Iterator[str]:
        for line in chain(again, lines):
            taken.append(line)
            yield line[1]

    def alone(line: str) -> list[str] | None:
        try:
            return next(parse([line]))
        except csv.Error:
            often_unquoted = header.delimiter in ("\t", NO_DELIMITER)
            return _unquoted_cells(line, header) if often_unquoted else None

    again: list[_Line] = []
    while True:
        try:
            for cells in parse(feed(again)):
                if _merges_cells(taken, cells, header):
                    yield from ((n, _unquoted_cells(line, header)) for n, line in taken)
                else:
                    yield taken[0][0], cells
                taken.clear()
            return
        except csv.Error:
            # The quote that ended the swallowing may open a proper cell of several lines.
            again = [taken.pop()] if len(taken) > 1 else []
            yield from ((number, alone(line)) for number, line in taken)
            taken.clear()


def _merges_cells(lines: list[_Line], cells: list[str], header: Header) -> bool:
    """Tell whether two quote marks in the text of a TSV file were taken for a cell's quotes.

    They were if they enclose a tab, although each line is a whole row without them.
    """
    width = len(header.names)
    if header.delimiter != "\t" or (len(lines) == 1 and len(cells) == width):
        return False
    rows = [_unquoted_cells(line, header) for _, line in lines if line.strip()]
    return all(len(row) == width and row[0] for row in rows)


def _unquoted_cells(line: str, header: Header) -> list[str]:
    return line.rstrip("\r\n").split(header.delimiter)
