"""Role columns that bracket spans: `(ARG0*`, `*`, `*)`."""

import re

from ..records import Arg
from .columns import Block

_CELL = re.compile(r"((?:\([^()*]+)*)\*((?:[^()*]*\))*)")


def read_brackets(block: Block, column: list[str], predicate: int) -> list[Arg]:
    """The column's spans in text order, with the predicate itself taken out of V."""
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
