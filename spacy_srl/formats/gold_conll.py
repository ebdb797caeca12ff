"""The `.gold_conll` and `.gold_skel` columns of PropBank's releases."""

from collections.abc import Iterable, Iterator

from ..annotation import Sentence
from ..records import Proposition
from .brackets import read_brackets
from .columns import Block


def read(blocks: Iterable[Block]) -> Iterator[Sentence]:
    for block in blocks:
        block.require_columns(8)
        size = len(block.rows)
        predicates = [i for i, row in enumerate(block.rows) if row[7] != "-"]
        columns = block.role_columns(8, len(predicates))
        propositions = [
            Proposition(i, block.rows[i][7], read_brackets(block, column, i), (0, size))
            for i, column in zip(predicates, columns)
        ]
        yield Sentence(block.column(3), propositions=propositions, predicates=predicates)
