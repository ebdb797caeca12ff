"""Frames as HTML, for a notebook or a page of its own."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from html import escape
from importlib.resources import files
from itertools import groupby

from spacy.tokens import Doc, Span

from ...frames.layout import Layout, passages
from ...frames.records import Proposition, get_propositions
from .arcs import draw_arcs
from .lines import draw_lines

STYLES = {"spans": draw_lines, "arcs": draw_arcs}
PAGE_END = "</div>\n</body>\n</html>\n"


class Html(str):
    """A string of HTML that a notebook shows as such."""

    def _repr_html_(self) -> str:
        return str(self)


def render(
    docs: Doc | Span | Iterable[Doc | Span], style: str = "spans", *, page: bool = False
) -> Html:
    """Draw frames. "spans" has a line for each, and "arcs" leads from predicates to heads.

    The HTML has no scripts and loads nothing. With `page` it is a whole document.
    """
    if style not in STYLES:
        raise ValueError(f"style must be 'spans' or 'arcs', not {style!r}.")
    if isinstance(docs, str):
        raise TypeError("render takes a Doc, not a string: call render(nlp(text)).")
    body = sections([docs] if isinstance(docs, Doc | Span) else docs, style)
    return Html(page_start() + body + PAGE_END if page else f"{_start()}{body}</div>")


def page_start() -> str:
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Semantic roles</title>\n</head>\n<body>\n{_start()}"
    )


def sections(items: Iterable[Doc | Span], style: str) -> str:
    """The markup that stands between `page_start()` and `PAGE_END`."""
    parts = []
    spans = (item[:] if isinstance(item, Doc) else item for item in items)
    for doc, group in groupby(spans, lambda span: span.doc):
        layout, frames = Layout(doc), get_propositions(doc)
        places = [frame.predicate for frame in frames]
        if doc.user_data.get("id") is not None and not layout.offset:
            parts.append(f'<h2 class="srl-id">{escape(str(doc.user_data["id"]))}</h2>\n')
        for span in group:
            inside = frames[bisect_left(places, span.start) : bisect_left(places, span.end)]
            parts += _sentences(span, layout, inside, style)
    return "".join(parts)


def _start() -> str:
    css = (files(__name__) / "frames.css").read_text(encoding="utf-8")
    # The other classes keep a notebook from setting the text between two prices as a formula.
    return f'<style>\n{css}</style>\n<div class="srl tex2jax_ignore mathjax_ignore">\n'


def _sentences(span: Span, layout: Layout, frames: list[Proposition], style: str) -> Iterator[str]:
    shown = span.start
    for (start, end), group in passages(frames):
        yield _plain(layout, shown, start)
        drawing = STYLES[style](span.doc, layout, start, end, group)
        yield f'<div class="srl-sentence">{drawing}</div>\n'
        shown = max(shown, end)
    yield _plain(layout, shown, span.end)


def _plain(layout: Layout, start: int, end: int) -> str:
    text = layout.text(start, end).strip() if start < end else ""
    return text and f'<div class="srl-sentence srl-plain" dir="auto">{escape(text)}</div>\n'
