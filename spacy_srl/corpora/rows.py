"""The rows of a file with one document a row, and the reader for JSONL."""

import json
import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from ..formats.input_file import UNDECODED
from ..formats.jsonl import json_object


class Row(NamedTuple):
    """A document that starts on `line` of its file."""

    line: int
    text: str
    id: Any = None
    is_sentence: bool = False


class BadRow(NamedTuple):
    """A row that cannot be read, and why."""

    line: int
    cause: str


def read_jsonl_rows(
    lines: Iterable[str], *, text_field: str, id_field: str | None, sentence_field: str | None
) -> Iterator[Row | BadRow]:
    """Yield a row for each line that is not blank. `texts.ReadOptions` explains the fields."""
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        if number == 1 and (line.strip() in ("[", "{") or line.startswith("[{")):
            raise ValueError(
                "this is one JSON value, not one object a line. `jq -c '.[]'` converts an array."
            )
        try:
            record = json_object(line)
            field = text_field
            if sentence_field and field not in record and sentence_field in record:
                field = sentence_field
            for option, name in ("--text-field", field), ("--id-field", id_field):
                if name is not None and name not in record:
                    raise ValueError(missing_name("field", name, record, option))
            text, own_id = record[field], _storable_id(record.get(id_field or "id"))
            if not isinstance(text, str):
                raise ValueError(f"{field!r} is {json.dumps(text)[:40]}, not a string.")
            # A surrogate that is in the line itself stands for a byte of another encoding.
            if (half := UNDECODED.search(f"{own_id}{text}")) and half[0] not in line:
                raise ValueError(
                    f"\\u{ord(half[0]):x} is half of a character, as when an emoji is cut in two. "
                    "Delete it."
                )
        except (ValueError, RecursionError) as error:
            yield BadRow(number, str(error))
        else:
            yield Row(number, text, own_id, is_sentence=field != text_field)


def missing_name(what: str, wanted: str, names: Iterable[str], option: str) -> str:
    """Return the message that a field or column is missing, with the names that there are."""
    listed = ", ".join(repr(name[:30]) for name in islice(names, 12))
    return f"no {what} {wanted!r} among {listed or 'none'}. Choose one with {option}."


def _storable_id(value: Any) -> Any:
    """Return an id that every output format can hold.

    NaN is how pandas writes a missing value. What strict JSON or a .spacy file cannot hold, such
    as an integer of over 64 bits, is kept as its JSON text.
    """
    if isinstance(value, float) and math.isnan(value):
        return None
    return value if _is_storable(value) else json.dumps(value)


def _is_storable(value: Any) -> bool:
    if isinstance(value, int):
        return -(2**63) <= value < 2**64
    if isinstance(value, float):
        return math.isfinite(value)
    if isinstance(value, list | dict):
        return all(map(_is_storable, value.values() if isinstance(value, dict) else value))
    return True
