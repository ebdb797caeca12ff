"""Telling the column formats apart by their content."""

from collections.abc import Iterable

from .columns import Block


def column_format(blocks: Iterable[Block]) -> str | None:
    """The format that the first telling sentence is in."""
    guess = None
    for block in blocks:
        first, width = block.rows[0], block.width()
        if first[0] == "1" or first[0].startswith(("1-", "0.")):
            tokens = [row for row in block.rows if row[0].isdecimal() and len(row) >= width]
            if found := _numbered_format(tokens, width):
                return found
            guess = "up1-en" if width >= 8 else None
        elif len(first) >= 8 and first[1].isdecimal() and first[2].isdecimal():
            return "gold_conll"
        elif any(row[-1] == "-" or row[-1].endswith(("*", ")")) for row in block.rows):
            return "props"
        elif width > 1:
            return guess
    return guess


def _numbered_format(tokens: list[list[str]], width: int) -> str | None:
    def cells(column: int) -> set[str]:
        return {row[column] for row in tokens if column < len(row)} - {"_"}

    if width == 4:
        return "up2"
    if "Y" in cells(8):
        return "up1"
    if "Y" in cells(12) or (width > 10 and any(map(str.isdecimal, cells(8) | cells(9)))):
        return "conll09"
    if width == 11 or cells(8) or cells(9) or cells(10):
        return "up1-en"
    return "conll09" if width >= 13 else None
