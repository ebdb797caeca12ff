"""The columns of CoNLL-U, on which the Universal Propositions formats build."""

from collections.abc import Iterable, Iterator

from ..annotation import Sentence
from .columns import Block


def token_blocks(blocks: Iterable[Block]) -> Iterator[tuple[Block, str]]:
    """Each sentence's token rows, and the id of the document that it is in."""
    document = ""
    for block in blocks:
        tokens = block.numbered_tokens()
        if (name := block.comment("newdoc(?: id)?")) is not None:
            document = name or f"line {block.numbers[0]}"
        yield tokens, document


def read_syntax(tokens: Block, document: str, *, misc: bool = True) -> Sentence:
    """The first eight columns, and the spacing in the tenth if there is a `misc` column."""
    tokens.require_columns(10 if misc else 8)
    return Sentence(
        words=tokens.column(1),
        spaces=["SpaceAfter=No" not in cell for cell in tokens.column(9)] if misc else [],
        lemmas=tokens.values(2),
        pos=tokens.values(3),
        tags=tokens.values(4),
        feats=tokens.values(5),
        heads=tokens.tree(6),
        deps=tokens.values(7),
        document=document,
        where=tokens.where(),
    )
