"""CoNLL-2009: twelve columns of words and syntax, FILLPRED, PRED and a column per predicate."""

from collections.abc import Iterable, Iterator

from .annotation import Sentence
from .columns import Block
from .head_columns import flagged_columns, read_flagged
from .writing import Place, extended, filled, head_cells, numbers, rows

# Each of these gold columns has its predicted twin to the right.
LEMMA, POS, FEAT, HEAD, DEPREL = 2, 4, 6, 8, 10
FILLPRED = 12


def read(blocks: Iterable[Block], *, predicted: bool = False) -> Iterator[Sentence]:
    """Take the predicted syntax columns if asked to, and where the gold ones are blank."""
    for block in blocks:
        tokens = block.numbered_tokens()
        tokens.require_columns(FILLPRED + 1)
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
        read_flagged(sentence, tokens, FILLPRED)
        yield sentence


def write(sentence: Sentence, place: Place) -> list[str]:
    lines = sentence.lines.get("conll09")
    if lines is None:
        size, tags = len(sentence.words), sentence.tags or sentence.pos
        syntax = sentence.lemmas, tags, sentence.feats, head_cells(sentence), sentence.deps
        twins = (filled(values, size) for values in syntax for _ in range(2))
        lines = rows(numbers(size), sentence.words, *twins)
    return extended(lines, FILLPRED, flagged_columns(sentence))
