"""Role columns that bracket spans: `(ARG0*`, `*`, `*)`."""

import re

from ..frames.records import Arg, Proposition
from ..frames.text import extent
from .annotation import Sentence
from .columns import Block

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")


def read_brackets(block: Block, column: list[str], predicate: int) -> list[Arg]:
    """Return the column's spans in text order, with the predicate itself taken out of V."""
    args = []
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
            pieces = [(start, i + 1)]
            if role == "V" and start <= predicate <= i:
                pieces = [(start, predicate), (predicate + 1, i + 1)]
            args += [Arg(role, first, last, None) for first, last in pieces if first < last]
    if opened:
        raise block.error(opened[0][1], f"the bracket ({opened[0][0]} is never closed")
    return sorted(args, key=lambda arg: arg.start or 0)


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


def bracket_column(sentence: Sentence, proposition: Proposition) -> list[str]:
    """Return the proposition's column. An argument that has only a head spans that token."""
    spans = [(*extent(arg), arg.role) for arg in proposition.args if arg.role != "V"]
    spans += [(start, end, "V") for start, end in verb_spans(proposition)]
    opening, closing = [""] * len(sentence.words), [""] * len(sentence.words)
    around: list[tuple[int, str]] = []
    for start, end, role in sorted(dict.fromkeys(spans), key=lambda span: (span[0], -span[1])):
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
