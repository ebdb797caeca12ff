"""Writing Docs as JSON records, one a line, and reading such records back."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from spacy.tokens import Doc, Span
from spacy.vocab import Vocab

from ..frames.coverage import stated_kinds
from ..frames.pieces import head_index
from ..frames.records import KINDS, PARTICLE_ROLES, Proposition, get_propositions
from ..frames.rolesets import describe_role, describe_roleset
from ..frames.text import FIELDS, MODEL, DocText, extent
from .input_file import InputFile
from .json_records import from_json
from .json_trees import tree_to_json
from .span_docs import whole_doc

_ABOUT = {"fields": FIELDS, "model": MODEL}
_STRING = re.compile(r'"(?:[^"\\]|\\.)*"?')


def to_json(
    doc: Doc | Span, *, partial: bool | None = None, descriptions: bool = False
) -> dict[str, Any]:
    """Return a Doc and its frames as JSON data, with the id in `doc.user_data["id"]`.

    A Span gives a record of its own, whose character offsets still count from its Doc's start.

    partial: True says that any predicate may be missing, so that training takes no token for a
        non-predicate, and False that none is. By default the Doc's covered kinds are kept. A Doc
        that names none is partial, since a component may have left predicates out.
    descriptions: Add what rolesets and roles mean. This needs the frame files.
    """
    doc = whole_doc(doc)
    covered: tuple[str, ...] = () if partial else KINDS
    if partial is None:
        covered = stated_kinds(doc) or ()
    layout = DocText(doc)
    propositions = get_propositions(doc)
    return {
        "id": doc.user_data.get("id"),
        **{name: doc.user_data[key] for name, key in _ABOUT.items() if key in doc.user_data},
        "offset": layout.offset,
        "text": layout.whole,
        "tokens": layout.words,
        "sentences": [list(sentence) for sentence in layout.sentences(propositions)],
        "partial": covered != KINDS,
        **({"covered": list(covered)} if covered not in ((), KINDS) else {}),
        "frames": [_frame(doc, layout, p, descriptions) for p in propositions],
        **tree_to_json(doc, layout),
    }


def read_jsonl(path: Path | str, vocab: Vocab) -> Iterator[Doc]:
    """Yield the Docs of a file of `to_json` records or hand-written ones, gzipped or not."""
    return read_jsonl_input(InputFile(str(path), Path(path), "jsonl"), vocab)


def read_jsonl_input(file: InputFile, vocab: Vocab) -> Iterator[Doc]:
    """Yield the Docs of an input's records. Errors give the file and line."""
    for place, record in _records(file):
        try:
            doc = from_json(record, vocab)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        yield doc


def holds_frames(file: InputFile) -> bool:
    """Tell whether a file starts with an annotated record, rather than with one of plain text."""
    if file.format == "jsonl" and not file.is_stream:
        with suppress(ValueError):
            for _, record in _records(file):
                return has_frames(record)
    return False


def has_frames(record: Any) -> bool:
    """Tell whether a record is annotated, rather than one of plain text."""
    frames = record.get("frames") if isinstance(record, dict) else None
    return isinstance(frames, list) and all(
        isinstance(f, dict) and "predicate" in f for f in frames
    )


def json_object(line: str) -> dict[str, Any]:
    """Return the object on one line of a JSONL file."""
    record = _parsed(line)
    if not isinstance(record, dict):
        raise ValueError("not a JSON object. Each line must be one object.")
    return record


def json_line(record: dict[str, Any]) -> str:
    """Return the record as one line, also to readers that break lines wherever Unicode allows."""
    line = json.dumps(record, ensure_ascii=False)
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


def _parsed(text: str) -> Any:
    try:
        return json.loads(text.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not JSON ({error.msg}, near {text[error.pos : error.pos + 20].strip()!r}). "
            "Each line must be one object."
        ) from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply.") from None


def _records(file: InputFile) -> Iterator[tuple[str, Any]]:
    """Yield the place and value of each record. One may take several lines, or be in a list."""
    lines = file.utf8_lines()
    for place, first in lines:
        try:
            value = _parsed(first)
        except ValueError:
            text = _until_closed(first, (line for _, line in lines))
            try:
                value = _parsed(text)
            except ValueError as error:
                raise ValueError(f"{place}: {error}") from None
        if isinstance(value, list):
            yield from ((f"{place}, record {n}", record) for n, record in enumerate(value, 1))
        else:
            yield place, value


def _until_closed(first: str, rest: Iterator[str]) -> str:
    """Return the first line, and as many more as it takes to close its brackets."""
    taken, depth = [], 0
    for line in chain([first], rest):
        taken.append(line)
        bare = _STRING.sub("", line)
        depth += sum(map(bare.count, "{[")) - sum(map(bare.count, "]}"))
        if depth <= 0:
            break
    return "".join(taken)


def _span(layout: DocText, start: int, end: int) -> dict[str, Any]:
    start_char, end_char = layout.characters(start, end)
    text = layout.text(start, end)
    return {
        "text": text,
        "start": start,
        "end": end,
        "start_char": start_char,
        "end_char": end_char,
    }


def _frame(doc: Doc, layout: DocText, frame: Proposition, descriptions: bool) -> dict[str, Any]:
    particles, arguments = [], []
    for arg in sorted(frame.args, key=extent):
        span = _span(layout, *extent(arg))
        if arg.role in PARTICLE_ROLES:
            particles.append(span)
            continue
        head, score = head_index(doc, arg), round(arg.score, 4)
        arguments.append({"role": arg.role, **span, "head": head, "score": score})
        if descriptions:
            arguments[-1]["description"] = describe_role(frame.roleset, arg.role)
    return {
        "roleset": frame.roleset,
        **({"description": describe_roleset(frame.roleset)} if descriptions else {}),
        "kind": frame.kind,
        "score": round(frame.score, 4),
        "sentence": list(frame.sentence),
        "predicate": _span(layout, frame.predicate, frame.predicate + 1),
        "particles": particles,
        "arguments": arguments,
    }
