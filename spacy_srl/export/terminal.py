"""Frames as a table for a person at a terminal."""

import re

from spacy.tokens import Doc

from ..frames.layout import Layout, passages
from ..frames.records import PARTICLE_ROLES, Proposition, get_propositions
from ..frames.rolesets import describe_role, describe_roleset
from ..frames.views import extent

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_BOLD, _DIM = "1", "2"
_COLOURS = {"V": "1;31", "ARG0": "34", "ARG1": "32", "ARG2": "35", "ARG3": "36", "ARG4": "36"}
_MODIFIER_COLOUR = "33"


def terminal_table(doc: Doc, *, colour: bool = False, descriptions: bool = False) -> str:
    """Each sentence with its frames below it. Modifiers are named even without `descriptions`."""

    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour and text.strip() else text

    layout, propositions = Layout(doc), get_propositions(doc)
    lines = []
    if doc.user_data.get("id") is not None and not layout.offset:
        lines.append(paint(f"# {_printable(str(doc.user_data['id']))}", _DIM))
    for where, frames in passages(propositions):
        lines.append(paint(_printable(layout.text(*where)), _BOLD))
        rows = [row for frame in frames for row in _rows(layout, frame, descriptions)]
        labels, meanings = max(len(row[1]) for row in rows), max(len(row[2]) for row in rows)
        for role, label, meaning, score, text in rows:
            code = _COLOURS.get(role.removeprefix("C-").removeprefix("R-"), _MODIFIER_COLOUR)
            cells = [
                paint(label.ljust(labels), code),
                paint(meaning.ljust(meanings), _DIM),
                paint(f"{score:.2f}", _DIM),
                text,
            ]
            lines.append("  " + "  ".join(filter(None, cells)))
        lines.append("")
    if not propositions:
        lines += [paint("No frames.", _DIM), ""]
    return "\n".join(lines) + "\n"


def _rows(
    layout: Layout, frame: Proposition, descriptions: bool
) -> list[tuple[str, str, str, float, str]]:
    args = sorted(frame.args, key=extent)
    words = [(frame.predicate, frame.predicate + 1)]
    words += [extent(arg) for arg in args if arg.role in PARTICLE_ROLES]
    predicate = " ".join(layout.text(*span) for span in sorted(words))
    sense = describe_roleset(frame.roleset) if descriptions else None
    rows = [("V", _printable(frame.roleset), _short(sense), frame.score, _printable(predicate))]
    for arg in args:
        if arg.role not in PARTICLE_ROLES:
            named = descriptions or "ARGM" in arg.role
            meaning = describe_role(frame.roleset, arg.role) if named else None
            text = _printable(layout.text(*extent(arg)))
            rows.append((arg.role, f"  {_printable(arg.role)}", _short(meaning), arg.score, text))
    return rows


def _short(description: str | None, width: int = 28) -> str:
    text = _printable(description or "")
    return text if len(text) <= width else text[: width - 3] + "..."


def _printable(text: str) -> str:
    """On one line, and with nothing that a terminal would take for a command."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))
