"""A whole run of a command on text: read, label, write and report."""

import sys
from collections import Counter
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, nullcontext
from dataclasses import asdict, dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from tqdm import tqdm

from ..files import open_output
from ..formats.input_file import InputFile
from . import SHARD_SIZE
from .inputs import spooled
from .job import Job, LabelJob
from .shards import ShardFolder, digest_inputs, make_shards
from .texts import BadRecord, ReadOptions, Text, read_texts
from .workers import map_shards


@dataclass(kw_only=True)
class CorpusRun:
    """Runs a job over a corpus, into one file or into a folder of shards.

    What cannot be read is reported on standard error and the rest is labelled. The method that
    was called then ends with a ValueError.

    progress: Whether to show progress. By default, if standard error is a terminal.
    counts: The sum of the shards' counts, and the number of "bad records" and "unread files".
    """

    reading: ReadOptions = field(default_factory=ReadOptions)
    shard_size: int = SHARD_SIZE
    n_process: int = 1
    scheduler: str | None = None
    progress: bool | None = None
    counts: Counter[str] = field(default_factory=Counter, init=False)

    def __post_init__(self) -> None:
        if self.scheduler and self.n_process > 1:
            raise ValueError(
                "Give --scheduler or --n-process, not both: a cluster has its workers."
            )

    def to_file(self, job: LabelJob, files: Sequence[InputFile], path: Path | None) -> None:
        """Write one file, or standard output. No file is replaced unless all inputs were read."""

        def on_problem(problem: Exception) -> None:
            if path and path.is_file() and not isinstance(problem, BadRecord):
                raise ValueError(f"{problem}\n{path} is left as it was.")
            self._report(problem)

        self.texts_to_file(job, read_texts(files, self.reading, on_problem=on_problem), path)

    def texts_to_file(self, job: LabelJob, texts: Iterable[Text], path: Path | None) -> None:
        """Write one file, or standard output. If nothing could be read, write nothing."""
        shards = enumerate(make_shards(texts, self.shard_size))
        first = list(islice(shards, 1))
        if not first:
            self._raise_problems()
        if path is None and sys.stdout.isatty() and self.progress is None:
            self.progress = False  # the output itself shows it
        if self.scheduler:
            job = replace(job, options=job.options.pinned())
        target = open_output(path) if path else nullcontext(sys.stdout.buffer)
        with target as stream, closing(self._label(job, chain(first, shards))) as results:
            job.writer.write((content for _, content in results), stream)
        self._raise_problems()

    def to_folder(self, job: Job, files: Sequence[InputFile], path: Path) -> None:
        """Write the shards that the folder lacks, and mark it complete if all inputs were read."""

        def on_problem(problem: Exception) -> None:
            if isinstance(problem, OSError):
                # The next run may read more, and its shards would not line up with any after this.
                raise problem
            self._report(problem)

        job = replace(job, options=job.options.pinned())
        with spooled(files) as files:
            identity = {
                **job.identity(),
                "input": digest_inputs(files),
                "shard_size": self.shard_size,
                **asdict(self.reading),
            }
            texts = read_texts(files, self.reading, on_problem=on_problem)
            with ShardFolder(path, identity, job.suffix) as folder:
                missing = folder.missing(make_shards(texts, self.shard_size))
                with closing(self._label(job, missing)) as results:
                    for number, content in results:
                        folder.write(number, job.as_file(content))
                if not self.counts["unread files"]:
                    folder.mark_complete()
        summary = f"{path}: {folder.written:,} shards written, {folder.kept:,} already there"
        print(summary, file=sys.stderr)
        self._raise_problems()

    def _label(
        self, job: Job, shards: Iterable[tuple[int, list[Text]]]
    ) -> Generator[tuple[int, bytes], None, None]:
        results = map_shards(job, shards, n_process=self.n_process, scheduler=self.scheduler)
        hidden = None if self.progress is None else not self.progress
        delay = 0 if self.progress else 1
        with (
            closing(results),
            tqdm(unit=" words", unit_scale=True, disable=hidden, delay=delay) as bar,
        ):
            for number, result in results:
                yield number, result.content
                self.counts.update(result.counts)
                for problem in result.problems:
                    self._report(BadRecord(problem))
                bar.update(result.counts["words"])
        if foreign := self.counts["foreign"]:
            print(f"Passed over {foreign:,} document(s) in another language.", file=sys.stderr)

    def _report(self, problem: Exception) -> None:
        self.counts["bad records" if isinstance(problem, BadRecord) else "unread files"] += 1
        tqdm.write(str(problem), file=sys.stderr)

    def _raise_problems(self) -> None:
        if problems := self.counts["bad records"] + self.counts["unread files"]:
            raise ValueError(f"{problems:,} record(s) or file(s) could not be read: see above.")
