"""Universal Propositions 1.0, in its two layouts.

English has CoNLL-U's ten columns, the roleset and the roles, with V on the predicate. The other
languages have eight of CoNLL-U's columns, Y on each predicate, the roleset and the roles.
"""

import re
from collections.abc import Iterable, Iterator

from ..frames.records import Proposition
from . import conllu
from .annotation import Sentence, head_roles
from .brackets import verb_spans
from .columns import Block
from .head_columns import flagged_columns, read_flagged, read_roles, require_heads, role_column
from .writing import Place, extended, roleset_column

UNANNOTATED = "# propbank = no-up"
_UNANNOTATED = re.compile(r"#\s*propbank\s*=\s*no-up")


def read(blocks: Iterable[Block]) -> Iterator[Sentence]:
    for tokens, document in conllu.token_blocks(blocks):
        tokens.require_columns(9)
        sentence = conllu.read_syntax(tokens, document, misc=False)
        read_flagged(sentence, tokens, 8)
        if any(map(_UNANNOTATED.fullmatch, tokens.lines)):
            sentence.covered = ()
        yield sentence


def read_english(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """A sentence of plain CoNLL-U reads as unannotated."""
    for tokens, document in conllu.token_blocks(blocks):
        sentence = conllu.read_syntax(tokens, document)
        plain = all(len(row) == 10 for row in tokens.rows)
        if not plain:
            tokens.require_columns(11)
            sentence.predicates = [i for i, row in enumerate(tokens.rows) if row[10] != "_"]
            read_roles(sentence, tokens, 10, sentence.predicates)
        if plain or any(map(_UNANNOTATED.fullmatch, tokens.lines)):
            sentence.covered = ()
        yield sentence


def write(sentence: Sentence, place: Place) -> list[str]:
    unannotated = sentence.unannotated and not sentence.predicates
    return extended(_lines(sentence, place, unannotated), 8, flagged_columns(sentence))


def write_english(sentence: Sentence, place: Place) -> list[str]:
    require_heads(sentence)
    roles = [_english_roles(sentence, proposition) for proposition in sentence.propositions]
    lines = _lines(sentence, place, sentence.unannotated)
    return extended(lines, 10, [roleset_column(sentence), *roles])


def _lines(sentence: Sentence, place: Place, unannotated: bool) -> list[str]:
    lines = [x for x in conllu.treebank_lines(sentence, place) if not _UNANNOTATED.fullmatch(x)]
    return [UNANNOTATED, *lines] if unannotated else lines


def _english_roles(sentence: Sentence, proposition: Proposition) -> list[str]:
    roles = head_roles(proposition, sentence.heads)
    verbs = [proposition.predicate]
    if sentence.heads:
        words = {i for span in verb_spans(proposition) for i in range(*span)}
        verbs = [i for i in words if sentence.heads[i] not in words]
    taken = {i for i, _ in roles}
    return role_column(len(sentence.words), roles + [(i, "V") for i in verbs if i not in taken])
