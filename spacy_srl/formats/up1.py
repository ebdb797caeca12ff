"""Universal Propositions 1.0, in its two sets of columns.

English has CoNLL-U's ten columns, the roleset and the roles, with V on the predicate. The other
languages have eight of CoNLL-U's columns, Y on each predicate, the roleset and the roles.
"""

from collections.abc import Iterable, Iterator

from ..frames.records import Proposition
from . import conllu
from .annotation import Sentence, head_roles
from .brackets import verb_spans
from .columns import Block
from .comments import UNANNOTATED, read_covered, with_covered
from .head_columns import flagged_columns, read_flagged, read_roles, require_heads, role_column
from .writing import Place, replace_columns, roleset_column


def read(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """Yield the sentences of a language other than English."""
    for tokens, document in conllu.token_blocks(blocks):
        tokens.require_columns(9)
        sentence = conllu.read_syntax(tokens, document, misc=False)
        sentence.covered = read_covered(tokens)
        read_flagged(sentence, tokens, 8)
        yield sentence


def read_english(blocks: Iterable[Block]) -> Iterator[Sentence]:
    """Yield the sentences of an English file. Those of plain CoNLL-U are unannotated."""
    for tokens, document in conllu.token_blocks(blocks):
        sentence = conllu.read_syntax(tokens, document)
        plain = all(len(row) == 10 for row in tokens.rows)
        if not plain:
            tokens.require_columns(11)
            sentence.predicates = [i for i, row in enumerate(tokens.rows) if row[10] != "_"]
            read_roles(sentence, tokens, 10, sentence.predicates)
        sentence.covered = () if plain else read_covered(tokens)
        yield sentence


def write(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's lines as languages other than English have them."""
    lines = conllu.treebank_lines(sentence, place)
    is_blind = sentence.unannotated and sentence.predicates
    lines = lines if is_blind else _with_coverage(lines, sentence)
    return replace_columns(lines, 8, flagged_columns(sentence))


def write_english(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's lines as English has them."""
    require_heads(sentence)
    roles = [_english_roles(sentence, proposition) for proposition in sentence.propositions]
    lines = _with_coverage(conllu.treebank_lines(sentence, place), sentence)
    return replace_columns(lines, 10, [roleset_column(sentence), *roles])


def _with_coverage(lines: list[str], sentence: Sentence) -> list[str]:
    return [UNANNOTATED, *lines] if sentence.unannotated else with_covered(lines, sentence.covered)


def _english_roles(sentence: Sentence, proposition: Proposition) -> list[str]:
    roles = head_roles(proposition, sentence.heads)
    verbs = [proposition.predicate]
    if sentence.heads:
        words = {i for span in verb_spans(proposition) for i in range(*span)}
        verbs = [i for i in words if sentence.heads[i] not in words - {i}]
    taken = {i for i, _ in roles}
    return role_column(len(sentence.words), roles + [(i, "V") for i in verbs if i not in taken])
