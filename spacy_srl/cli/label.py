"""`spacy srl label`: find the frames of a sentence, a file or a corpus."""

import os
import sys
from enum import Enum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..corpora import SHARD_SIZE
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
    triples = "triples"
    allennlp = "allennlp"
    spacy = "spacy"


class PredicateMode(str, Enum):
    """The values of --predicates."""

    detect = "detect"
    given = "given"


@command("label")
def label(
    inputs: shared.Inputs = None,
    text: shared.Texts = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: by the output's name, else table."),
    ] = None,
    output: shared.Output = None,
    output_dir: shared.OutputDir = None,
    lines: shared.Lines = False,
    input_format: shared.InputFormat = None,
    text_field: shared.TextField = "text",
    id_field: shared.IdField = None,
    keep_fields: shared.KeepFields = None,
    encoding: shared.Encoding = "utf-8",
    model: shared.ModelName = None,
    size: shared.Size = None,
    encoder: shared.Encoder = None,
    lang: shared.Lang = None,
    split_sentences: shared.SplitSentences = None,
    kinds: shared.Kinds = None,
    threshold: shared.Threshold = None,
    descriptions: Annotated[
        bool, typer.Option("--descriptions", help="Add what roles mean. Needs download-frames.")
    ] = False,
    roles: Annotated[
        str | None, typer.Option(help="The only roles for CSV to show, as ARG0,ARG1,ARGM-TMP.")
    ] = None,
    n_process: shared.Processes = 1,
    scheduler: shared.Scheduler = None,
    gpu_id: shared.GpuId = -1,
    shard_size: shared.ShardSize = SHARD_SIZE,
    progress: shared.Progress = None,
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

    shared.check_targets(output, output_dir, texts=text)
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
        lang=lang,
    )
    reading = ReadOptions(
        lines=lines,
        text_field=text_field,
        sentence_field=sentence_field,
        id_field=id_field,
        encoding=encoding,
        keep_fields=shared.split_names(keep_fields),
        keep_frames=format is Format.triples and not (model or size or kinds or threshold),
    )
    target = output or output_dir
    files = shared.choose_files(
        inputs, output=target, texts=text, format=input_format, sentence_field=sentence_field
    )
    shared.check_output(target, files, pipeline, treebank=treebank)
    chosen = format.value if format else shared.format_by_name(output)
    if roles and chosen not in ("csv", "csv-frames"):
        raise ValueError("--roles is for --format csv and csv-frames.")
    make_writer = partial(
        _writer,
        descriptions=descriptions,
        is_english=model is None and lang in (None, "en"),
        fields=reading.keep_fields,
        roles=shared.split_names(roles),
        json_rows=chosen == "triples" and shared.format_by_name(output) == "jsonl",
    )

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
                shared.write_labelled(shown, make_writer(chosen or "table", output), output)
        return

    if predicates is PredicateMode.given:
        raise ValueError("--predicates given needs a CoNLL or .spacy file that names them.")
    if not chosen and output and formats.output_format(output, ""):
        raise ValueError(f"To make {output} of text, write JSONL and use `spacy srl convert`.")
    chosen = chosen or ("jsonl" if output_dir else "table")
    writer = make_writer(chosen, target, here=not (output_dir or scheduler))
    if any(file.path is None for file in files) and sys.stdin.isatty():
        shard_size = 1  # answer each line as it is typed
    run = CorpusRun(
        reading=reading,
        shard_size=shard_size,
        n_process=n_process,
        scheduler=scheduler,
        progress=progress,
    )
    shared.run_job(run, LabelJob(pipeline, writer), files, text, output, output_dir)


def _writer(
    format: str,
    output: Path | None,
    *,
    descriptions: bool,
    is_english: bool,
    here: bool = True,
    **table: Any,
) -> "Writer":
    """Return the writer for a format. A table gets descriptions if the frame files are cached.

    is_english: the bundled English model runs, whose descriptions are known to need those files.
    here: False for shards and clusters, whose output must not depend on one machine's cache.
    """
    from ..export.writers import Writer
    from ..frames.rolesets import indexed_release, require_index

    on_terminal = output is None and sys.stdout.isatty()
    if format == "spacy" and on_terminal:
        raise ValueError("--format spacy is binary. Name a file with --output.")
    if descriptions and is_english:
        require_index()
    elif not descriptions and format == "table" and here:
        descriptions = indexed_release() is not None
    colour = on_terminal and not os.environ.get("NO_COLOR")
    return Writer(format, descriptions, colour, **table)
