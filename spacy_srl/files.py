"""Reading and writing files so that nothing is lost. A name that ends in .gz means gzip."""

import gzip
import io
import os
import shutil
import stat
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple, cast

# The first bytes of the documents that people take for text, and the suffixes that they have.
_DOCUMENTS = {
    b"%PDF-": ("a PDF", []),
    b"PK\x03\x04": ("a ZIP, DOCX or XLSX", [".docx", ".xlsx", ".pptx", ".odt", ".ods", ".zip"]),
    b"\xd0\xcf\x11\xe0": ("a DOC or XLS", [".doc", ".xls", ".ppt"]),
}


def suffix(path: Path) -> str:
    """Return the suffix before any .gz, in lower case."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


class Stamp(NamedTuple):
    """A file's size and time of modification, by which a later change shows."""

    size: int
    modified: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        """Return the stamp that the file has now."""
        status = path.stat()
        return cls(status.st_size, status.st_mtime_ns)

    def check(self, path: Path) -> None:
        """Raise an OSError if the file no longer has this stamp."""
        if Stamp.of(path) != self:
            raise OSError(f"{path} changed during the run, so it could not be read to its end.")


class _WatchedFile(io.FileIO):
    """A file that raises an OSError rather than give bytes from after a change."""

    def __init__(self, path: Path, stamp: Stamp) -> None:
        super().__init__(path)
        self._path, self._stamp = path.absolute(), stamp

    def readinto(self, buffer: Any) -> int | None:
        count = super().readinto(buffer)
        self._stamp.check(self._path)
        return count

    def readall(self) -> bytes:
        data = super().readall()
        self._stamp.check(self._path)
        return data


def open_watched(path: Path, stamp: Stamp | None = None) -> IO[bytes]:
    """Open a regular file for reading that fails once it differs from `stamp`, or from now."""
    return io.BufferedReader(_WatchedFile(path, stamp or Stamp.of(path)), 1 << 16)


def peek(stream: IO[bytes], size: int) -> bytes:
    """Return up to `size` of the stream's next bytes, and leave them to be read."""
    if hasattr(stream, "peek"):
        return stream.peek(size)[:size]
    start = stream.read(size)
    stream.seek(-len(start), os.SEEK_CUR)
    return start


@contextmanager
def unpacked(stream: IO[bytes], name: str) -> Iterator[IO[bytes]]:
    """Give the content of the file `name`. Broken gzip, a PDF or the like is a ValueError."""
    try:
        if name.lower().endswith(".gz"):
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=stream, mode="rb"))
        _refuse_documents(peek(stream, 8), name)
        yield stream
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ValueError(f"{name}: not a complete gzip file ({error}).") from None


def _refuse_documents(start: bytes, name: str) -> None:
    for signature, (kind, suffixes) in _DOCUMENTS.items():
        if start.startswith(signature):
            ending = suffix(Path(name))
            if ending in suffixes:
                kind = f"{'an' if ending[1] in 'xo' else 'a'} {ending[1:].upper()}"
            raise ValueError(f"{name}: this is {kind} file. Save its content as text or CSV first.")


@contextmanager
def open_input(path: Path) -> Iterator[IO[bytes]]:
    """Open a regular file as `open_watched` does, and give its `unpacked` content."""
    if not path.is_file():
        # A pipe will not do: a corpus is opened once to tell its format and again to read it.
        raise OSError(f"{path} is not a file." if path.exists() else f"{path}: no such file.")
    with open_watched(path) as file, unpacked(file, str(path)) as stream:
        yield stream


@contextmanager
def atomic_write(path: Path) -> Iterator[IO[bytes]]:
    """Give a stream whose bytes replace `path` only if the block ends without an error.

    A file that is replaced keeps its mode.
    """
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
            if path.exists():
                shutil.copymode(path, part)  # at once, so that private content stays private
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)


@contextmanager
def open_output(target: Path | IO[bytes]) -> Iterator[IO[bytes]]:
    """Give a stream whose bytes reach the file or stream `target` only if there is no error."""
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


Location = str | Path | IO[bytes] | None


def protect_inputs(*, inputs: Iterable[Location], outputs: Iterable[Location]) -> None:
    """Raise a ValueError if writing the outputs would replace an input or a part of one.

    Every command that writes calls this first. Links and redirected standard streams are seen
    through. None, and anything that does not exist yet, is passed over.

    inputs: The files that the command reads, and folders that it reads whole, such as a pipeline.
    outputs: The files that it writes, and folders that it replaces whole, such as model-best.
    """
    read = {key: source for source in inputs if (key := _file_key(source))}
    for output in outputs:
        if not (key := _file_key(output)):
            continue
        name = output if isinstance(output, str | Path) else "Standard output"
        if key in read:
            raise ValueError(f"{name} is also an input. Choose another output.")
        if isinstance(output, str | Path) and os.path.isdir(output):
            for source in read.values():
                if key in _folder_keys(source):
                    raise ValueError(f"{name} holds the input {source}. Choose another output.")
        elif folders := read.keys() & _folder_keys(output):
            folder = read[folders.pop()]
            raise ValueError(f"{name} is part of the input {folder}. Choose another output.")


def _file_key(location: Location) -> tuple[int, int] | None:
    """Return what identifies a regular file or a folder under any of its names."""
    if location is None:
        return None
    try:
        status = os.stat(location if isinstance(location, str | Path) else location.fileno())
    except (OSError, ValueError):
        return None
    stored = stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode)
    return (status.st_dev, status.st_ino) if stored else None


def _folder_keys(location: Location) -> set[tuple[int, int]]:
    """Return the keys of all the folders above a path."""
    folders = Path(location).resolve().parents if isinstance(location, str | Path) else ()
    return {key for folder in folders if (key := _file_key(folder))}
