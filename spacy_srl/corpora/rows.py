"""The rows of a file with one document a row, and the reader for JSONL."""

import json
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from ..formats.input_file import UNDECODED
from ..formats.jsonl import has_frames, json_object

# A field that is to be kept must be in one of so many first lines, or else it is misspelt.
_FIELD_SAMPLE = 1000


class Row(NamedTuple):
    """A document that starts on `line` of its file. `texts.Text` explains the fields."""

    line: int
    text: str
    id: Any = None
    is_sentence: bool = False
    fields: dict[str, Any] | None = None
    record: dict[str, Any] | None = None


class BadRow(NamedTuple):
    """A row that cannot be read, and why."""

    line: int
    cause: str


def read_jsonl_rows(
    lines: Iterable[str],
    *,
    text_field: str,
    id_field: str | None,
    sentence_field: str | None,
    keep_fields: Sequence[str] = (),
    keep_frames: bool = False,
) -> Iterator[Row | BadRow]:
    """Yield a row for each line that is not blank. `texts.ReadOptions` explains the fields."""
    seen: dict[str, None] = {}
    for number, line in enumerate(lines, 1):
        if number == _FIELD_SAMPLE:
            _require_fields(keep_fields, seen)
        if not line.strip():
            continue
        if number == 1 and (line.strip() in ("[", "{") or line.startswith("[{")):
            raise ValueError(
                "this is one JSON value, not one object a line. `jq -c '.[]'` converts an array."
            )
        try:
            record = json_object(line)
            is_labelled = has_frames(record)
            # What `label` kept of its own input counts as the record's fields.
            if is_labelled and isinstance(record.get("fields"), dict):
                given = record | record["fields"]
            else:
                given = record
            if keep_fields and number < _FIELD_SAMPLE:
                seen |= dict.fromkeys(given)
            fields = {name: _storable(given.get(name)) for name in keep_fields}
            field = text_field
            if sentence_field and field not in record and sentence_field in record:
                field = sentence_field
            for option, name in ("--text-field", field), ("--id-field", id_field):
                if name is not None and name not in record:
                    raise ValueError(missing_name("field", name, record, option))
            text, own_id = record[field], _storable(record.get(id_field or "id"))
            if not isinstance(text, str):
                raise ValueError(f"{field!r} is {json.dumps(text)[:40]}, not a string.")
            # A surrogate that is in the line itself stands for a byte of another encoding.
            if (
                half := UNDECODED.search("".join(map(str, [own_id, text, *fields.values()])))
            ) and half[0] not in line:
                raise ValueError(
                    f"\\u{ord(half[0]):x} is half of a character, as when an emoji is cut in two. "
                    "Delete it."
                )
        except (ValueError, RecursionError) as error:
            yield BadRow(number, str(error))
        else:
            kept = record if keep_frames and is_labelled else None
            yield Row(number, text, own_id, field != text_field, fields, kept)
    _require_fields(keep_fields, seen)


def _require_fields(wanted: Iterable[str], seen: dict[str, None]) -> None:
    for name in wanted:
        if seen and name not in seen:
            raise ValueError(missing_name("field", name, seen, "--keep-fields"))


def missing_name(what: str, wanted: str, names: Iterable[str], option: str) -> str:
    """Return the message that a field or column is missing, with the names that there are."""
    listed = ", ".join(repr(name[:30]) for name in islice(names, 12))
    return f"no {what} {wanted!r} among {listed or 'none'}. Choose one with {option}."


def _storable(value: Any) -> Any:
    """Return an id or a field's value that every output format can hold.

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
