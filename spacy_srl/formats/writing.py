"""Helpers for the writers of column files."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..frames.records import Proposition
from .annotation import Sentence

UNKNOWN_SENSE = "XX"
_SPACE = re.compile(r"[^\S\t]")


class Place(NamedTuple):
    """A sentence's number in the file, from 1, and in its document, from 0."""

    number: int
    in_document: int


def fill_blanks(values: Sequence[str], size: int, blank: str = "_") -> list[str]:
    """Return a column of `size` cells, with `blank` for each value that is empty or missing."""
    return [value or blank for value in values] or [blank] * size


def token_numbers(size: int) -> list[str]:
    """Return the ID column: 1, 2, 3 and so on."""
    return [str(i + 1) for i in range(size)]


def head_cells(sentence: Sentence) -> list[str]:
    """Return the HEAD column, or an empty list if there is no tree."""
    return ["0" if head == i else str(head + 1) for i, head in enumerate(sentence.heads)]


def join_columns(*columns: Sequence[str]) -> list[str]:
    """Return the lines that these columns make."""
    return ["\t".join(cells) for cells in zip(*columns, strict=True)]


def is_token(line: str) -> bool:
    """Tell whether a line of a numbered format is a token's row."""
    return line.partition("\t")[0].isdecimal()


def replace_columns(
    lines: Iterable[str],
    keep: int,
    columns: Sequence[Sequence[str]],
    is_row: Callable[[str], bool] = is_token,
) -> list[str]:
    """Return the lines with `columns` in place of all but the first `keep` cells of each row."""
    tails = zip(*columns, strict=True)
    return [
        "\t".join([*line.split("\t")[:keep], *next(tails)]) if is_row(line) else line
        for line in lines
    ]


def without_spaces(lines: Iterable[str], is_row: Callable[[str], bool] = is_token) -> list[str]:
    """Return the lines with _ for each space in a cell, for formats that are split at any space."""
    return [_SPACE.sub("_", line) if is_row(line) else line for line in lines]


def target_lemma(sentence: Sentence, i: int, roleset: str = "") -> str:
    """Return the name of the predicate on token `i`, without spaces."""
    lemma = roleset.rpartition(".")[0] or (sentence.lemmas and sentence.lemmas[i])
    return _SPACE.sub("_", lemma or sentence.words[i].lower())


def _roleset_cell(sentence: Sentence, proposition: Proposition) -> str:
    """Return the roleset. An unknown one gets a name, since a blank cell means no predicate."""
    return proposition.roleset or f"{target_lemma(sentence, proposition.predicate)}.{UNKNOWN_SENSE}"


def roleset_column(sentence: Sentence, blank: str = "_") -> list[str]:
    """Return a column with each predicate's roleset."""
    column = [blank] * len(sentence.words)
    for proposition in sentence.propositions:
        column[proposition.predicate] = _roleset_cell(sentence, proposition)
    return column


def written_predicates(sentence: Sentence) -> list[int]:
    """Return the propositions' predicates or, in an unannotated sentence, the given ones."""
    if sentence.unannotated:
        return sentence.predicates
    return [proposition.predicate for proposition in sentence.propositions]
