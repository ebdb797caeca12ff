"""Streaming the documents of text, JSONL and CSV files, with their ids."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import IO, Any, NamedTuple

from ..formats.input_file import UNDECODED, InputFile
from .rows import Row, csv_rows, jsonl_rows
from .splitting import PIECE_LENGTH, split_text


class Text(NamedTuple):
    """What becomes one Doc: a document, or the piece of it from character `offset` on."""

    id: Any
    text: str
    offset: int = 0


@dataclass(frozen=True)
class Reading:
    """How to read. With `lines`, each line of a text file that is not blank is a document."""

    lines: bool = False
    text_field: str = "text"
    id_field: str | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise ValueError(
                f"--encoding {self.encoding} is unknown. Try cp1252, latin-1 or utf-16."
            ) from None


def _refuse(problem: str) -> None:
    raise ValueError(problem)


def read_texts(
    sources: Iterable[InputFile],
    reading: Reading = Reading(),
    on_problem: Callable[[str], None] = _refuse,
) -> Iterator[Text]:
    """The documents of `find_inputs(paths)` in order, long ones in pieces, in flat memory.

    An id is the record's own, else "FILE:LINE", or "FILE" for a whole file. A bad record or file
    gives `on_problem` its place and cause, and reading goes on if that returns.
    """
    for source in sources:
        reader = _Reader(source, reading, on_problem)
        if source.format == "annotated":
            on_problem(f"{source.name}: a CoNLL or .spacy file must be the only input.")
            continue
        try:
            with source.open_text(reading.encoding) as stream:
                whole = source.format == "text" and not reading.lines
                yield from reader.whole(stream) if whole else reader.records(stream)
        except UnicodeError:
            reader.fail(f"{source.name}: {reader.undecodable}")
        except (OSError, EOFError, zlib.error, ValueError) as error:
            if reader.failing:
                raise
            reader.fail(f"{source.name}: {getattr(error, 'strerror', None) or error}")


def cut(text: Text) -> Iterator[Text]:
    """The text itself or, if it is too long for one Doc, its pieces."""
    return (Text(text.id, piece, offset) for offset, piece in split_text([text.text]))


class _Reader:
    def __init__(
        self, source: InputFile, reading: Reading, on_problem: Callable[[str], None]
    ) -> None:
        self.source, self.reading, self.on_problem = source, reading, on_problem
        self.failing = False
        self.undecodable = (
            f"not {reading.encoding} text. Name the file's encoding with --encoding, such as "
            "cp1252 or utf-16."
        )

    def fail(self, problem: str) -> None:
        self.failing = True  # stays so if `on_problem` raises, which is no fault of the file
        self.on_problem(problem)
        self.failing = False

    def complain(self, line: int, cause: str) -> None:
        self.fail(f"{self.source.name}, line {line}: {cause}")

    def whole(self, stream: IO[str]) -> Iterator[Text]:
        line = 1
        blocks = _checked_start(iter(partial(stream.read, PIECE_LENGTH), ""))
        for offset, piece in split_text(blocks):
            if bad := UNDECODED.search(piece):
                self.complain(line + piece.count("\n", 0, bad.start()), self.undecodable)
            else:
                yield Text(self.source.name, piece, offset)
            line += piece.count("\n")

    def records(self, stream: IO[str]) -> Iterator[Text]:
        for number, text, name in self._rows(stream):
            if UNDECODED.search(f"{name}{text}"):
                self.complain(number, self.undecodable)
            else:
                place = f"{self.source.name}:{number}"
                yield from cut(Text(place if name in (None, "") else name, text))

    def _rows(self, stream: IO[str]) -> Iterator[Row]:
        lines = _checked_start(iter(stream))
        if self.source.format == "text":
            numbered = enumerate(lines, 1)
            return ((n, line.rstrip("\r\n"), None) for n, line in numbered if line.strip())
        rows = jsonl_rows if self.source.format == "jsonl" else csv_rows
        return rows(lines, self.reading.text_field, self.reading.id_field, self.complain)


def _checked_start(parts: Iterator[str]) -> Iterator[str]:
    """Without a byte order mark. UTF-16 read as anything else would be garbage, not an error."""
    first = next(parts, "")
    if "\0" in first[:4] or first.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise UnicodeError
    return chain([first.removeprefix("\ufeff")], parts)
