"""What the writers of column files share."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ..frames.records import Proposition
from .annotation import Sentence

UNKNOWN_SENSE = "XX"


class Place(NamedTuple):
    """A sentence's number in the file, from 1, and in its document, from 0."""

    number: int
    in_document: int


def filled(values: Sequence[str], size: int, blank: str = "_") -> list[str]:
    """The inverse of `Block.values`."""
    return [value or blank for value in values] or [blank] * size


def numbers(size: int) -> list[str]:
    return [str(i + 1) for i in range(size)]


def head_cells(sentence: Sentence) -> list[str]:
    return [str(head + 1) for head in sentence.heads]


def rows(*columns: Sequence[str]) -> list[str]:
    return ["\t".join(cells) for cells in zip(*columns, strict=True)]


def is_token(line: str) -> bool:
    """Whether a line of a numbered format is a token's row."""
    return line.partition("\t")[0].isdecimal()


def extended(
    lines: Iterable[str],
    keep: int,
    columns: Sequence[Sequence[str]],
    is_row: Callable[[str], bool] = is_token,
) -> list[str]:
    """The lines, with `columns` in place of all but the first `keep` cells of each row."""
    tails = zip(*columns, strict=True)
    return [
        "\t".join([*line.split("\t")[:keep], *next(tails)]) if is_row(line) else line
        for line in lines
    ]


def target_lemma(sentence: Sentence, i: int, roleset: str = "") -> str:
    """The predicate's name, without spaces."""
    lemma = roleset.rpartition(".")[0] or (sentence.lemmas and sentence.lemmas[i])
    return (lemma or sentence.words[i].lower()).replace(" ", "_")


def roleset_cell(sentence: Sentence, proposition: Proposition) -> str:
    """The roleset. An unknown one gets a name, since a blank cell means no predicate."""
    return proposition.roleset or f"{target_lemma(sentence, proposition.predicate)}.{UNKNOWN_SENSE}"


def roleset_column(sentence: Sentence, blank: str = "_") -> list[str]:
    column = [blank] * len(sentence.words)
    for proposition in sentence.propositions:
        column[proposition.predicate] = roleset_cell(sentence, proposition)
    return column


def written_predicates(sentence: Sentence) -> list[int]:
    """The propositions' predicates or, in a sentence still to be labelled, the given ones."""
    if sentence.unannotated:
        return sentence.predicates
    return [proposition.predicate for proposition in sentence.propositions]
