"""The comment that keeps a sentence's covered kinds in a column file: `# srl_covered = verb`."""

import re

from ..frames.coverage import ordered_kinds
from ..frames.records import KINDS
from .columns import Block

# Universal Propositions' own mark for a sentence that was not annotated.
UNANNOTATED = "# propbank = no-up"
_MARK = re.compile(r"#\s*(?:propbank\s*=\s*no-up|srl_covered\b[\s=:]*(.*))")


def read_covered(block: Block) -> tuple[str, ...]:
    """Return the kinds of predicate that the sentence covers: all, unless a comment says less."""
    for line in block.comments():
        if found := _MARK.fullmatch(line):
            names = (found[1] or "").replace(",", " ").split()
            try:
                return ordered_kinds(name for name in names if name != "none")
            except ValueError as error:
                raise block.error(0, f"in the comment srl_covered, {error}") from None
    return KINDS


def without_covered(lines: list[str]) -> list[str]:
    """Return a sentence's lines without any comment on what it covers."""
    return [line for line in lines if line[:1] != "#" or not _MARK.fullmatch(line)]


def with_covered(lines: list[str], kinds: tuple[str, ...]) -> list[str]:
    """Return a sentence's lines with the comment for `kinds`, which all kinds do not need."""
    lines = without_covered(lines)
    if kinds != KINDS:
        first_row = next(i for i, line in enumerate(lines) if line[:1] != "#")
        lines.insert(first_row, f"# srl_covered = {' '.join(kinds) or 'none'}")
    return lines
