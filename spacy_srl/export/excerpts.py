"""The stretches of text that the exporters show, each with its frames."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from spacy.tokens import Doc, Span

from ..frames.records import Arg, Proposition, get_propositions
from ..frames.text import DocText, extent
from ..frames.views import span_propositions, span_text

# Repeating a longer "sentence" for each of its frames would take quadratic time and space.
MAX_PASSAGE = 250

Docs = Doc | Span | Iterable[Doc | Span]


class Excerpt(NamedTuple):
    """Tokens `start:end` of a Doc, with the frames whose predicates lie there.

    All indices are the Doc's, and an argument may lie outside the excerpt.
    """

    doc: Doc
    text: DocText
    start: int
    end: int
    propositions: list[Proposition]


def to_excerpt(item: Doc | Span) -> Excerpt:
    """Return the excerpt that a Doc or a Span covers, or raise a TypeError for anything else."""
    if isinstance(item, Doc):
        return Excerpt(item, DocText(item), 0, len(item), get_propositions(item))
    if isinstance(item, Span):
        return Excerpt(item.doc, span_text(item), item.start, item.end, span_propositions(item))
    hint = " Label a string first: nlp(text)." if isinstance(item, str) else ""
    raise TypeError(f"Expected a Doc or a Span, not {type(item).__name__}.{hint}")


def numbered_excerpts(docs: Docs) -> Iterator[tuple[int, Excerpt]]:
    """Yield each item's excerpt and its Doc's position, which consecutive Spans of it share."""
    position, previous = -1, None
    for item in [docs] if isinstance(docs, Doc | Span | str) else docs:
        excerpt = to_excerpt(item)
        position += isinstance(item, Doc) or excerpt.doc is not previous
        previous = excerpt.doc
        yield position, excerpt


def passages(
    propositions: Iterable[Proposition],
) -> Iterator[tuple[tuple[int, int], list[Proposition]]]:
    """Group frames by the tokens to show with them: the sentence, or part of a very long one."""
    return ((where, list(group)) for where, group in groupby(propositions, _passage))


def _passage(proposition: Proposition) -> tuple[int, int]:
    start, end = proposition.sentence
    if end - start > MAX_PASSAGE:
        start, end = proposition.predicate, proposition.predicate + 1
    for first, last in map(extent, proposition.args):
        if first < start or last > end:
            start, end = min(start, first), max(end, last)
    return start, end


def disjoint_spans(proposition: Proposition) -> list[Arg]:
    """Return a frame's spans in text order and without overlap, for marking them in a line.

    The predicate and its adjoining particles are one `V`. Spans overlap where a noun is its own
    argument, or tokens have been merged. Then `V`, or else the earlier one, keeps the tokens, and
    a span with none left is dropped.
    """
    at = proposition.predicate
    last = max([at + 1, *(extent(a)[1] for a in proposition.args if a.role == "V")])
    marked, done = [Arg("V", at, last, at, proposition.score)], 0
    for arg in sorted(proposition.args, key=extent):
        start, end = extent(arg)
        start = max(start, done)
        if start < last and end > at:
            start, end = (start, at) if start < at else (last, end)
        if start < end:
            role = "C-V" if arg.role == "V" else arg.role
            marked.append(Arg(role, start, end, arg.head, arg.score))
            done = end
    return sorted(marked, key=extent)
