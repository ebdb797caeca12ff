"""Frames as rows: plain records for pandas, and CSV for spreadsheets."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

from ..frames.pieces import (
    MODAL,
    head_index,
    is_negated,
    join_pieces,
    pieces_text,
    role_text,
    split_particles,
)
from ..frames.records import Arg
from ..frames.rolesets import MODIFIERS, describe_role, describe_roleset
from ..frames.text import extent
from ..frames.views import unlabelled_cues
from .excerpts import Docs, Excerpt, Record, add_fields, numbered_items, passages, to_excerpt

_FRAME = ["doc_id", "predicate", "particles", "roleset", "kind", "negated", "modal", "frame_score"]
_PLACE = ["predicate_start_char", "predicate_end_char", "sentence_start_char", "sentence"]
_ARGUMENT = ["role", "text", "head", "score", "start_char", "end_char", "head_start_char"]
_ROLES = [*(f"ARG{n}" for n in range(6)), *(f"ARGM-{tag}" for tag in MODIFIERS)]
_DETAILS = ("head", "score", "start_char", "end_char")
_SEPARATOR = " | "


def argument_records(
    docs: Docs, *, descriptions: bool = False, roles: Iterable[str] | None = None
) -> list[Record]:
    """Return a record for each argument in a Doc, a Span or many.

    `doc_id` is `doc.user_data["id"]`, or else the Doc's position. A Span gives the frames of its
    predicates, with its Doc's offsets. `descriptions` needs the frame files. With `roles`, all
    others are left out.
    """
    records, wanted, keys = [], _chosen(roles), argument_columns(descriptions=descriptions)
    for (doc, text, *_), frame, args in _frames(docs, descriptions, wanted, keys):
        for arg in args:
            head = head_index(doc, arg)
            values = (
                arg.role,
                text.of(arg),
                text.words[head],
                round(arg.score, 4),
                *text.characters(*extent(arg)),
                text.offset + text.starts[head],
            )
            records.append({**frame, **dict(zip(_ARGUMENT, values))})
            if descriptions:
                records[-1]["role_description"] = describe_role(frame["roleset"], arg.role)
    return records


def frame_records(
    docs: Docs, *, descriptions: bool = False, roles: Iterable[str] | None = None
) -> list[Record]:
    """Return a record for each frame in a Doc, a Span or many, with a key for each of its roles.

    A role's text is on one line, with its `C-` pieces, and " | " parts arguments that share a role.
    Keys such as `ARG0_head` give the head, score and offsets of the role's first span. The rest is
    as in `argument_records`.
    """
    records, wanted = [], _chosen(roles)
    keys = set(frame_columns(descriptions=descriptions, roles=wanted))
    for (doc, text, *_), frame, args in _frames(docs, descriptions, wanted, keys):
        for pieces in join_pieces(args):
            first = pieces[0]
            role, line = first.role.removeprefix("C-"), pieces_text(pieces, text.of)
            if role in frame:
                frame[role] += _SEPARATOR + line
                continue
            head = text.words[head_index(doc, first)]
            details = head, round(first.score, 4), *text.characters(*extent(first))
            frame[role] = line
            frame.update({f"{role}_{name}": value for name, value in zip(_DETAILS, details)})
        records.append(frame)
    return records


def argument_columns(*, descriptions: bool) -> list[str]:
    """Return the CSV columns for `argument_records`."""
    described = ["frame_description", "role_description"] if descriptions else []
    return [*_FRAME[:4], *_ARGUMENT[:4], *described, *_FRAME[4:], *_ARGUMENT[4:], *_PLACE]


def frame_columns(*, descriptions: bool, roles: Sequence[str] = ()) -> list[str]:
    """Return the CSV columns for `frame_records`.

    A stream cannot know its roles in advance. Unless they are given, rare ones share `other_roles`.
    """
    described = ["frame_description"] if descriptions else []
    details = [f"{role}_{name}" for name in _DETAILS for role in roles or _ROLES]
    return [*_FRAME, *described, *(roles or [*_ROLES, "other_roles"]), *_PLACE, *details]


def csv_header(columns: Sequence[str]) -> str:
    """Return the header row, after a byte order mark that tells a spreadsheet the encoding."""
    out = io.StringIO()
    csv.writer(out).writerow(map(_inert, columns))
    return "\ufeff" + out.getvalue()


def records_to_csv(records: Iterable[Record], columns: Sequence[str]) -> str:
    """Return the records as CSV rows with these columns."""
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
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + cell
    return cell


def _chosen(roles: Iterable[str] | None) -> tuple[str, ...]:
    return (roles,) if isinstance(roles, str) else tuple(roles or ())


def _frames(
    docs: Docs, descriptions: bool, roles: Collection[str], keys: Collection[str]
) -> Iterator[tuple[Excerpt, Record, list[Arg]]]:
    """Yield each frame's excerpt, the keys that both tables have, and its chosen arguments."""
    for doc_id, item, fields in numbered_items(docs):
        excerpt = to_excerpt(item)
        doc, text = excerpt.doc, excerpt.text
        about: Record = {}
        add_fields([about], doc, fields, keys)
        for (start, end), propositions in passages(excerpt.propositions):
            sentence = text.text(start, end).rstrip()
            for proposition in propositions:
                at, roleset, _, _, kind, score = proposition
                particles, args = split_particles(doc, proposition)
                negated, modal = unlabelled_cues(doc[at], roleset)
                values = (
                    doc_id,
                    text.words[at],
                    " ".join([text.words[i] for i in particles]),
                    roleset,
                    kind,
                    is_negated(args) or negated,
                    role_text(args, MODAL, text.of) or modal,
                    round(score, 4),
                    *text.characters(at, at + 1),
                    text.offset + text.starts[start],
                    sentence,
                )
                frame = dict(zip(_FRAME + _PLACE, values)) | about
                if roles:
                    args = [arg for arg in args if arg.role.removeprefix("C-") in roles]
                if descriptions:
                    frame["frame_description"] = describe_roleset(roleset)
                yield excerpt, frame, args
