"""Frames as HTML, for a notebook or a page of its own."""

from collections.abc import Iterator
from html import escape
from importlib.resources import files

from ...frames.text import DocText
from ..excerpts import Docs, Excerpt, numbered_items, passages, to_excerpt
from .arcs import draw_arcs
from .lines import draw_lines

STYLES = {"spans": draw_lines, "arcs": draw_arcs}
PAGE_END = "</div>\n</body>\n</html>\n"


class Html(str):
    """A string of HTML that a notebook shows as such."""

    def _repr_html_(self) -> str:
        return str(self)


def render(docs: Docs, style: str = "spans", *, page: bool = False) -> Html:
    """Draw the frames of a Doc, a Span or many as HTML.

    The style "spans" has a line for each frame, and "arcs" leads from predicates to heads.
    The HTML has no scripts and loads nothing. With `page` it is a whole document.
    """
    if style not in STYLES:
        raise ValueError(f"style must be 'spans' or 'arcs', not {style!r}.")
    body = sections(docs, style)
    return Html(page_start() + body + PAGE_END if page else f"{_start()}{body}</div>")


def page_start(title: str = "Semantic roles") -> str:
    """Return a page's markup up to its first section."""
    return (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n</head>\n<body>\n{_start()}"
    )


def sections(docs: Docs, style: str) -> str:
    """Return the markup that stands between `page_start()` and `PAGE_END`."""
    parts, titled = [], None
    for _, item, _ in numbered_items(docs):
        excerpt = to_excerpt(item)
        name = excerpt.doc.user_data.get("id")
        is_new = item is excerpt.doc or excerpt.doc is not titled
        if name is not None and not excerpt.text.offset and is_new:
            parts.append(f'<h2 class="srl-id">{escape(str(name))}</h2>\n')
            titled = excerpt.doc
        parts += _sentences(excerpt, style)
    return "".join(parts)


def _start() -> str:
    css = (files(__name__) / "frames.css").read_text(encoding="utf-8")
    # The other classes keep a notebook from setting the text between two prices as a formula.
    return f'<style>\n{css}</style>\n<div class="srl tex2jax_ignore mathjax_ignore">\n'


def _sentences(excerpt: Excerpt, style: str) -> Iterator[str]:
    doc, text, shown, last, propositions = excerpt
    for (start, end), frames in passages(propositions):
        yield _plain(text, shown, start)
        yield f'<div class="srl-sentence">{STYLES[style](doc, text, start, end, frames)}</div>\n'
        shown = max(shown, end)
    yield _plain(text, shown, last)


def _plain(text: DocText, start: int, end: int) -> str:
    words = text.text(start, end).strip() if start < end else ""
    return words and f'<div class="srl-sentence srl-plain" dir="auto">{escape(words)}</div>\n'
