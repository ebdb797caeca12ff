"""An input file or standard input, and how to open it."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ..files import Stamp, open_watched, unpacked

UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class InputFile:
    """A file to read, or standard input.

    name: What ids and messages call it.
    path: Where it lies, or None for standard input.
    format: "text", "jsonl", "csv", "annotated" for the formats that bring their own tokens, or
        "sentences" for a .spacy file of which only the words and sentences are read.
    stamp: The state that the file must still be in when it is read. By default, that on opening.
    """

    name: str
    path: Path | None
    format: str
    stamp: Stamp | None = None

    @property
    def is_stream(self) -> bool:
        """Whether it can be read only once."""
        return self.path is None or not self.path.is_file()

    def open_bytes(self) -> AbstractContextManager[IO[bytes]]:
        """Open the bytes as they are stored. Reading raises an OSError if the file has changed."""
        if self.path is None:
            return nullcontext(sys.stdin.buffer)
        return self.path.open("rb") if self.is_stream else open_watched(self.path, self.stamp)

    @contextmanager
    def open_text(self, encoding: str) -> Iterator[IO[str]]:
        """Open the text, with its line ends kept and undecodable bytes as lone surrogates."""
        with self.open_bytes() as file, unpacked(file, self.name) as stream:
            text = io.TextIOWrapper(stream, encoding, "surrogateescape", newline="")
            try:
                yield text
            finally:
                text.detach()

    def utf8_lines(self) -> Iterator[tuple[str, str]]:
        """Yield the place and text of each line that is not blank, or raise if it is not UTF-8."""
        with self.open_text("utf-8-sig") as stream:
            for number, line in enumerate(stream, 1):
                place = f"{self.name}, line {number}"
                if UNDECODED.search(line):
                    raise ValueError(f"{place}: not UTF-8 text. Save the file as UTF-8.")
                if line.strip():
                    yield place, line
