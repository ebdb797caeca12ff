"""The `.gold_conll` and `.gold_skel` columns of PropBank's releases and of OntoNotes.

Both start with document, sentence or part, token, word, tag, constituents and lemma. PropBank
goes on with the roleset and the roles. OntoNotes (CoNLL-2012) has the sense's number, the word
sense, the speaker, entities, the roles and coreference.
"""

from collections.abc import Iterable, Iterator

from ..frames.records import Proposition
from .annotation import Sentence
from .brackets import bracket_column, read_brackets
from .columns import Block
from .comments import read_covered, with_covered
from .writing import (
    Place,
    fill_blanks,
    join_columns,
    replace_columns,
    roleset_column,
    target_lemma,
    without_spaces,
)

PART, TOKEN, LEMMA, SENSE, ONTONOTES_ROLES = 1, 2, 6, 7, 11
# The part number of files in which predicates were not annotated, or only chosen ones.
_UNANNOTATED = "-1"


def read(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """Yield the sentences of a file in either set of columns."""
    for block in blocks:
        block.require_columns(SENSE + 1)
        _check_numbers(block)
        ontonotes = _is_ontonotes(block.rows[0])
        predicates = [i for i, row in enumerate(block.rows) if row[SENSE] != "-"]
        first = ONTONOTES_ROLES if ontonotes else SENSE + 1
        propositions = [
            Proposition(i, _roleset(block.rows[i]), read_brackets(block, cells, i), (0, len(cells)))
            for i, cells in zip(
                predicates, block.role_columns(first, len(predicates), extra=ontonotes)
            )
        ]
        yield Sentence(
            words=block.column(3),
            tags=block.values(4, blank="-"),
            propositions=propositions,
            predicates=predicates,
            covered=() if block.rows[0][PART] == _UNANNOTATED else read_covered(block),
            document=block.rows[0][0],
            where=block.where(),
            lines={"gold_conll": block.lines},
        )


def write(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's lines in the columns that it came in, or else in PropBank's."""
    lines = sentence.lines.get("gold_conll") or _new_lines(sentence, place)
    cells = [line.split("\t") for line in lines if _is_row(line)]
    ontonotes = _is_ontonotes(cells[0])
    lemmas, senses = [row[LEMMA] for row in cells], [row[SENSE] for row in cells]
    for i, roleset in enumerate(roleset_column(sentence, "-")):
        if roleset != _roleset(cells[i]):
            lemmas[i] = "-" if roleset == "-" else target_lemma(sentence, i, roleset)
            senses[i] = roleset.rpartition(".")[2] if ontonotes else roleset
    roles = [bracket_column(sentence, proposition) for proposition in sentence.propositions]
    if ontonotes:
        *between, last = ([row[k] for row in cells] for k in (8, 9, 10, -1))
        roles = [*between, *roles, last]
    parts, *kept = ([row[k] for row in cells] for k in range(PART, LEMMA))
    if parts[0] == _UNANNOTATED and sentence.covered:
        parts = ["0" if ontonotes else str(place.in_document)] * len(cells)
    lines = replace_columns(lines, PART, [parts, *kept, lemmas, senses, *roles], _is_row)
    lines = without_spaces(lines, _is_row)
    return lines if parts[0] == _UNANNOTATED else with_covered(lines, sentence.covered)


def _check_numbers(block: Block) -> None:
    """Fail unless the token numbers rise. OntoNotes has gaps where it left tokens out."""
    part, last = block.rows[0][PART], -1
    if not part.isdecimal() and part != _UNANNOTATED:
        raise block.error(0, f"column 2 must be a number, not {part!r}")
    for i, cell in enumerate(block.column(TOKEN)):
        if not cell.isdecimal() or int(cell) <= last:
            hint = " (is a blank line missing?)" if cell == "0" else ""
            raise block.error(i, f"expected token {last + 1} in column 3, not {cell!r}{hint}")
        last = int(cell)


def _is_ontonotes(row: list[str]) -> bool:
    return len(row) > ONTONOTES_ROLES and "*" not in row[SENSE + 1]


def _is_row(line: str) -> bool:
    return line[:1] not in ("#", "")


def _roleset(row: list[str]) -> str:
    return f"{row[LEMMA]}.{row[SENSE]}" if _is_ontonotes(row) and row[SENSE] != "-" else row[SENSE]


def _new_lines(sentence: Sentence, place: Place) -> list[str]:
    size = len(sentence.words)
    return join_columns(
        ["_".join(sentence.document.lstrip("#").split()) or "-"] * size,
        [str(place.in_document)] * size,
        [str(i) for i in range(size)],
        sentence.words,
        fill_blanks(sentence.tags or sentence.pos, size, "-"),
        *([cell] * size for cell in "*--"),
    )
