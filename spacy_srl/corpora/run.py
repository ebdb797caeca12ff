"""A whole run of `spacy srl label` or `render`: read, label, write, and report."""

import io
import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO

from spacy.tokens import Doc
from spacy.util import minibatch
from tqdm import tqdm

from ..export.writers import SUFFIXES, Writer
from ..files import open_output
from ..formats.input_file import InputFile
from ..frames.rolesets import indexed_release
from . import SHARD_SIZE
from .inputs import spooled
from .job import Job
from .shards import ShardFolder, digest_inputs, make_shards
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

    def texts(self, sources: Sequence[InputFile]) -> Iterator[Text]:
        return read_texts(sources, self.reading, self._report)

    def to_file(self, texts: Iterable[Text], path: Path | None) -> None:
        """Write one file, or standard output. If nothing could be read, write nothing."""
        shards = enumerate(make_shards(texts, self.shard_size))
        first = list(islice(shards, 1))
        if self.problems and not first:
            return
        if path is None and sys.stdout.isatty() and self.progress is None:
            self.progress = False  # the output itself shows it
        with _open_target(path) as stream, closing(self._label(chain(first, shards))) as results:
            self.job.writer.write((body for _, body in results), stream)

    def to_folder(self, sources: Sequence[InputFile], path: Path) -> None:
        """Write the shards that the folder still lacks."""
        self._pin_model()
        model, writer = self.job.model, self.job.writer
        with spooled(sources) as sources:
            identity = {
                "model": model.digest,
                "input": digest_inputs(sources),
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


def write_docs(docs: Iterable[Doc], writer: Writer, path: Path | None) -> None:
    """Write Docs that are already labelled: all of them, or nothing."""
    with open_output(path or sys.stdout.buffer) as stream:
        writer.write((writer.body(batch) for batch in minibatch(docs, 100)), stream)


def _open_target(path: Path | None) -> AbstractContextManager[IO[bytes]]:
    """Standard output, or a file that is replaced only when it is complete."""
    return nullcontext(sys.stdout.buffer) if path is None else open_output(path)
