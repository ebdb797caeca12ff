"""Universal PropBank 2.0: a stand-off file of heads and spans that points into a treebank."""

import re
from collections.abc import Iterable, Iterator

from ..frames.records import Arg, Proposition
from . import conllu
from .annotation import Sentence, arg_heads
from .columns import Block
from .writing import Place, extended, roleset_column

HEADER = "# global.columns = ID UP:PRED UP:ARGHEADS UP:ARGSPANS"
_HEAD = re.compile(r"(.+):(\d+)")
_SPAN = re.compile(r"(.+):(\d+)-(\d+)")


def read(blocks: Iterable[Block], treebank: Iterable[Block]) -> Iterator[Sentence]:
    """Sentences are matched by `sent_id`, in order. The treebank may have more of them."""
    trees = conllu.token_blocks(treebank)
    for block in blocks:
        tokens, name = block.numbered_tokens(), block.comment("sent_id")
        tokens.require_columns(4)
        for tree, document in trees:
            if name is None or tree.comment("sent_id") in (name, None):
                sentence = conllu.read_syntax(tree, document)
                break
        else:
            raise block.error(0, f"the treebank has no sentence {name or 'left'} at this place")
        size = len(tokens.rows)
        if size != len(sentence.words):
            raise block.error(0, f"{size} tokens, but {sentence.where} has {len(sentence.words)}")
        for i, row in enumerate(tokens.rows):
            if len(row) > 4:
                raise tokens.error(i, f"the row has {len(row)} columns, not 4")
            if row[1] != "_":
                sentence.propositions.append(Proposition(i, row[1], _args(tokens, i), (0, size)))
                sentence.predicates.append(i)
            elif row[2:] != ["_", "_"]:
                raise tokens.error(i, "the row has arguments but no roleset")
        sentence.where = tokens.where()
        sentence.lines["up2"] = [x for x in block.lines if "global.columns" not in x]
        yield sentence


def write(sentence: Sentence, place: Place) -> list[str]:
    lines = sentence.lines.get("up2") or [
        line if line[0] == "#" else "\t".join([line.partition("\t")[0], "_", "_", "_"])
        for line in conllu.treebank_lines(sentence, place)
        if re.match(r"\d|#\s*sent_id\b", line)
    ]
    heads, spans = ["_"] * len(sentence.words), ["_"] * len(sentence.words)
    for proposition in sentence.propositions:
        # A span with several heads is listed once for each, so that the two columns pair up.
        pairs = [(a, i) for a in proposition.args for i in arg_heads(a, sentence.heads) or [-1]]
        on_heads = [f"{a.role}:{i + 1}" for a, i in pairs if i >= 0]
        on_spans = [f"{a.role}:{a.start + 1}-{a.end}" for a, _ in pairs if a.start is not None]
        heads[proposition.predicate] = "|".join(on_heads) or "_"
        spans[proposition.predicate] = "|".join(on_spans) or "_"
    lines = extended(lines, 1, [roleset_column(sentence), heads, spans])
    return [HEADER, *lines] if place.number == 1 else lines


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
    """The nth head of a role goes with its nth span."""
    heads: dict[str, list[int]] = {}
    for role, (head,) in _entries(tokens, i, 2):
        heads.setdefault(role, []).append(head - 1)
    args = [
        Arg(role, first - 1, last, heads[role].pop(0) if heads.get(role) else None)
        for role, (first, last) in _entries(tokens, i, 3)
    ]
    alone = sorted((head, role) for role, left in heads.items() for head in left)
    return args + [Arg(role, None, None, head) for head, role in alone]
