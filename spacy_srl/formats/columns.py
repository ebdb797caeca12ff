"""Reading files that have a row for each token and a blank line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import TextIOWrapper
from pathlib import Path
from statistics import mode

from ..files import open_input

_SPACES = re.compile(" +")


@dataclass(slots=True)
class Block:
    """One sentence of a column file.

    `name` is the file's. `lines` has the comments and the rows, with one tab between cells. `rows`
    has the cells, and `numbers` the line number of each row.
    """

    name: str
    lines: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)

    def where(self, row: int = 0) -> str:
        """Return a row's file and line, for a message."""
        return f"{self.name}, line {self.numbers[row]}"

    def error(self, row: int, cause: str) -> ValueError:
        """Return an error that names a row's file and line."""
        return ValueError(f"{self.where(row)}: {cause}")

    def column(self, index: int) -> list[str]:
        """Return the cells of one column."""
        return [row[index] for row in self.rows]

    def values(self, index: int, *, blank: str = "_") -> list[str]:
        """Return a column with "" for each blank cell, or an empty list if all are blank."""
        found = ["" if row[index] == blank else row[index] for row in self.rows]
        return found if any(found) else []

    def comments(self) -> list[str]:
        """Return the lines that are comments."""
        return [line for line in self.lines if line[:1] == "#"]

    def comment(self, key: str) -> str | None:
        """Return the value of the comment `# key = value`, where `key` is a regular expression."""
        for line in self.comments():
            if found := re.fullmatch(rf"#\s*{key}\b[\s=:]*(.*)", line):
                return found[1]
        return None

    def require_columns(self, count: int) -> None:
        """Fail if a row has an empty cell, or fewer than `count` cells."""
        for i, row in enumerate(self.rows):
            if "" in row:
                raise self.error(i, f"column {row.index('') + 1} is empty")
            if len(row) < count:
                raise self.error(
                    i, f"the row is cut short: {len(row)} columns, not {count} or more"
                )

    def role_columns(self, first: int, predicates: int, *, extra: int = 0) -> list[list[str]]:
        """Return each predicate's column, from column `first` on. `extra` columns follow them."""
        for i, row in enumerate(self.rows):
            if len(row) != first + predicates + extra:
                raise self.error(
                    i,
                    f"the row has {max(len(row) - first - extra, 0)} role column(s), but the "
                    f"sentence has {predicates} predicate(s)",
                )
        return [self.column(first + k) for k in range(predicates)]

    def tree(self, index: int) -> list[int]:
        """Return a HEAD column as a tree, or an empty list if it is blank."""
        if not self.values(index):
            return []
        heads = []
        for i, cell in enumerate(self.column(index)):
            if not cell.isdecimal() or int(cell) > len(self.rows):
                raise self.error(i, f"the head {cell!r} is not a number from 0 to {len(self.rows)}")
            heads.append(int(cell) - 1)
        reached_from = [-1] * len(heads)
        for start in range(len(heads)):
            i = start
            while i >= 0 and reached_from[i] < 0:
                reached_from[i], i = start, heads[i]
            if i >= 0 and reached_from[i] == start:
                raise self.error(i, f"the tree has a cycle: token {i + 1} is its own ancestor")
        return [i if head < 0 else head for i, head in enumerate(heads)]

    def width(self) -> int:
        """Return the number of columns that most rows have."""
        return mode(map(len, self.rows))

    def numbered_tokens(self) -> "Block":
        """Return the rows numbered 1, 2, 3 and so on, without multiword ranges and empty nodes."""
        tokens = Block(self.name, self.lines)
        for i, row in enumerate(self.rows):
            if row[0] == str(len(tokens.rows) + 1):
                tokens.rows.append(row)
                tokens.numbers.append(self.numbers[i])
            elif not re.fullmatch(r"\d+[-.]\d+", row[0]):
                hint = " (is a blank line missing?)" if row[0] == "1" else ""
                raise self.error(i, f"expected token {len(tokens.rows) + 1}, not {row[0]!r}{hint}")
        if not tokens.rows:
            raise self.error(0, "the sentence has no tokens")
        return tokens


def read_blocks(path: Path, *, comments: bool = True) -> Iterator[Block]:
    """Yield the sentences of a UTF-8 file. Without `comments`, a row may start with #."""
    try:
        with open_input(path) as stream:
            text = TextIOWrapper(stream, encoding="utf-8-sig")
            yield from split_blocks(text, str(path), comments=comments)
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from None


def split_blocks(lines: Iterable[str], name: str, *, comments: bool = True) -> Iterator[Block]:
    """Yield the sentences in these lines of the file `name`.

    Cells are split at tabs, or at spaces in a row that has no tab. Comments go with the next
    sentence, and those at the end of the file with the last.
    """
    done, block = None, Block(name)
    for number, line in enumerate(lines, 1):
        line = line.strip(" \t\r\n")
        if not line:
            if block.rows:
                done, block = block, Block(name)
        elif comments and line[0] == "#":
            block.lines.append(line)
        else:
            if done:
                yield done
                done = None
            row = [c.strip(" ") for c in line.split("\t")] if "\t" in line else _SPACES.split(line)
            block.rows.append(row)
            block.numbers.append(number)
            block.lines.append("\t".join(row))
    if done:
        done.lines += block.lines and ["", *block.lines]
        yield done
    elif block.rows:
        yield block
