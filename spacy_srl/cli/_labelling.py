"""The options that the labelling commands share, and how they become inputs and a model."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files import open_output, protect_inputs, suffix
from ..frames.records import KINDS, has_records
from ..pretrained.catalogue import DEFAULT_SIZE, FALLBACK_LANGUAGE, entries, require_entry

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..corpora.annotated import AnnotatedFile
    from ..corpora.job import LabelJob
    from ..corpora.options import PipelineOptions
    from ..corpora.run import CorpusRun
    from ..corpora.texts import Text
    from ..export.graph import GraphWriter
    from ..export.writers import Writer
    from ..formats.input_file import InputFile


class FileFormat(str, Enum):
    """The values of --input-format."""

    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    annotated = "annotated"


Inputs = Annotated[
    list[Path] | None,
    typer.Argument(help="Files, gzipped or not, and folders. Default, or '-': standard input."),
]
Texts = Annotated[
    list[str] | None, typer.Option("--text", "-t", help="A text to label. Can be repeated.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write this file, not standard output.")
]
OutputDir = Annotated[
    Path | None, typer.Option(help="Write shards to this folder. Run again to resume.")
]
Processes = Annotated[int, typer.Option("--n-process", "-n", min=1, help="Processes.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")]
ShardSize = Annotated[
    int, typer.Option(min=1, help="Characters to label at a time, and in each shard.")
]
Progress = Annotated[
    bool | None, typer.Option(help="Show progress. Default: if standard error is a terminal.")
]
KeepFields = Annotated[
    str | None, typer.Option(help="The input's fields or columns to carry along, as date,speaker.")
]
Lines = Annotated[bool, typer.Option("--lines", help="Each line of a text file is a document.")]
InputFormat = Annotated[
    FileFormat | None, typer.Option(help="How to read the input. Default: by file name, else text.")
]
TextField = Annotated[str, typer.Option(help="The JSONL field or CSV column with the text.")]
IdField = Annotated[
    str | None, typer.Option(help="The field or column with the id. Default: 'id', if present.")
]
Encoding = Annotated[str, typer.Option(help="The input's encoding, such as cp1252 or utf-16.")]
ModelName = Annotated[
    str | None, typer.Option("--model", "-m", help="A pipeline's name or folder. Default: bundled.")
]
Kinds = Annotated[
    str | None,
    typer.Option(help=f"Predicates to report: 'all', or some of {','.join(KINDS)}."),
]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="Drop frames and arguments below this score.")
]
SplitSentences = Annotated[
    bool | None, typer.Option(help="With --no-split-sentences, each document is one sentence.")
]
Lang = Annotated[
    str | None, typer.Option("--lang", help="The bundled model's language: en (default) or es.")
]
Size = Annotated[
    str | None, typer.Option(help="The bundled model: small (default), or large, a transformer.")
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="FOLDER", help="The large model's encoder, in place of the download."),
]
GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]


_BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
    ".csv": "csv",
    ".spacy": "spacy",
}


def split_names(listed: str | None) -> tuple[str, ...]:
    """Return the names in an option's value such as "date,speaker"."""
    return tuple(dict.fromkeys(filter(None, map(str.strip, (listed or "").split(",")))))


def format_by_name(output: Path | None) -> str | None:
    """Return the format that the output's name asks for, if it asks for one."""
    ending = suffix(output) if output else ""
    if ending in (".html", ".htm"):
        raise ValueError("For a page of HTML, use `spacy srl render`.")
    if ending in (".xlsx", ".xls", ".ods", ".tsv"):
        raise ValueError(f"For a spreadsheet, name a .csv file, not {output}.")
    return _BY_SUFFIX.get(ending)


def check_targets(output: Path | None, output_dir: Path | None, *, texts: list[str] | None) -> None:
    """Refuse a use of --output and --output-dir that makes no sense."""
    if output and output_dir:
        raise ValueError("Give --output or --output-dir, not both.")
    if output and output.is_dir():
        raise ValueError(f"{output} is a folder. To write shards there, give --output-dir.")
    if output_dir and texts:
        raise ValueError("--output-dir is for files and standard input. With --text, use --output.")


def choose_pipeline(
    model: str | None, *, gpu_id: int, kinds: str | None = None, **options: Any
) -> "PipelineOptions":
    """Check the options that concern the pipeline, before any input is read."""
    from ..corpora.options import PipelineOptions
    from ..pipeline.loading import model_folder

    chosen = None
    if kinds is not None:
        named = set(KINDS if kinds == "all" else map(str.strip, kinds.split(",")))
        if not named <= set(KINDS):
            raise ValueError(f"--kinds takes 'all' or some of {','.join(KINDS)}, not {kinds!r}.")
        chosen = tuple(sorted(named))
    model_folder(model)
    if model is None:
        require_entry(options.get("lang") or FALLBACK_LANGUAGE, options.get("size") or DEFAULT_SIZE)
    return PipelineOptions(model=model, gpu_id=gpu_id, kinds=chosen, **options)


def choose_teacher(teacher: str, **options: Any) -> "PipelineOptions":
    """The same for a teacher, which is a pipeline or the size of a bundled model."""
    if teacher in {entry.size for entry in entries()} and not Path(teacher, "config.cfg").exists():
        return choose_pipeline(None, size=teacher, **options)
    return choose_pipeline(teacher, **options)


def choose_files(
    inputs: list[Path] | None,
    *,
    output: Path | None,
    texts: list[str] | None = None,
    format: FileFormat | None = None,
    sentence_field: str | None = None,
) -> list["InputFile"]:
    """Return the files to read, or none if the text is on the command line."""
    from ..corpora.inputs import STDIN, find_inputs
    from ..corpora.shards import MANIFEST

    if texts:
        if inputs:
            raise ValueError("Give files or --text, not both.")
        return []
    if not inputs and sys.stdin.isatty():
        raise ValueError("Nothing to label. Give --text, files, or text on standard input.")
    skipped: list[Path] = []
    files = find_inputs(
        inputs or [STDIN],
        format=format and format.value,
        sentence_field=sentence_field,
        exclude=output if output and output.is_dir() else None,
        on_skip=skipped.append,
    )
    if skipped := [path for path in skipped if path.name != MANIFEST]:
        more = f" and {len(skipped) - 3:,} more" if len(skipped) > 3 else ""
        names = ", ".join(map(str, skipped[:3]))
        typer.echo(f"Not read: {names}{more}. Name them, or give --input-format.", err=True)
    return files


def check_output(
    output: Path | None,
    files: list["InputFile"],
    pipeline: "PipelineOptions",
    *,
    treebank: Path | None = None,
) -> None:
    """Refuse an output file, a shard folder or standard output that would destroy an input."""
    from ..corpora.shards import MANIFEST
    from ..pipeline.loading import model_folder

    if output and output.is_dir():
        output = output / MANIFEST  # a shard is never replaced
    read = [file.path or sys.stdin.buffer for file in files]
    protect_inputs(
        inputs=[*read, treebank, model_folder(pipeline.model)],
        outputs=[output or sys.stdout.buffer],
    )


def given_texts(texts: list[str], *, lines: bool, named: bool) -> Iterator["Text"]:
    """Yield the values of --text as documents. If `named`, their ids count from 1."""
    from ..corpora.texts import Text, in_pieces
    from ..formats.input_file import UNDECODED

    if any(map(UNDECODED.search, texts)):
        raise ValueError("--text holds bytes that are not text in this terminal's encoding.")
    if lines:
        texts = [line for text in texts for line in text.splitlines() if line.strip()]
    for number, text in enumerate(texts, 1):
        yield from in_pieces(Text(number if named else None, text))


def is_annotated(files: list["InputFile"]) -> bool:
    """Tell whether the input is one file that brings its own tokens."""
    return len(files) == 1 and files[0].format == "annotated"


@contextmanager
def annotated_file(
    file: "InputFile", *, treebank: Path | None, syntax: str = "gold"
) -> Iterator["AnnotatedFile"]:
    """Give the input as a corpus file in its detected format, copied first if it is a stream."""
    from ..corpora.annotated import AnnotatedFile
    from ..corpora.inputs import spooled
    from ..formats import detect_format

    with spooled([file]) as (copy,):
        assert copy.path is not None
        yield AnnotatedFile(copy.path, detect_format(copy.path), syntax, treebank)


def write_labelled(
    docs: Iterable["Doc"], writer: "Writer | GraphWriter", output: Path | None
) -> None:
    """Write Docs that have their frames to a file or standard output: all of them, or nothing."""
    from spacy.util import minibatch

    with open_output(output or sys.stdout.buffer) as stream:
        writer.write((writer.body(batch) for batch in minibatch(docs, 100)), stream)


def run_job(
    run: "CorpusRun",
    job: "LabelJob",
    files: list["InputFile"],
    texts: list[str] | None,
    output: Path | None,
    output_dir: Path | None,
) -> None:
    """Run a job on --text or on the files. With `keep_frames`, CoNLL and .spacy keep theirs."""
    if files and all(file.format == "annotated" for file in files) and run.reading.keep_frames:
        if output_dir or run.scheduler or run.n_process > 1:
            raise ValueError("CoNLL and .spacy files are read in one process, into one file.")
        write_labelled(_held_docs(files, job.options), job.writer, output)
    elif output_dir:
        run.to_folder(job, files, output_dir)
    elif texts:
        named = job.writer.format != "table"
        run.texts_to_file(job, given_texts(texts, lines=run.reading.lines, named=named), output)
    else:
        run.to_file(job, files, output)


def _held_docs(files: list["InputFile"], pipeline: "PipelineOptions") -> Iterator["Doc"]:
    """Yield the files' Docs with their own frames or, of a file that has none, the model's."""
    from spacy.vocab import Vocab

    for file in files:
        with annotated_file(file, treebank=None) as corpus:
            is_labelled = any(map(has_records, corpus.docs(Vocab())))
            docs = corpus.docs(Vocab()) if is_labelled else corpus.labelled(pipeline)
            for number, doc in enumerate(docs, 1):
                doc.user_data.setdefault("id", f"{file.name}:{number}")
                yield doc
