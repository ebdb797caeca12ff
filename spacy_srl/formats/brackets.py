"""Role columns that bracket spans: `(ARG0*`, `*`, `*)`."""

import re
from collections.abc import Iterable

from ..frames.records import Arg, Proposition
from ..frames.text import extent
from .annotation import Sentence
from .columns import Block

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")


class _ReadArgs(list[Arg]):
    """A column's arguments, with its (start, end, role) brackets in the order that they close."""

    __slots__ = ("brackets",)
    brackets: list[tuple[int, int, str]]


def read_brackets(block: Block, column: list[str], predicate: int) -> list[Arg]:
    """Return the column's spans in text order, with the predicate itself taken out of V."""
    args = _ReadArgs()
    args.brackets = []
    opened: list[tuple[str, int]] = []
    for i, cell in enumerate(column):
        if cell == "*":
            continue
        if not (parts := _CELL.fullmatch(cell)):
            raise block.error(i, f"{cell!r} is not a role cell such as (ARG0*, * or *)")
        opened += [(role, i) for role in parts[1].split("(")[1:]]
        for _ in range(parts[2].count(")")):
            if not opened:
                raise block.error(i, f"{cell!r} closes a bracket that is not open")
            role, start = opened.pop()
            args.brackets.append((start, i + 1, role))
            pieces = [(start, i + 1)]
            if role == "V" and start <= predicate <= i:
                pieces = [(start, predicate), (predicate + 1, i + 1)]
            args += [Arg(role, first, last, None) for first, last in pieces if first < last]
    if opened:
        raise block.error(opened[0][1], f"the bracket ({opened[0][0]} is never closed")
    args.sort(key=lambda arg: arg.start or 0)
    return args


def verb_spans(proposition: Proposition) -> list[tuple[int, int]]:
    """Return the spans of V, with the predicate put back unless it is in a C-V."""
    start, end = proposition.predicate, proposition.predicate + 1
    spans = [extent(arg) for arg in proposition.args if arg.role == "V"]
    pieces = [extent(arg) for arg in proposition.args if arg.role == "C-V"]
    if any(first <= start < last for first, last in pieces):
        return spans
    joined = (
        min([start, *(first for first, last in spans if last == start)]),
        max([end, *(last for first, last in spans if first == end)]),
    )
    return [joined, *((first, last) for first, last in spans if last != start and first != end)]


def _new_brackets(proposition: Proposition) -> Iterable[tuple[int, int, str]]:
    spans = [(*extent(arg), arg.role) for arg in proposition.args if arg.role != "V"]
    spans += [(start, end, "V") for start, end in verb_spans(proposition)]
    return dict.fromkeys(spans)


def _outer_first(spans: Iterable[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    return sorted(spans, key=lambda span: (span[0], -span[1]))


def opened_brackets(proposition: Proposition) -> list[tuple[int, int, str]]:
    """Return each (start, end, role) in the order that it opens: as read, or as it is written."""
    args = proposition.args
    return _outer_first(
        reversed(args.brackets) if isinstance(args, _ReadArgs) else _new_brackets(proposition)
    )


def bracket_column(sentence: Sentence, proposition: Proposition) -> list[str]:
    """Return the proposition's column. An argument that has only a head spans that token."""
    opening, closing = [""] * len(sentence.words), [""] * len(sentence.words)
    around: list[tuple[int, str]] = []
    for start, end, role in _outer_first(_new_brackets(proposition)):
        while around and around[-1][0] <= start:
            around.pop()
        if around and around[-1][0] < end:
            raise ValueError(
                f"{sentence.where}: the spans {around[-1][1]} and {role} of token "
                f"{proposition.predicate + 1} cross, which brackets cannot show."
            )
        around.append((end, role))
        opening[start] += f"({role}"
        closing[end - 1] += ")"
    return [f"{before}*{after}" for before, after in zip(opening, closing)]
