"""The ten columns of CoNLL-U, on which several formats build."""

from collections.abc import Iterable, Iterator

from .annotation import Sentence
from .columns import Block
from .comments import without_covered
from .writing import Place, fill_blanks, head_cells, is_token, join_columns, token_numbers

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")


def token_blocks(blocks: Iterable[Block]) -> Iterator[tuple[Block, str]]:
    """Yield each sentence's token rows, and the id of the document that it is in."""
    document = ""
    for block in blocks:
        document = new_document(block) or document
        yield block.numbered_tokens(), document


def new_document(block: Block) -> str | None:
    """Return the id of the document that starts with this sentence, if one does."""
    name = block.comment("newdoc(?: id)?")
    return None if name is None else name or f"line {block.numbers[0]}"


def read_syntax(tokens: Block, document: str, *, misc: bool = True) -> Sentence:
    """Return a sentence of the first eight columns, with the spacing in the tenth if `misc`."""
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
        lines={"conllu": _cut(tokens.lines, 10 if misc else 8)},
    )


def write(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's lines in the treebank alone, without roles."""
    return _cut(treebank_lines(sentence, place), 10, ranges=True)


def treebank_lines(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's comments and rows. Those of tokens have ten columns."""
    if "conllu" in sentence.lines:
        return without_covered(sentence.lines["conllu"])
    size = len(sentence.words)
    spaces = sentence.spaces or [True] * size
    text = "".join(word + " " * space for word, space in zip(sentence.words, spaces))
    comments = [f"# sent_id = {place.number}", f"# text = {text.rstrip()}"]
    if sentence.document and not place.in_document:
        comments.insert(0, f"# newdoc id = {sentence.document}")
    columns = (sentence.lemmas, sentence.pos, sentence.tags, sentence.feats)
    return comments + join_columns(
        token_numbers(size),
        sentence.words,
        *(
            fill_blanks(values, size)
            for values in (*columns, head_cells(sentence), sentence.deps, [])
        ),
        ["_" if space else "SpaceAfter=No" for space in spaces],
    )


def _cut(lines: list[str], width: int, *, ranges: bool = False) -> list[str]:
    """Keep `width` columns of the token rows, or of all rows, and fill them up to ten."""
    return [
        "\t".join((line.split("\t")[:width] + ["_"] * 10)[:10])
        if is_token(line) or (ranges and line[:1].isdecimal())
        else line
        for line in lines
    ]
