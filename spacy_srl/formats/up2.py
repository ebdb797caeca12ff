"""Universal PropBank 2.0: three columns of heads and spans, in CoNLL-U Plus.

"up2" is the stand-off file as published, which points into a treebank. "conllup" is any CoNLL-U
Plus file that has the words, such as the stand-off file merged with its treebank.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from ..frames.records import Arg, Proposition
from . import conllu
from .annotation import Sentence, arg_heads
from .columns import Block
from .comments import read_covered, with_covered
from .named_columns import (
    fill_columns,
    header,
    named_blocks,
    select_columns,
    stored_lines,
    without_header,
)
from .writing import Place, roleset_column

ROLE_COLUMNS = ("UP:PRED", "UP:ARGHEADS", "UP:ARGSPANS")
_STAND_OFF = ("ID", *ROLE_COLUMNS)
_MERGED = (*conllu.COLUMNS, *ROLE_COLUMNS)
_HEAD = re.compile(r"(.+):(\d+)")
_SPAN = re.compile(r"(.+):(\d+)-(\d+)")
_RELEASE = "Universal PropBank 2.0 needs the treebank of UD 2.9"


def read_stand_off(blocks: Iterable[Block], treebank: Iterable[Block]) -> Iterator[Sentence]:
    """Match sentences to the treebank's by `sent_id`, in order. It may have more of them."""
    trees = conllu.token_blocks(treebank)
    for block, names in named_blocks(blocks, _STAND_OFF):
        name = block.comment("sent_id")
        for tree, document in trees:
            if name is None or tree.comment("sent_id") in (name, None):
                sentence = conllu.read_syntax(tree, document)
                break
        else:
            cause = f"the treebank has no sentence {name or 'left'} at this place. {_RELEASE}."
            raise block.error(0, cause)
        _read_roles(sentence, block, names)
        sentence.lines["up2"] = stored_lines(block, names)
        yield sentence


def read_merged(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """Read CoNLL-U Plus that has the words. Without role columns it is unannotated."""
    document = ""
    for block, names in named_blocks(blocks, _MERGED):
        if "FORM" not in names:
            raise block.error(0, "global.columns names no FORM column")
        tokens = select_columns(block, names, conllu.COLUMNS).numbered_tokens()
        document = conllu.new_document(block) or document
        sentence = conllu.read_syntax(tokens, document)
        _read_roles(sentence, block, names)
        sentence.lines["conllup"] = stored_lines(block, names)
        yield sentence


def write_stand_off(sentence: Sentence, place: Place) -> list[str]:
    """Return the lines of the sentence's roles, without its words."""
    lines = sentence.lines.get("up2") or [
        line if line[0] == "#" else line.partition("\t")[0]
        for line in conllu.treebank_lines(sentence, place)
        if re.match(r"\d|#\s*sent_id\b", line)
    ]
    if "global.columns" not in lines[0]:
        lines = [header(_STAND_OFF), *lines]
    return _with_roles(lines, sentence, place)


def write_merged(sentence: Sentence, place: Place) -> list[str]:
    """Return the lines of the sentence's words, syntax and roles."""
    lines = sentence.lines.get("conllup")
    if lines is None:
        lines = [header(_MERGED), *without_header(conllu.write(sentence, place))]
    return _with_roles(lines, sentence, place)


def _with_roles(lines: list[str], sentence: Sentence, place: Place) -> list[str]:
    heads, spans = ["_"] * len(sentence.words), ["_"] * len(sentence.words)
    for proposition in sentence.propositions:
        # A span with several heads is listed once for each, so that the two columns pair up.
        pairs = [(a, i) for a in proposition.args for i in arg_heads(a, sentence.heads) or [-1]]
        on_heads = [f"{a.role}:{i + 1}" for a, i in pairs if i >= 0]
        on_spans = [f"{a.role}:{a.start + 1}-{a.end}" for a, _ in pairs if a.start is not None]
        heads[proposition.predicate] = "|".join(on_heads) or "_"
        spans[proposition.predicate] = "|".join(on_spans) or "_"
    lines = fill_columns(lines, dict(zip(ROLE_COLUMNS, (roleset_column(sentence), heads, spans))))
    return with_covered(lines if place.number == 1 else lines[1:], sentence.covered)


def _read_roles(sentence: Sentence, block: Block, names: Sequence[str]) -> None:
    tokens = select_columns(block, names, _STAND_OFF).numbered_tokens()
    tokens.require_columns(len(_STAND_OFF))
    size = len(tokens.rows)
    if size != len(sentence.words):
        cause = f"{size} tokens, but {sentence.where} has {len(sentence.words)}. {_RELEASE}."
        raise block.error(0, cause)
    if "UP:PRED" not in names:
        _refuse_unknown_columns(block, names)
    for i, row in enumerate(tokens.rows):
        if row[1] != "_":
            sentence.propositions.append(Proposition(i, row[1], _args(tokens, i), (0, size)))
            sentence.predicates.append(i)
        elif row[2:] != ["_", "_"]:
            raise tokens.error(i, "the row has arguments but no roleset")
    sentence.covered = read_covered(block) if "UP:PRED" in names else ()
    sentence.where = tokens.where()


def _refuse_unknown_columns(block: Block, names: Sequence[str]) -> None:
    """Fail if a column that is not CoNLL-U's has values, since they may be the file's roles."""
    unknown = [name for name in names if name not in conllu.COLUMNS]
    for i, row in enumerate(select_columns(block, names, unknown).rows):
        for name, cell in zip(unknown, row):
            if cell != "_":
                raise block.error(
                    i,
                    f"the column {name} is not read, and there is no UP:PRED. Roles are read from "
                    f"{', '.join(ROLE_COLUMNS)}. Rename the column, or remove it.",
                )


def _entries(tokens: Block, i: int, column: int) -> Iterator[tuple[str, list[int]]]:
    pattern, example = (_HEAD, "A0:3") if column == 2 else (_SPAN, "A0:1-3")
    cell, size = tokens.rows[i][column], len(tokens.rows)
    for entry in cell.split("|") if cell != "_" else []:
        if not (found := pattern.fullmatch(entry)):
            raise tokens.error(i, f"{entry!r} is not an argument such as {example}")
        places = [int(number) for number in found.groups()[1:]]
        if not 1 <= places[0] <= places[-1] <= size:
            raise tokens.error(i, f"{entry!r} does not lie in the sentence's {size} tokens")
        yield found[1], places


def _args(tokens: Block, i: int) -> list[Arg]:
    """Return the arguments of the predicate in row `i`. A role's nth head has its nth span."""
    heads: dict[str, list[int]] = {}
    for role, (head,) in _entries(tokens, i, 2):
        heads.setdefault(role, []).append(head - 1)
    args = [
        Arg(role, first - 1, last, heads[role].pop(0) if heads.get(role) else None)
        for role, (first, last) in _entries(tokens, i, 3)
    ]
    alone = sorted((head, role) for role, left in heads.items() for head in left)
    return args + [Arg(role, None, None, head) for head, role in alone]
