"""CoNLL-2009: twelve columns of words and syntax, FILLPRED, PRED and a column per predicate."""

from collections.abc import Iterable, Iterator

from .annotation import Sentence
from .columns import Block
from .head_columns import flagged_columns, read_flagged
from .writing import (
    Place,
    fill_blanks,
    head_cells,
    join_columns,
    replace_columns,
    token_numbers,
    without_spaces,
)

# Each of these gold columns has its predicted twin to the right.
LEMMA, POS, FEAT, HEAD, DEPREL = 2, 4, 6, 8, 10
FILLPRED = 12
# The format has no comments. This fills FILLPRED in a sentence that was not annotated.
_UNKNOWN = "?"


def read(blocks: Iterable[Block], *, predicted: bool = False) -> Iterator[Sentence]:
    """Yield sentences with the gold syntax, or the predicted where that is blank or asked for."""
    for block in blocks:
        tokens = block.numbered_tokens()
        tokens.require_columns(FILLPRED + 1)
        unannotated = tokens.column(FILLPRED) == [_UNKNOWN] * len(tokens.rows)
        _blank_dashes(tokens)
        lemma, tag, tree = (predicted or not tokens.values(i) for i in (LEMMA, POS, HEAD))
        sentence = Sentence(
            words=tokens.column(1),
            lemmas=tokens.values(LEMMA + lemma),
            tags=tokens.values(POS + tag),
            feats=tokens.values(FEAT + tag),
            heads=tokens.tree(HEAD + tree),
            deps=tokens.values(DEPREL + tree),
            where=tokens.where(),
            lines={"conll09": block.lines},
        )
        if unannotated and all(row[FILLPRED + 1 :] in ([], ["_"]) for row in tokens.rows):
            sentence.covered = ()
        else:
            read_flagged(sentence, tokens, FILLPRED)
        yield sentence


def write(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's lines. The official scorer splits at spaces, so no cell has one."""
    lines = sentence.lines.get("conll09")
    if lines is None:
        size, tags = len(sentence.words), sentence.tags or sentence.pos
        syntax = sentence.lemmas, tags, sentence.feats, head_cells(sentence), sentence.deps
        twins = (fill_blanks(values, size) for values in syntax for _ in range(2))
        lines = join_columns(token_numbers(size), sentence.words, *twins)
    columns = flagged_columns(sentence)
    if sentence.unannotated and not sentence.predicates:
        columns[0] = [_UNKNOWN] * len(sentence.words)
    return without_spaces(replace_columns(lines, FILLPRED, columns))


def _blank_dashes(tokens: Block) -> None:
    """Put _ for each - that is an empty cell, as in the Chinese data. A dash keeps its lemma."""
    for row in tokens.rows:
        if "-" in row:
            first = LEMMA if any(map(str.isalnum, row[1])) else POS
            row[first:] = ["_" if cell == "-" else cell for cell in row[first:]]
