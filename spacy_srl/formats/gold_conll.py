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
from .writing import Place, extended, filled, roleset_column, rows, target_lemma

LEMMA, SENSE, ONTONOTES_ROLES = 6, 7, 11


def read(blocks: Iterable[Block]) -> Iterator[Sentence]:
    for block in blocks:
        block.require_columns(SENSE + 1)
        for i, row in enumerate(block.rows):
            if row[2] != str(i):
                raise block.error(i, f"expected token {i} in column 3, not {row[2]!r}")
        if not block.rows[0][1].isdecimal():
            raise block.error(0, f"column 2 must be a number, not {block.rows[0][1]!r}")
        ontonotes = _is_ontonotes(block.rows[0])
        predicates = [i for i, row in enumerate(block.rows) if row[SENSE] != "-"]
        first = ONTONOTES_ROLES if ontonotes else SENSE + 1
        propositions = [
            Proposition(i, _roleset(block.rows[i]), read_brackets(block, cells, i), (0, len(cells)))
            for i, cells in zip(predicates, block.role_columns(first, len(predicates), ontonotes))
        ]
        yield Sentence(
            words=block.column(3),
            tags=block.values(4, "-"),
            propositions=propositions,
            predicates=predicates,
            document=block.rows[0][0],
            where=block.where(),
            lines={"gold_conll": block.lines},
        )


def write(sentence: Sentence, place: Place) -> list[str]:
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
    return extended(lines, LEMMA, [lemmas, senses, *roles], _is_row)


def _is_ontonotes(row: list[str]) -> bool:
    return len(row) > ONTONOTES_ROLES and "*" not in row[SENSE + 1]


def _is_row(line: str) -> bool:
    return line[:1] not in ("#", "")


def _roleset(row: list[str]) -> str:
    return f"{row[LEMMA]}.{row[SENSE]}" if _is_ontonotes(row) and row[SENSE] != "-" else row[SENSE]


def _new_lines(sentence: Sentence, place: Place) -> list[str]:
    size = len(sentence.words)
    return rows(
        ["_".join(sentence.document.lstrip("#").split()) or "-"] * size,
        [str(place.in_document)] * size,
        [str(i) for i in range(size)],
        [word.replace(" ", "_") for word in sentence.words],
        filled(sentence.tags or sentence.pos, size, "-"),
        *([cell] * size for cell in "*--"),
    )
