"""One JSON object a document, and back again once a person has corrected it."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..frames.coverage import stated_kinds
from ..frames.layout import Layout
from ..frames.records import KINDS, PARTICLE_ROLES, Proposition, get_propositions
from ..frames.rolesets import describe_role, describe_roleset
from ..frames.views import extent, head_index
from .corrections import from_json
from .input_file import InputFile


def to_json(doc: Doc, *, partial: bool | None = None, descriptions: bool = False) -> dict[str, Any]:
    """Return a Doc and its frames as JSON data, with the id in `doc.user_data["id"]`.

    partial: True says that any predicate may be missing, so that training takes no token for a
        non-predicate, and False that none is. By default the Doc's covered kinds are kept. A Doc
        that names none is partial, since a component may have left predicates out.
    descriptions: Add what rolesets and roles mean. This needs the frame files.
    """
    covered = () if partial else KINDS
    if partial is None:
        covered = stated_kinds(doc) or ()
    layout = Layout(doc)
    propositions = get_propositions(doc)
    return {
        "id": doc.user_data.get("id"),
        "offset": layout.offset,
        "text": layout.whole,
        "tokens": layout.words,
        "sentences": [list(sentence) for sentence in layout.sentences(propositions)],
        "partial": covered != KINDS,
        **({"covered": list(covered)} if covered not in ((), KINDS) else {}),
        "frames": [_frame(doc, layout, p, descriptions) for p in propositions],
    }


def read_jsonl(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The Docs of a file of `to_json` objects, gzipped or not. Errors give the file and line."""
    return read_source(InputFile(str(path), Path(path), "jsonl"), vocab)


def read_source(source: InputFile, vocab: Vocab) -> Iterator[Doc]:
    for place, text in _objects(source):
        try:
            doc = from_json(json_object(text), vocab)
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None
        yield doc


def holds_frames(source: InputFile) -> bool:
    """Whether a file starts with a `to_json` object, rather than with a record of plain text."""
    if source.format == "jsonl" and not source.is_stream:
        with suppress(ValueError):
            for _, text in _objects(source):
                return {"tokens", "frames"} <= json_object(text).keys()
    return False


def json_object(line: str) -> dict[str, Any]:
    """The object on one line of a JSONL file."""
    try:
        record = json.loads(line.lstrip("\ufeff"))
    except json.JSONDecodeError as error:
        raise ValueError(
            f"not JSON ({error.msg}, near {line[error.pos : error.pos + 20].strip()!r}). "
            "Each line must be one object."
        ) from None
    except RecursionError:
        raise ValueError("the JSON is nested too deeply.") from None
    if not isinstance(record, dict):
        raise ValueError("not a JSON object. Each line must be one object.")
    return record


def json_line(record: dict[str, Any]) -> str:
    """One line, also to readers that break lines wherever Unicode allows."""
    line = json.dumps(record, ensure_ascii=False)
    for character in "\x85\u2028\u2029":
        line = line.replace(character, f"\\u{ord(character):04x}")
    return line + "\n"


def _objects(source: InputFile) -> Iterator[tuple[str, str]]:
    """The place and text of each object: one line, or indented for editing as `jq .` does it."""
    lines = source.utf8_lines()
    for place, first in lines:
        parts = [first]
        if first.strip() == "{":
            for _, line in lines:
                parts.append(line)
                if line.rstrip() == "}":
                    break
        yield place, "".join(parts)


def _span(layout: Layout, start: int, end: int) -> dict[str, Any]:
    start_char, end_char = layout.characters(start, end)
    text = layout.text(start, end)
    return {
        "text": text,
        "start": start,
        "end": end,
        "start_char": start_char,
        "end_char": end_char,
    }


def _frame(doc: Doc, layout: Layout, frame: Proposition, descriptions: bool) -> dict[str, Any]:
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
