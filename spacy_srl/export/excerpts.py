"""The stretches of text that the exporters show, each with its frames."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from spacy.tokens import Doc, Span

from ..frames.records import Arg, Proposition, get_propositions
from ..frames.text import FIELDS, MODEL, DocText, extent
from ..frames.views import span_propositions, span_text

# Repeating a longer "sentence" for each of its frames would take quadratic time and space.
MAX_PASSAGE = 250

# Each may come with a context, as from `nlp.pipe(..., as_tuples=True)`.
Docs = Doc | Span | Iterable[Doc | Span | tuple[Doc | Span, Any]]
Record = dict[str, Any]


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
    item = _checked(item)
    if isinstance(item, Span):
        return Excerpt(item.doc, span_text(item), item.start, item.end, span_propositions(item))
    return Excerpt(item, DocText(item), 0, len(item), get_propositions(item))


def _checked(item: Any) -> Doc | Span:
    if not isinstance(item, Doc | Span):
        hint = " Label a string first: nlp(text)." if isinstance(item, str) else ""
        raise TypeError(f"Expected a Doc or a Span, not {type(item).__name__}.{hint}")
    return item


def numbered_items(docs: Docs) -> Iterator[tuple[Any, Doc | Span, Record]]:
    """Yield each item with its Doc's id and its other fields.

    A Doc without an id has its position, which consecutive Spans of it share. A context that is no
    dict becomes the field "context".
    """
    position, previous = -1, None
    for item in [docs] if isinstance(docs, Doc | Span | str) else docs:
        context: Any = {}
        if isinstance(item, tuple) and len(item) == 2:
            item, context = item
        item = _checked(item)
        doc = item.doc
        position += isinstance(item, Doc) or doc is not previous
        previous = doc
        given = context if isinstance(context, Mapping) else {"context": context}
        fields = {**doc.user_data.get(FIELDS, {}), **given}
        yield doc.user_data.get("id", position), item, fields


def field_column(name: str, columns: Collection[str]) -> str:
    """Return the column for an input's field, which must not take that of a table's own."""
    return f"input_{name}" if name in columns or name == "model" else name


def add_fields(records: list[Record], doc: Doc, fields: Record, columns: Collection[str]) -> None:
    """Put a Doc's other fields into its records, and the model's name if the Doc has it."""
    cells = {field_column(name, columns): value for name, value in fields.items()}
    if MODEL in doc.user_data:
        cells["model"] = doc.user_data[MODEL]
    for record in records if cells else ():
        record.update(cells)


def passages(
    propositions: Iterable[Proposition], *, longest: int = MAX_PASSAGE
) -> Iterator[tuple[tuple[int, int], list[Proposition]]]:
    """Group frames by the tokens to show with them: the sentence, or part of a very long one."""
    groups = groupby(propositions, lambda proposition: _passage(proposition, longest))
    return ((where, list(group)) for where, group in groups)


def _passage(proposition: Proposition, longest: int) -> tuple[int, int]:
    start, end = proposition.sentence
    if end - start > longest:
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
