"""An input file or standard input, and how to open it."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

UNDECODED = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Source:
    """An input. `name` goes into ids and messages, and no `path` means standard input.

    `layout` is "text", "jsonl", "csv", or "annotated" for the formats that bring their own tokens.
    """

    name: str
    path: Path | None
    layout: str

    @property
    def is_stream(self) -> bool:
        """Whether it can be read only once."""
        return self.path is None or not self.path.is_file()

    @contextmanager
    def open_bytes(self) -> Iterator[IO[bytes]]:
        if self.path is None:
            yield sys.stdin.buffer
        else:
            with self.path.open("rb") as stream:
                yield stream

    @contextmanager
    def open_text(self, encoding: str) -> Iterator[IO[str]]:
        """Line ends are kept, and undecodable bytes come as lone surrogates."""
        with self.open_bytes() as stream:
            data = gzip.open(stream) if self.name.lower().endswith(".gz") else stream  # noqa: SIM115
            text = io.TextIOWrapper(data, encoding, "surrogateescape", newline="")
            try:
                yield text
            finally:
                text.detach()

    def utf8_lines(self) -> Iterator[tuple[str, str]]:
        """The place and text of each line that is not blank. Anything unreadable is an error."""
        try:
            with self.open_text("utf-8-sig") as stream:
                for number, line in enumerate(stream, 1):
                    place = f"{self.name}, line {number}"
                    if UNDECODED.search(line):
                        raise ValueError(f"{place}: not UTF-8 text. Save the file as UTF-8.")
                    if line.strip():
                        yield place, line
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise ValueError(f"{self.name}: {error}") from None
