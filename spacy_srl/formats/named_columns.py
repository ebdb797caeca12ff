"""Columns that a file names in the comment `# global.columns`, as CoNLL-U Plus does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from .columns import Block

_HEADER = "# global.columns = "
# Names that differ between Universal PropBank's files and its description of them.
_SYNONYMS = {"UP:PREDS": "UP:PRED"}


def declared_columns(block: Block) -> list[str]:
    """Return the names in the sentence's `global.columns` comment, if it has one."""
    names = (block.comment(r"global\.columns") or "").upper().split()
    return [_SYNONYMS.get(name, name) for name in names]


def header(names: Sequence[str]) -> str:
    """Return the comment that declares these columns."""
    return _HEADER + " ".join(names)


def without_header(lines: Iterable[str]) -> list[str]:
    """Return a sentence's lines without any comment that declares columns."""
    return [line for line in lines if line[:1] != "#" or "global.columns" not in line]


def named_blocks(
    blocks: Iterable[Block], default: Sequence[str]
) -> Iterator[tuple[Block, Sequence[str]]]:
    """Yield each sentence with the names of its columns: the last declared, or else `default`."""
    names = default
    for block in blocks:
        names = declared_columns(block) or names
        if "ID" not in names:
            raise block.error(0, "global.columns names no ID column")
        at = names.index("ID")
        for i, row in enumerate(block.rows):
            # Multiword ranges and empty nodes are often short.
            is_token = at >= len(row) or row[at].isdecimal()
            if len(row) > len(names) or (len(row) < len(names) and is_token):
                cause = f"the row has {len(row)} columns, not the {len(names)} of {' '.join(names)}"
                raise block.error(i, cause)
        yield block, names


def select_columns(block: Block, names: Sequence[str], wanted: Sequence[str]) -> Block:
    """Return the sentence with the `wanted` columns, in that order. Those it lacks are blank."""
    lines = without_header(block.lines)
    if tuple(names) == tuple(wanted):
        return Block(block.name, lines, block.rows, block.numbers)
    places = [names.index(name) if name in names else len(names) for name in wanted]
    rows = [[row[k] if k < len(row) else "_" for k in places] for row in block.rows]
    joined = map("\t".join, rows)
    lines = [line if line[:1] in ("#", "") else next(joined) for line in lines]
    return Block(block.name, lines, rows, block.numbers)


def stored_lines(block: Block, names: Sequence[str]) -> list[str]:
    """Return the sentence's lines after a header of its own, for `fill_columns`."""
    return [header(names), *without_header(block.lines)]


def fill_columns(lines: Sequence[str], columns: Mapping[str, Sequence[str]]) -> list[str]:
    """Put `columns` into the token rows of lines that start with a header. New ones go last."""
    names = lines[0].removeprefix(_HEADER).split()
    names += [name for name in columns if name not in names]
    number, places = names.index("ID"), [names.index(name) for name in columns]
    values = zip(*columns.values(), strict=True)
    written = [header(names)]
    for line in lines[1:]:
        if line[:1] not in ("#", ""):
            row = line.split("\t")
            row += ["_"] * (len(names) - len(row))
            if row[number].isdecimal():
                for place, cell in zip(places, next(values)):
                    row[place] = cell
            line = "\t".join(row)
        written.append(line)
    return written
