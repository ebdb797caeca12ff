"""`spacy srl label`: find the frames of a sentence, a file or a corpus."""

import os
import sys
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..corpora import SHARD_SIZE
from ..files import suffix
from . import _labelling as shared
from ._annotated import Treebank
from ._app import command

if TYPE_CHECKING:
    from ..export.writers import Writer


class Format(str, Enum):
    """The values of --format."""

    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    csv_frames = "csv-frames"
    allennlp = "allennlp"
    spacy = "spacy"


class PredicateMode(str, Enum):
    """The values of --predicates."""

    detect = "detect"
    given = "given"


_BY_SUFFIX = {
    **dict.fromkeys([".jsonl", ".ndjson", ".json"], "jsonl"),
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
    size: shared.Size = None,
    encoder: shared.Encoder = None,
    split_sentences: shared.SplitSentences = None,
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
    predicates: Annotated[
        PredicateMode | None,
        typer.Option(help="For CoNLL and .spacy files. Default: given, if the file gives any."),
    ] = None,
    syntax: Annotated[
        str, typer.Option(help="Which CoNLL-2009 columns to take: gold or predicted.")
    ] = "gold",
    treebank: Treebank = None,
) -> None:
    """Label text, JSONL or CSV files, or fill in a CoNLL file's predicates and roles."""
    from tqdm import tqdm

    from .. import formats
    from ..corpora.job import LabelJob
    from ..corpora.run import CorpusRun
    from ..corpora.texts import ReadOptions
    from ..export import allennlp

    if output and output_dir:
        raise ValueError("Give --output or --output-dir, not both.")
    if output and output.is_dir():
        raise ValueError(f"{output} is a folder. To write shards there, give --output-dir.")
    if output_dir and text:
        raise ValueError("--output-dir is for files and standard input. With --text, use --output.")
    if scheduler and n_process > 1:
        raise ValueError("Give --scheduler or --n-process, not both: a cluster has its workers.")
    sentence_field = None
    if format is Format.allennlp:
        kinds = "all" if kinds in (None, "all") else ",".join([str(kinds), *allennlp.NOMINAL_KINDS])
        sentence_field = "sentence" if text_field == "text" else None
    pipeline = shared.choose_pipeline(
        model,
        gpu_id=gpu_id,
        kinds=kinds,
        threshold=threshold,
        split_sentences=split_sentences,
        size=size,
        encoder=encoder,
    )
    reading = ReadOptions(
        lines=lines,
        text_field=text_field,
        sentence_field=sentence_field,
        id_field=id_field,
        encoding=encoding,
    )
    target = output or output_dir
    files = shared.choose_files(
        inputs, output=target, texts=text, format=input_format, sentence_field=sentence_field
    )
    shared.check_output(target, files, pipeline, treebank=treebank)
    chosen = format.value if format else _format_by_name(output)

    if shared.is_annotated(files):
        if output_dir or scheduler or n_process > 1:
            raise ValueError("A CoNLL or .spacy file is labelled in one process, into one file.")
        with shared.annotated_file(files[0], treebank=treebank, syntax=syntax) as file:
            docs = file.labelled(pipeline, predicates=predicates and predicates.value)
            hidden = None if progress is None else not progress
            shown = tqdm(docs, unit=" docs", disable=hidden, delay=1, leave=False)
            columns = formats.output_format(output, file.format) if output else file.format
            if not chosen and columns in formats.COLUMN_FORMATS:
                formats.write_docs(shown, output or sys.stdout.buffer, columns, allow_partial=True)
            else:
                writer = _writer(chosen or "table", output, descriptions=descriptions)
                shared.write_labelled(shown, writer, output)
        return

    if predicates is PredicateMode.given:
        raise ValueError("--predicates given needs a CoNLL or .spacy file that names them.")
    if not chosen and output and formats.output_format(output, ""):
        raise ValueError(f"To make {output} of text, write JSONL and use `spacy srl convert`.")
    chosen = chosen or ("jsonl" if output_dir else "table")
    writer = _writer(chosen, target, descriptions=descriptions, here=not (output_dir or scheduler))
    if any(file.path is None for file in files) and sys.stdin.isatty():
        shard_size = 1  # answer each line as it is typed
    job = LabelJob(pipeline, writer)
    run = CorpusRun(
        reading=reading,
        shard_size=shard_size,
        n_process=n_process,
        scheduler=scheduler,
        progress=progress,
    )
    if output_dir:
        run.to_folder(job, files, output_dir)
    elif text:
        texts = shared.given_texts(text, lines=lines, named=chosen != "table")
        run.texts_to_file(job, texts, output)
    else:
        run.to_file(job, files, output)


def _format_by_name(output: Path | None) -> str | None:
    ending = suffix(output) if output else ""
    if ending in (".html", ".htm"):
        raise ValueError("For a page of HTML, use `spacy srl render`.")
    if ending in (".xlsx", ".xls", ".ods", ".tsv"):
        raise ValueError(f"For a spreadsheet, name a .csv file, not {output}.")
    return _BY_SUFFIX.get(ending)


def _writer(format: str, output: Path | None, *, descriptions: bool, here: bool = True) -> "Writer":
    """Return the writer for a format. A table gets descriptions if the frame files are cached.

    here: False for shards and clusters, whose output must not depend on one machine's cache.
    """
    from ..export.writers import Writer
    from ..frames.rolesets import indexed_release, require_index

    on_terminal = output is None and sys.stdout.isatty()
    if format == "spacy" and on_terminal:
        raise ValueError("--format spacy is binary. Name a file with --output.")
    if descriptions:
        require_index()
    elif format == "table" and here:
        descriptions = indexed_release() is not None
    return Writer(format, descriptions, colour=on_terminal and not os.environ.get("NO_COLOR"))
