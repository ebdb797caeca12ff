"""Role columns that put each role on a head word, as CoNLL-2009 and Universal Propositions do."""

from collections.abc import Iterable

from ..frames.records import Arg, Proposition
from .annotation import Sentence, has_heads, head_roles
from .columns import Block
from .writing import roleset_column, written_predicates


def read_roles(sentence: Sentence, tokens: Block, rolesets: int, predicates: list[int]) -> None:
    """Fill in the propositions of `predicates`, whose columns follow column `rolesets`."""
    size = len(tokens.rows)
    for i, column in zip(predicates, tokens.role_columns(rolesets + 1, len(predicates))):
        args = [
            Arg(role, None, None, head)
            for head, cell in enumerate(column)
            if cell != "_"
            for role in cell.split("|")
            if (role, head) != ("V", i)
        ]
        roleset = tokens.rows[i][rolesets]
        sentence.propositions.append(
            Proposition(i, "" if roleset == "_" else roleset, args, (0, size))
        )


def read_flagged(sentence: Sentence, tokens: Block, flags: int) -> None:
    """Read a column with Y on the given predicates, one of rolesets, and the role columns.

    A blind file has the first alone, or leaves the second blank.
    """
    for i, flag in enumerate(tokens.column(flags)):
        if flag not in ("Y", "_"):
            raise tokens.error(i, f"column {flags + 1} must be Y or _, not {flag!r}")
    flagged = [i for i, row in enumerate(tokens.rows) if row[flags] == "Y"]
    if all(len(row) == flags + 1 for row in tokens.rows):
        sentence.predicates = flagged
    else:
        tokens.require_columns(flags + 2)
        named = [i for i, row in enumerate(tokens.rows) if row[flags + 1] != "_"]
        sentence.predicates = sorted({*flagged, *named})
        only_named = tokens.width() == flags + 2 + len(named)
        read_roles(sentence, tokens, flags + 1, named if only_named else sentence.predicates)
    if flagged and not sentence.propositions:
        sentence.covered = ()


def require_heads(sentence: Sentence) -> None:
    """Fail unless each of the sentence's arguments has a head, or a tree to find it."""
    if not has_heads(sentence.propositions, sentence.heads):
        raise ValueError(
            f"{sentence.where}: the arguments are spans, and there is no dependency tree to find "
            "their heads. Use a format of spans: props, gold_conll, up2, conllup or spacy."
        )


def role_column(size: int, roles: Iterable[tuple[int, str]]) -> list[str]:
    """Return a column of these (token, role) pairs. Several roles on a token are joined by |."""
    column = ["_"] * size
    for i, role in dict.fromkeys(roles):
        column[i] = role if column[i] == "_" else f"{column[i]}|{role}"
    return column


def flagged_columns(sentence: Sentence) -> list[list[str]]:
    """Return the columns that `read_flagged` reads."""
    require_heads(sentence)
    size = len(sentence.words)
    return [
        role_column(size, [(i, "Y") for i in written_predicates(sentence)]),
        roleset_column(sentence),
        *(role_column(size, head_roles(p, sentence.heads)) for p in sentence.propositions),
    ]
