"""Frames as a table for a person at a terminal."""

import re

from spacy.tokens import Doc, Span

from ..frames.pieces import split_particles
from ..frames.records import Proposition
from ..frames.rolesets import describe_role, describe_roleset
from ..frames.text import DocText
from ..pretrained.verb_classes import verb_class
from .excerpts import passages, to_excerpt

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")
_BOLD, _DIM = "1", "2"
_COLOURS = {"V": "1;31", "ARG0": "34", "ARG1": "32", "ARG2": "35", "ARG3": "36", "ARG4": "36"}
_MODIFIER_COLOUR = "33"


def terminal_table(item: Doc | Span, *, colour: bool = False, descriptions: bool = False) -> str:
    """Return each sentence with its frames below it. Only modifiers need no `descriptions`."""

    def paint(text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if colour and text.strip() else text

    doc, text, _, _, propositions = to_excerpt(item)
    lines = []
    if doc.user_data.get("id") is not None and not text.offset:
        lines.append(paint(f"# {_printable(str(doc.user_data['id']))}", _DIM))
    for where, frames in passages(propositions):
        lines.append(paint(_printable(text.text(*where)), _BOLD))
        rows = [row for frame in frames for row in _rows(doc, text, frame, descriptions)]
        labels, meanings = max(len(row[1]) for row in rows), max(len(row[2]) for row in rows)
        for role, label, meaning, score, words in rows:
            code = _COLOURS.get(role.removeprefix("C-").removeprefix("R-"), _MODIFIER_COLOUR)
            cells = [
                paint(label.ljust(labels), code),
                paint(meaning.ljust(meanings), _DIM),
                paint(f"{score:.2f}", _DIM),
                words,
            ]
            lines.append("  " + "  ".join(filter(None, cells)))
        lines.append("")
    if not propositions:
        lines += [paint("No frames.", _DIM), ""]
    return "\n".join(lines) + "\n"


def _rows(
    doc: Doc, text: DocText, frame: Proposition, descriptions: bool
) -> list[tuple[str, str, str, float, str]]:
    """Return the role, label, meaning, score and words of the predicate and of each argument."""
    particles, args = split_particles(doc, frame)
    predicate = " ".join(text.words[i] for i in sorted([frame.predicate, *particles]))
    descriptions = descriptions or verb_class(frame.roleset) is not None
    sense = describe_roleset(frame.roleset) if descriptions else None
    rows = [("V", _printable(frame.roleset), _short(sense), frame.score, _printable(predicate))]
    for arg in args:
        named = descriptions or "ARGM" in arg.role
        meaning = describe_role(frame.roleset, arg.role) if named else None
        words = _printable(text.of(arg))
        rows.append((arg.role, f"  {_printable(arg.role)}", _short(meaning), arg.score, words))
    return rows


def _short(description: str | None, width: int = 28) -> str:
    text = _printable(description or "")
    return text if len(text) <= width else text[: width - 3] + "..."


def _printable(text: str) -> str:
    """Return the text on one line, with nothing that a terminal would take for a command."""
    return _CONTROLS.sub("\ufffd", " ".join(text.split()))
