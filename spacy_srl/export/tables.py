"""Frames as rows: plain records for pandas, and CSV for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy.tokens import Doc

from ..frames.layout import Layout, passages
from ..frames.records import PARTICLE_ROLES, Arg, get_propositions
from ..frames.rolesets import MODIFIERS, describe_role, describe_roleset
from ..frames.views import extent, head_index, join_pieces

Record = dict[str, Any]

_FRAME = ["doc_id", "predicate", "particles", "roleset", "kind", "negated", "modal", "frame_score"]
_PLACE = ["predicate_start_char", "predicate_end_char", "sentence_start_char", "sentence"]
_ARGUMENT = ["role", "text", "head", "score", "start_char", "end_char", "head_start_char"]
_ROLES = [*(f"ARG{n}" for n in range(6)), *(f"ARGM-{tag}" for tag in MODIFIERS)]
_DETAILS = ("head", "score", "start_char", "end_char")
_SEPARATOR = " | "


def argument_records(docs: Doc | Iterable[Doc], *, descriptions: bool = False) -> list[Record]:
    """One record for each argument.

    `doc_id` is `doc.user_data["id"]`, or else the Doc's position. `descriptions` needs the frame
    files.
    """
    records = []
    for doc, layout, frame, args in _frames(docs, descriptions):
        for arg in args:
            head = head_index(doc, arg)
            values = (
                arg.role,
                layout.text(*extent(arg)),
                layout.words[head],
                round(arg.score, 4),
                *layout.characters(*extent(arg)),
                layout.offset + layout.starts[head],
            )
            records.append({**frame, **dict(zip(_ARGUMENT, values))})
            if descriptions:
                records[-1]["role_description"] = describe_role(frame["roleset"], arg.role)
    return records


def frame_records(docs: Doc | Iterable[Doc], *, descriptions: bool = False) -> list[Record]:
    """One record for each frame, with the text of each role that it has under the role's name.

    The text is on one line, with its `C-` pieces, and " | " parts arguments that share a role. Keys
    such as `ARG0_head` give the head, score and offsets of the role's first span.
    """
    records = []
    for doc, layout, frame, args in _frames(docs, descriptions):
        for pieces in join_pieces(args):
            first = pieces[0]
            role = first.role.removeprefix("C-")
            text = " ".join(word for p in pieces for word in layout.text(*extent(p)).split())
            if role in frame:
                frame[role] += _SEPARATOR + text
                continue
            head = layout.words[head_index(doc, first)]
            details = head, round(first.score, 4), *layout.characters(*extent(first))
            frame[role] = text
            frame.update({f"{role}_{name}": value for name, value in zip(_DETAILS, details)})
        records.append(frame)
    return records


def argument_columns(descriptions: bool) -> list[str]:
    described = ["frame_description", "role_description"] if descriptions else []
    return [*_FRAME[:4], *_ARGUMENT[:4], *described, *_FRAME[4:], *_ARGUMENT[4:], *_PLACE]


def frame_columns(descriptions: bool) -> list[str]:
    """A stream cannot know its roles in advance: those not listed here go into `other_roles`."""
    described = ["frame_description"] if descriptions else []
    details = [f"{role}_{name}" for name in _DETAILS for role in _ROLES]
    return [*_FRAME, *described, *_ROLES, "other_roles", *_PLACE, *details]


def csv_header(columns: Sequence[str]) -> str:
    """The byte order mark tells a spreadsheet that the file is UTF-8."""
    return "\ufeff" + ",".join(columns) + "\r\n"


def csv_rows(records: Iterable[Record], columns: Sequence[str]) -> str:
    out = io.StringIO()
    # Python 3.10 cannot write a NUL without an escape character. This one is in no text.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC, escapechar="\ud800")
    known = set(columns)
    for record in records:
        others = [key for key in record if key not in known and f"{key}_head" in record]
        cells = {**record, "other_roles": _SEPARATOR.join(f"{k}: {record[k]}" for k in others)}
        writer.writerow([_inert(cells.get(column)) for column in columns])
    return out.getvalue()


def _inert(cell: Any) -> Any:
    """An apostrophe keeps a spreadsheet from taking text for a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell


def _frames(
    docs: Doc | Iterable[Doc], descriptions: bool
) -> Iterator[tuple[Doc, Layout, Record, list[Arg]]]:
    for position, doc in enumerate([docs] if isinstance(docs, Doc) else docs):
        layout = Layout(doc)
        for (start, end), propositions in passages(get_propositions(doc)):
            sentence = layout.text(start, end).rstrip()
            for at, roleset, unsorted, _, kind, score in propositions:
                args = sorted(unsorted, key=extent)
                modals = (layout.text(*extent(a)) for a in args if a.role == "ARGM-MOD")
                values = (
                    doc.user_data.get("id", position),
                    layout.words[at],
                    " ".join(layout.text(*extent(a)) for a in args if a.role in PARTICLE_ROLES),
                    roleset,
                    kind,
                    any(a.role == "ARGM-NEG" for a in args),
                    next(modals, None),
                    round(score, 4),
                    *layout.characters(at, at + 1),
                    layout.offset + layout.starts[start],
                    sentence,
                )
                frame = dict(zip(_FRAME + _PLACE, values))
                if descriptions:
                    frame["frame_description"] = describe_roleset(roleset)
                yield doc, layout, frame, [a for a in args if a.role not in PARTICLE_ROLES]
