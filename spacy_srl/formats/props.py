"""CoNLL-2005: a column with each predicate's lemma, then a column of spans per predicate.

Other columns may come first, and then the first of all has the words.
"""

from collections.abc import Iterable, Iterator

from ..frames.records import KINDS, Proposition
from .annotation import NO_WORD, Sentence
from .brackets import bracket_column, read_brackets
from .columns import Block
from .writing import Place, replace_columns, target_lemma, without_spaces, written_predicates


def read(blocks: Iterable[Block], words: Iterable[Block] | None = None) -> Iterator[Sentence]:
    """Yield the file's sentences. `words` has the same ones, with words in its first column."""
    texts = None if words is None else iter(words)
    target = None
    # Where a sentence with predicates was first seen without role columns, and with them.
    first_seen: dict[bool, str] = {}
    for block in blocks:
        target = _target_column(block) if target is None else target
        block.require_columns(target + 1)
        size = len(block.rows)
        predicates = [i for i, cell in enumerate(block.column(target)) if cell != "-"]
        blind = bool(predicates) and all(len(row) == target + 1 for row in block.rows)
        if predicates:
            first_seen.setdefault(blind, block.where())
        if len(first_seen) > 1:
            raise ValueError(
                f"{first_seen[True]}: the sentence has predicates but no role columns, unlike "
                f"that at {first_seen[False]}"
            )
        columns = [] if blind else block.role_columns(target + 1, len(predicates))
        sentence = Sentence(
            words=block.column(0) if target else [NO_WORD] * size,
            lemmas=block.values(target, blank="-"),
            propositions=[
                Proposition(i, "", read_brackets(block, column, i), (0, size))
                for i, column in zip(predicates, columns)
            ],
            predicates=predicates,
            covered=() if blind else KINDS,
            where=block.where(),
            lines={"props": ["\t".join(row[: target + 1]) for row in block.rows]},
        )
        if texts is not None:
            if (text := next(texts, None)) is None:
                raise block.error(0, "the file of words ends before this sentence")
            if len(text.rows) != size:
                raise block.error(0, f"{size} tokens, but {text.where()} has {len(text.rows)}")
            sentence.words = text.column(0)
        yield sentence
    if texts is not None and (text := next(texts, None)):
        raise text.error(0, "the props file ends before this sentence")


def write(sentence: Sentence, place: Place) -> list[str]:
    """Return the sentence's lines, after any columns that came before its targets."""
    size = len(sentence.words)
    lines = sentence.lines.get("props", ["-"] * size)
    rolesets = {p.predicate: p.roleset for p in sentence.propositions}
    targets = ["-"] * size
    for i in written_predicates(sentence):
        # The official scorer passes over a predicate whose lemma is not the given one.
        given = lines[i].rpartition("\t")[2]
        targets[i] = target_lemma(sentence, i, rolesets.get(i, "")) if given == "-" else given
    roles = [bracket_column(sentence, proposition) for proposition in sentence.propositions]
    lines = replace_columns(lines, lines[0].count("\t"), [targets, *roles], bool)
    return without_spaces(lines, bool)


def _target_column(block: Block) -> int:
    """Return the last column that is not one of brackets."""
    width = block.width()
    full = [row for row in block.rows if len(row) == width]
    plain = (k for k in reversed(range(width)) if not any("*" in row[k] for row in full))
    return next(plain, 0)
