"""The "spans" view: the sentence once for each frame, with that frame's spans marked."""

from html import escape

from spacy.tokens import Doc

from ...frames.records import Proposition
from ...frames.text import DocText, extent
from ..excerpts import disjoint_spans
from .roles import hover_text, role_class


def draw_lines(doc: Doc, text: DocText, start: int, end: int, frames: list[Proposition]) -> str:
    """Return tokens `start:end` as HTML, once for each of their frames."""
    return "".join(_line(text, start, end, frame) for frame in frames)


def _line(text: DocText, start: int, end: int, frame: Proposition) -> str:
    own = [a.role for a in frame.args if extent(a) == (frame.predicate, frame.predicate + 1)]
    parts, at = [], text.starts[start]
    for arg in disjoint_spans(frame):
        first, last = extent(arg)
        label = " ".join(["V", *own]) if arg.role == "V" else arg.role
        parts += [
            escape(text.whole[at : text.starts[first]]),
            f'<mark class="{role_class(arg.role)}" '
            f'title="{hover_text(frame.roleset, arg.role, arg.score)}">'
            f"{escape(text.text(first, last))}<small>{escape(label)}</small></mark>",
        ]
        at = text.ends[last - 1]
    parts.append(escape(text.whole[at : text.ends[end - 1]]))
    return (
        f'<div class="srl-frame"><b title="{hover_text(frame.roleset, "V", frame.score)}">'
        f'{escape(frame.roleset)}</b><span dir="auto">{"".join(parts)}</span></div>'
    )
