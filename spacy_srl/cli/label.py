"""`spacy srl label`: find the frames of a sentence, a file or a corpus."""

import os
import sys
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..corpora import SHARD_SIZE
from . import _labelling as shared
from ._app import command


class Format(str, Enum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    csv_frames = "csv-frames"
    allennlp = "allennlp"
    spacy = "spacy"


_BY_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".csv": "csv",
    ".spacy": "spacy",
}


@command("label")
def label(
    inputs: shared.Inputs = None,
    text: shared.Texts = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: by the output's name, else table."),
    ] = None,
    output: shared.Output = None,
    output_dir: Annotated[
        Path | None, typer.Option(help="Write shards to this folder. Run again to resume.")
    ] = None,
    lines: shared.Lines = False,
    input_format: shared.InputFormat = None,
    text_field: shared.TextField = "text",
    id_field: shared.IdField = None,
    encoding: shared.Encoding = "utf-8",
    model: shared.ModelName = None,
    kinds: shared.Kinds = None,
    threshold: shared.Threshold = None,
    descriptions: Annotated[
        bool, typer.Option("--descriptions", help="Add what roles mean. Needs download-frames.")
    ] = False,
    n_process: Annotated[int, typer.Option("--n-process", "-n", min=1, help="Processes.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    gpu_id: shared.GpuId = -1,
    shard_size: Annotated[
        int, typer.Option(min=1, help="Characters to label at a time, and in each shard.")
    ] = SHARD_SIZE,
    progress: Annotated[
        bool | None, typer.Option(help="Show progress. Default: if standard error is a terminal.")
    ] = None,
) -> None:
    """Label text, JSONL or CSV files, or fill in a CoNLL file's predicates and roles."""
    from ..allennlp import KINDS as VERBAL
    from ..corpora.job import Job
    from ..corpora.run import Run
    from ..corpora.texts import Reading
    from ..export.writers import Writer
    from ..rolesets import indexed_release, require_index

    if output and output_dir:
        raise ValueError("Give --output or --output-dir, not both.")
    if output_dir and text:
        raise ValueError("--output-dir is for files and standard input. With --text, use --output.")
    if scheduler and n_process > 1:
        raise ValueError("Give --scheduler or --n-process, not both: a cluster has its workers.")
    if descriptions:
        require_index()
    chosen = choose_format(format, output, output_dir)
    on_terminal = not (output or output_dir) and sys.stdout.isatty()
    if chosen == "spacy" and on_terminal:
        raise ValueError("--format spacy is binary. Name a file with --output.")
    if chosen == "allennlp" and kinds is None:
        kinds = ",".join(VERBAL)
    if chosen == "table" and not (output_dir or scheduler):
        descriptions = indexed_release() is not None

    writer = Writer(chosen, descriptions, colour=on_terminal and not os.environ.get("NO_COLOR"))
    job = Job(shared.choose_model(model, kinds, threshold, gpu_id), writer)
    reading = Reading(lines, text_field, id_field, encoding)
    sources = shared.choose_sources(inputs, text, input_format, output or output_dir)
    if any(source.path is None for source in sources) and sys.stdin.isatty():
        shard_size = 1  # answer each line as it is typed
    run = Run(job, reading, shard_size, n_process, scheduler, progress)
    if output_dir:
        run.to_folder(sources, output_dir)
    elif text:
        run.to_file(shared.given_texts(text, lines=lines, named=chosen != "table"), output)
    else:
        run.to_file(run.texts(sources), output)
    shared.finish(run)


def choose_format(format: Format | None, output: Path | None, output_dir: Path | None) -> str:
    if format:
        return format.value
    if output_dir:
        return "jsonl"
    suffix = Path(output.name.lower().removesuffix(".gz")).suffix if output else ""
    if suffix in (".html", ".htm"):
        raise ValueError("For a page of HTML, use `spacy srl render`.")
    return _BY_SUFFIX.get(suffix, "table")
