"""Which files to read, and how to open them."""

import io
import os
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..files import suffix
from ..formats import has_corpus_suffix
from ..formats.input_file import InputFile

STDIN = "-"
_LAYOUTS = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    **dict.fromkeys([".csv", ".tsv"], "csv"),
}
# Other files beside a folder's texts are mostly metadata, so they are read only when named.
_IN_FOLDERS = ("", ".txt", ".text", ".md", ".jsonl", ".ndjson", ".csv")
# Comments, then a first token with ten or more columns: CoNLL files are often named .txt.
_CONLL_START = re.compile(r"\ufeff?(?:[ \t]*(?:#.*|\r)?\n)*1(?:-\d+)?(?:\t[^\t\n]+){9}")


def find_inputs(
    paths: Iterable[str | Path],
    *,
    layout: str | None = None,
    exclude: Path | None = None,
    on_skip: Callable[[Path], None] = lambda path: None,
) -> list[InputFile]:
    """The named files, and the files below the named folders in sorted order. "-" is stdin.

    Without a `layout` the suffix decides, and a folder's files of other types go to `on_skip`.
    Hidden files and the file or folder `exclude` are not taken from a folder.
    """
    sources = []
    for path in map(Path, paths):
        if str(path) == STDIN:
            sources.append(_source("stdin", None, layout))
            continue
        if not path.exists():
            raise FileNotFoundError(f"{path}: no such file or folder.")
        files = [path]
        if path.is_dir():
            files = []
            for file in _walk(path, exclude.resolve() if exclude else None):
                if layout or suffix(file) in _IN_FOLDERS:
                    files.append(file)
                else:
                    on_skip(file)
            if not files:
                raise ValueError(
                    f"{path} holds no .txt, .jsonl or .csv files. To read files with other "
                    "names, give --input-format."
                )
        sources += [_source(_name(file), file, layout) for file in files]
    return sources


@contextmanager
def spooled(sources: Sequence[InputFile]) -> Iterator[list[InputFile]]:
    """The same sources, with streams copied to temporary files so that they can be read twice."""
    with tempfile.TemporaryDirectory() as folder:
        copies = list(sources)
        for i, source in enumerate(sources):
            if source.is_stream:
                path = Path(folder, str(i), Path(source.name).name)
                path.parent.mkdir()
                with source.open_bytes() as stream, path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
                copies[i] = replace(source, path=path)
        yield copies


def _walk(folder: Path, exclude: Path | None, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith(".") or path.resolve() in (exclude, *above):
            continue
        if path.is_dir():
            yield from _walk(path, exclude, (*above, folder.resolve()))
        else:
            yield path


def _source(name: str, path: Path | None, layout: str | None) -> InputFile:
    other = "annotated" if has_corpus_suffix(Path(name)) else "text"
    source = InputFile(name, path, layout or _LAYOUTS.get(suffix(Path(name)), other))
    if layout or source.format != "text" or not _CONLL_START.match(_beginning(source)):
        return source
    return replace(source, format="annotated")


def _beginning(source: InputFile, size: int = 4096) -> str:
    """As much of the start as can be seen without using up a stream."""
    if source.path is None and isinstance(sys.stdin.buffer, io.BufferedReader):
        return "" if sys.stdin.isatty() else sys.stdin.buffer.peek(size).decode(errors="replace")
    if not source.is_stream:
        with suppress(OSError, EOFError, zlib.error), source.open_text("utf-8") as stream:
            return stream.read(size)
    return ""  # reading the file will report what is wrong with it


def _name(path: Path) -> str:
    return os.fsencode(path.as_posix()).decode("utf-8", "backslashreplace")
