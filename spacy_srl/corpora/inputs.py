"""Finding the files to read, and the format of each."""

import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from ..files import Stamp, peek, suffix
from ..formats import has_corpus_suffix
from ..formats.input_file import InputFile

STDIN = "-"
_FORMATS = {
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
    format: str | None = None,
    sentence_field: str | None = None,
    exclude: Path | None = None,
    on_skip: Callable[[Path], None] = lambda path: None,
) -> list[InputFile]:
    """Return the named files, and those below the named folders in sorted order. "-" is stdin.

    format: That of all the files. By default each one's name, or else its start, decides.
    sentence_field: A file that starts with a JSON object with this field is JSONL.
    exclude: A file or folder that is not taken from a folder. Nor are hidden files.
    on_skip: Gets each file of a folder that is left out for its suffix.
    """
    found = []
    for path in map(Path, paths):
        if str(path) == STDIN:
            found.append(_input_file(None, format, sentence_field))
            continue
        if not path.exists():
            raise FileNotFoundError(f"{path}: no such file or folder.")
        files = [path]
        if path.is_dir():
            files = []
            for file in _walk(path, exclude.resolve() if exclude else None):
                if format or suffix(file) in _IN_FOLDERS:
                    files.append(file)
                else:
                    on_skip(file)
            if not files:
                raise ValueError(
                    f"{path} holds no .txt, .jsonl or .csv files. To read files with other "
                    "names, give --input-format."
                )
        found += [_input_file(file, format, sentence_field) for file in files]
    return found


@contextmanager
def spooled(files: Sequence[InputFile]) -> Iterator[list[InputFile]]:
    """Give the same inputs, with streams copied to temporary files so as to read them twice."""
    with tempfile.TemporaryDirectory() as folder:
        copies = list(files)
        for i, file in enumerate(files):
            if file.is_stream:
                path = Path(folder, str(i), Path(file.name).name)
                path.parent.mkdir()
                with file.open_bytes() as stream, path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
                copies[i] = replace(file, path=path, stamp=Stamp.of(path))
        yield copies


def _walk(folder: Path, exclude: Path | None, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith(".") or path.resolve() in (exclude, *above):
            continue
        if path.is_dir():
            yield from _walk(path, exclude, (*above, folder.resolve()))
        else:
            yield path


def _input_file(path: Path | None, format: str | None, sentence_field: str | None) -> InputFile:
    name = os.fsencode(path.as_posix()).decode("utf-8", "backslashreplace") if path else "stdin"
    stamp = Stamp.of(path) if path and path.is_file() else None
    other = "annotated" if has_corpus_suffix(Path(name)) else "text"
    file = InputFile(name, path, format or _FORMATS.get(suffix(Path(name)), other), stamp)
    if format or file.format != "text":
        return file
    start = _beginning(file)
    if _CONLL_START.match(start):
        return replace(file, format="annotated")
    if sentence_field and re.match(rf'\ufeff?\s*\{{.*"{re.escape(sentence_field)}"\s*:', start):
        return replace(file, format="jsonl")
    return file


def _beginning(file: InputFile, size: int = 4096) -> str:
    """Return as much of the start as can be seen without using up a stream."""
    if file.path is None and not sys.stdin.isatty():
        return peek(sys.stdin.buffer, size).decode(errors="replace")
    if not file.is_stream:
        with suppress(OSError, ValueError), file.open_text("utf-8") as stream:
            return stream.read(size)
    return ""  # reading the file will report what is wrong with it
