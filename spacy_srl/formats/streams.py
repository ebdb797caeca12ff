"""Opening files, which are gzipped if their name ends in .gz."""

import gzip
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, cast

from ..corpora.atomic import atomic_write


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
