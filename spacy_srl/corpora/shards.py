"""Shards: fixed runs of texts, and a folder that holds one finished file for each."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from pathlib import Path
from typing import Any, TypeVar

from filelock import FileLock, Timeout

from ..files import atomic_write
from ..formats.input_file import InputFile
from . import SHARD_SIZE
from .texts import Text

MANIFEST = "manifest.json"
_LOCK = ".lock"
_TEXT_COST = 10  # so that a run of empty texts fills a shard too

Shard = TypeVar("Shard")


def make_shards(texts: Iterable[Text], size: int = SHARD_SIZE) -> Iterator[list[Text]]:
    """Group consecutive texts into lists of about `size` characters, the same in every run.

    Texts that bring their own tokens or frames get shards of their own.
    """
    for _, alike in groupby(texts, lambda text: (text.words is None, text.record is None)):
        shard, filled = [], 0
        for text in alike:
            shard.append(text)
            filled += len(text.text) + _TEXT_COST
            if filled >= size:
                yield shard
                shard, filled = [], 0
        if shard:
            yield shard


def digest_inputs(files: Iterable[InputFile]) -> str:
    """Hash the files' names and bytes. This uses up a stream: see `inputs.spooled`."""
    total = hashlib.sha256()
    for file in files:
        content = hashlib.sha256()
        with file.open_bytes() as stream:
            while block := stream.read(1 << 20):
                content.update(block)
        total.update(f"{file.name}\0{file.format}\0".encode() + content.digest())
    return total.hexdigest()


def digest_path(folder: Path) -> str:
    """Hash the files below a folder, such as a saved pipeline, wherever that lies."""
    files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return digest_inputs(
        InputFile(name, path, "")
        for name, path in sorted(files.items())
        if path.is_file() and "__pycache__" not in name
    )


class ShardFolder:
    """A folder of files `000000SUFFIX`, `000001SUFFIX` and so on, each complete or absent.

    `identity` is JSON data that names all that the content depends on. Entering locks the folder,
    and raises ValueError if it holds another identity's shards or is some other folder.
    """

    def __init__(self, path: Path, identity: Mapping[str, Any], suffix: str) -> None:
        self.path, self.suffix = Path(path), suffix
        self.identity = json.loads(json.dumps(identity))
        self.kept = 0  # shards that `missing` found already written
        self.written = 0
        self._lock = FileLock(self.path / _LOCK, timeout=0)

    def __enter__(self) -> "ShardFolder":
        self.path.mkdir(parents=True, exist_ok=True)
        self._check()  # so as to leave no lock file in a folder that is not ours
        try:
            self._lock.acquire()
        except Timeout:
            raise ValueError(f"Another run is writing to {self.path}.") from None
        try:
            self._check()
            for leftover in self.path.glob(".*.part"):
                leftover.unlink()
            self._write_manifest(None)
        except BaseException:
            self._lock.release()
            raise
        return self

    def __exit__(self, *error: Any) -> None:
        self._lock.release()

    def file(self, number: int) -> Path:
        """Return the path of a shard."""
        return self.path / f"{number:06d}{self.suffix}"

    def missing(self, shards: Iterable[Shard]) -> Iterator[tuple[int, Shard]]:
        """Yield those of all the shards that have no file yet, with their numbers."""
        for number, shard in enumerate(shards):
            if self.file(number).exists():
                self.kept += 1
            else:
                yield number, shard

    def write(self, number: int, content: bytes) -> None:
        """Write a shard's file."""
        with atomic_write(self.file(number)) as stream:
            stream.write(content)
        self.written += 1

    def mark_complete(self) -> None:
        """Say in the manifest that the shards hold all of the input. An absent one is an error."""
        count = self.kept + self.written
        for file in map(self.file, range(count)):
            if not file.exists():
                raise OSError(f"{file} was removed during the run. Repeat the command.")
        self._write_manifest(count)

    def _check(self) -> None:
        names = {path.name for path in self.path.iterdir() if not path.name.startswith(".")}
        if not names:
            return
        try:
            before = dict(json.loads((self.path / MANIFEST).read_bytes())["identity"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise ValueError(
                f"{self.path} is not empty and has no {MANIFEST} of shards. Choose a new folder."
            ) from None
        changed = [k for k in {**before, **self.identity} if before.get(k) != self.identity.get(k)]
        if changed and names != {MANIFEST}:
            raise ValueError(
                f"{self.path} holds the shards of a run that differs in: {', '.join(changed)}. "
                "Repeat that run, or choose a new folder."
            )

    def _write_manifest(self, shards: int | None) -> None:
        manifest = {"identity": self.identity, "complete": shards is not None, "shards": shards}
        with atomic_write(self.path / MANIFEST) as stream:
            stream.write(json.dumps(manifest, indent=2).encode() + b"\n")
