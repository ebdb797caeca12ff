"""A whole run of `spacy srl label` or `render`: read, label, write, and report."""

import gzip
import io
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, cast

from tqdm import tqdm

from ..export.writers import SUFFIXES
from ..rolesets import indexed_release
from . import SHARD_SIZE
from .atomic import atomic_write
from .job import Job
from .shards import ShardFolder, digest_sources, make_shards
from .sources import Source, spooled
from .texts import Reading, Text, read_texts
from .workers import map_shards


@dataclass
class Run:
    """`problems` counts the bad records, each of which is reported on standard error."""

    job: Job
    reading: Reading = field(default_factory=Reading)
    shard_size: int = SHARD_SIZE
    n_process: int = 1
    scheduler: str | None = None
    progress: bool | None = None
    problems: int = 0

    def texts(self, sources: Sequence[Source]) -> Iterator[Text]:
        return read_texts(sources, self.reading, self._report)

    def to_file(self, texts: Iterable[Text], path: Path | None) -> None:
        """Write one file, or standard output. If nothing could be read, write nothing."""
        shards = enumerate(make_shards(texts, self.shard_size))
        first = list(islice(shards, 1))
        if self.problems and not first:
            return
        if path is None and sys.stdout.isatty() and self.progress is None:
            self.progress = False  # the output itself shows it
        with open_output(path) as stream, closing(self._label(chain(first, shards))) as results:
            self.job.writer.write((body for _, body in results), stream)

    def to_folder(self, sources: Sequence[Source], path: Path) -> None:
        """Write the shards that the folder still lacks."""
        self._pin_model()
        model, writer = self.job.model, self.job.writer
        with spooled(sources) as sources:
            identity = {
                "model": model.digest,
                "input": digest_sources(sources),
                "kinds": model.kinds and sorted(model.kinds),
                "threshold": model.threshold,
                "format": writer.format,
                "descriptions": writer.descriptions and indexed_release(),
                "shard_size": self.shard_size,
                **asdict(self.reading),
            }
            with ShardFolder(path, identity, SUFFIXES[writer.format]) as folder:
                missing = folder.missing(make_shards(self.texts(sources), self.shard_size))
                written = 0
                with closing(self._label(missing)) as results:
                    for number, body in results:
                        content = io.BytesIO()
                        writer.write([body], content)
                        folder.write(number, content.getvalue())
                        written += 1
        print(f"{path}: {written:,} shards written, {folder.kept:,} already there", file=sys.stderr)

    def _label(
        self, shards: Iterable[tuple[int, list[Text]]]
    ) -> Generator[tuple[int, bytes], None, None]:
        if self.scheduler:
            self._pin_model()
        results = map_shards(self.job, shards, n_process=self.n_process, scheduler=self.scheduler)
        hidden = None if self.progress is None else not self.progress
        delay = 0 if self.progress else 1
        with (
            closing(results),
            tqdm(unit=" words", unit_scale=True, disable=hidden, delay=delay) as bar,
        ):
            for number, labelled in results:
                yield number, labelled.body
                bar.update(labelled.words)

    def _pin_model(self) -> None:
        if self.job.model.digest is None:
            self.job = replace(self.job, model=self.job.model.pinned())

    def _report(self, problem: str) -> None:
        self.problems += 1
        tqdm.write(problem, file=sys.stderr)


@contextmanager
def open_output(path: Path | None) -> Iterator[IO[bytes]]:
    """Standard output, or a file that is replaced only when complete, and gzipped if so named."""
    if path is None:
        yield sys.stdout.buffer
    elif path.is_dir():
        raise IsADirectoryError(f"{path} is a folder. --output takes the name of a file.")
    elif path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            yield stream
    else:
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path.resolve()) as stream:
            if path.suffix == ".gz":
                with gzip.GzipFile("", "wb", 6, stream, mtime=0) as zipped:
                    yield cast(IO[bytes], zipped)
            else:
                yield stream
