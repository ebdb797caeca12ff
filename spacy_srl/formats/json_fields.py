"""Taking values from a JSON object that a person may have written, with errors that name them."""

import json
from typing import Any

_REQUIRED: Any = object()
_TYPES = {str: "a string", int: "a whole number", float: "a number", list: "a list"}


def get_field(record: Any, name: str, kind: type, default: Any = _REQUIRED) -> Any:
    """Return the field `name`, which must be of type `kind`. Null is the same as absent."""
    if not isinstance(record, dict):
        raise ValueError(f"expected an object, not {json.dumps(record)[:40]}.")
    value = record.get(name)
    if value is None:
        if default is _REQUIRED:
            raise ValueError(f'"{name}" is missing.')
        return default
    if kind in (int, float) and type(value) in (int, float) and value == value // 1:
        return kind(value)
    if type(value) is not kind:
        expected = _TYPES.get(kind, "true or false")
        raise ValueError(f'"{name}" must be {expected}, not {json.dumps(value)[:40]}.')
    return value


def get_offsets(record: dict[str, Any], start: str, end: str) -> tuple[int, int] | None:
    """Return the two fields with these names, or None if the record has neither."""
    if record.get(start) is None and record.get(end) is None:
        return None
    return get_field(record, start, int), get_field(record, end, int)


def token_range(pair: Any, size: int) -> tuple[int, int]:
    """Return `pair` as a start and an end, which must lie within `size` tokens."""
    match pair:
        case [int() | float() as start, int() | float() as end]:
            if start % 1 == end % 1 == 0 and 0 <= start < end <= size:
                return int(start), int(end)
    raise ValueError(f"{json.dumps(pair)[:40]} is not a start and an end within the {size} tokens.")
