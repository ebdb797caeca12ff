"""The "spans" view: the sentence once for each frame, with that frame's spans marked."""

from html import escape

from spacy.tokens import Doc

from ...frames.layout import Layout, marked_spans
from ...frames.records import Proposition
from ...frames.views import extent
from .roles import hover_text, role_class


def draw_lines(doc: Doc, layout: Layout, start: int, end: int, frames: list[Proposition]) -> str:
    return "".join(_line(layout, start, end, frame) for frame in frames)


def _line(layout: Layout, start: int, end: int, frame: Proposition) -> str:
    own = [a.role for a in frame.args if extent(a) == (frame.predicate, frame.predicate + 1)]
    parts, at = [], layout.starts[start]
    for arg in marked_spans(frame):
        first, last = extent(arg)
        label = " ".join(["V", *own]) if arg.role == "V" else arg.role
        parts += [
            escape(layout.whole[at : layout.starts[first]]),
            f'<mark class="{role_class(arg.role)}" '
            f'title="{hover_text(frame.roleset, arg.role, arg.score)}">'
            f"{escape(layout.text(first, last))}<small>{escape(label)}</small></mark>",
        ]
        at = layout.ends[last - 1]
    parts.append(escape(layout.whole[at : layout.ends[end - 1]]))
    return (
        f'<div class="srl-frame"><b title="{hover_text(frame.roleset, "V", frame.score)}">'
        f'{escape(frame.roleset)}</b><span dir="auto">{"".join(parts)}</span></div>'
    )
