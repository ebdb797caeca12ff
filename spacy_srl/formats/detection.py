"""Telling a corpus's format by its name and content, and noticing roles that were not read."""

import re
from collections.abc import Iterable
from pathlib import Path

from ..files import open_input, suffix
from . import conllu, fipb
from .columns import Block, read_blocks
from .named_columns import declared_columns

_SUFFIXES = {
    ".spacy": "spacy",
    ".jsonl": "jsonl",
    ".conll09": "conll09",
    ".conll2009": "conll09",
    ".conllu": "up1-en",
    ".conllup": "up2",
    ".props": "props",
}
# .gold_conll, .gold_skel, .v4_auto_conll, .v9_gold_parse_conll and so on.
_ONTONOTES_SUFFIX = re.compile(r"\.(\w+_)?(gold|auto)\w*_(conll|skel)")
_JSON_START = re.compile(rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"')
_UP2_CELL = re.compile(r".+:\d+(-\d+)?")

_ROLE = r"(?:(?i:(?:PB)?ARG[-_:]?(?:\d|M[-_:]\w+))|A\d|AM-[A-Z]+)"
_ROLESET = r"[^\W\d][\w-]*\.\d\d?"
# These are roles in any column, and the others only after the columns of words and syntax.
_SURE_SIGN = re.compile(rf"\((?:V|{_ROLE})\*|{fipb.SENSE}")
_SIGN = re.compile(
    rf"{_ROLE}(?:-\w+|:\d+(?:-\d+)?)?|\d+:{_ROLE}|{_ROLESET}"
    rf"|(?i:\w*(?:role|srl|sense|frame|pred|prop|arg)\w*)=(?:(?:\d+:)?{_ROLE}(?::\d+)?|{_ROLESET})"
)


def named_format(path: Path) -> str | None:
    """Return the format that the file's suffix stands for, if any."""
    ending = suffix(path)
    if path.name.lower().removesuffix(".gz").endswith(".tbf.xml"):
        return "ancora"
    return "gold_conll" if _ONTONOTES_SUFFIX.fullmatch(ending) else _SUFFIXES.get(ending)


def has_corpus_suffix(path: Path) -> bool:
    """Tell whether the file is named like a corpus, even if not like one of a certain format."""
    return named_format(path) is not None or suffix(path) == ".conll"


def content_format(path: Path) -> str | None:
    """Return the format that a text file's content is in, if it is a known one."""
    with open_input(path) as stream:
        if _JSON_START.match(stream.read(4096)):
            return "jsonl"
    found = _column_format(read_blocks(path))
    if found != "conllu":
        return found
    # Any number of sentences may come before the first with a predicate.
    sense = fipb.SENSE.encode()
    with open_input(path) as stream:
        return "fipb" if any(sense in line for line in stream) else "up1-en"


def refuse_unread_roles(path: Path, format: str) -> None:
    """Fail if a column file, in which the reader of `format` found no predicate, shows some."""
    for block in read_blocks(path):
        for i, row in enumerate(block.rows):
            signs = [entry for cell in row[8:] if cell != "_" for entry in cell.split("|")]
            found = _SURE_SIGN.search("\t".join(row)) or next(
                filter(None, map(_SIGN.fullmatch, signs)), None
            )
            if found:
                raise block.error(
                    i,
                    f"{found[0]!r} looks like part of a frame, but the file has no frames when "
                    f"read as {format}. Name its format with --from. `--from conllu` reads a "
                    "treebank without roles.",
                )


def _column_format(blocks: Iterable[Block]) -> str | None:
    """Return the format that the first telling sentence is in."""
    guess = None
    for block in blocks:
        first, width, names = block.rows[0], block.width(), declared_columns(block)
        if names and tuple(names) != conllu.COLUMNS:
            return "conllup" if "FORM" in names else "up2"
        if first[0] == "1" or first[0].startswith(("1-", "0.")):
            tokens = [row for row in block.rows if row[0].isdecimal() and len(row) >= width]
            if found := _numbered_format(tokens, width):
                return found
            guess = "conllu" if width >= 8 else None
        elif len(first) >= 8 and first[1].removeprefix("-").isdecimal() and first[2].isdecimal():
            return "gold_conll"
        elif any(row[-1] == "-" or row[-1].endswith(("*", ")")) for row in block.rows):
            return "props"
        elif width > 1:
            return guess
    return guess


def _numbered_format(tokens: list[list[str]], width: int) -> str | None:
    def cells(column: int) -> set[str]:
        return {row[column] for row in tokens if column < len(row)} - {"_", "-"}

    if width == 4:
        return "up2"
    if "Y" in cells(8):
        return "up1"
    if cells(12) & {"Y", "?"} or (width > 10 and any(map(str.isdecimal, cells(8) | cells(9)))):
        return "conll09"
    roles = cells(11) | cells(12)
    has_tree = any(map(str.isdecimal, cells(6)))
    if width == 13 and (roles or has_tree) and all(map(_UP2_CELL.fullmatch, roles)):
        return "conllup"
    if width == 11 or cells(8) or cells(9) or cells(10):
        return "conllu" if width == 10 else "up1-en"
    return "conll09" if width >= 13 else None
