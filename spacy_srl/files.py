"""Opening files, which are gzipped if their name ends in .gz, and writing them atomically."""

import gzip
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast


def suffix(path: Path) -> str:
    """The suffix before any .gz, in lower case."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


@contextmanager
def open_input(path: Path) -> Iterator[IO[bytes]]:
    if not path.is_file():
        # A pipe will not do: a corpus is opened once to tell its format and again to read it.
        raise OSError(f"{path} is not a file." if path.exists() else f"{path}: no such file.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
            yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{path} is not a complete gzip file: {error}") from None


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace `path` only if the block ends without an error."""
    if path.is_dir():
        raise IsADirectoryError(f"{path} is a folder, not a file to write.")
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    part = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with part.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def open_output(target: Path | IO[bytes]) -> Iterator[IO[bytes]]:
    """A stream whose bytes reach the file or stream `target` only if there is no error."""
    if not isinstance(target, Path):
        with TemporaryFile() as spool:
            yield spool
            spool.seek(0)
            shutil.copyfileobj(spool, target)
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(target) as stream:
        if target.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as packed:
                yield cast(IO[bytes], packed)
        else:
            yield stream
