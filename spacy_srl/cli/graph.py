"""`spacy srl graph`: count who did what to whom."""

from enum import Enum
from typing import Annotated

import typer

from ..corpora import SHARD_SIZE
from ..files import suffix
from ..frames.patterns import DEFAULT_STATUSES
from ..frames.status import STATUSES
from . import _labelling as shared
from ._app import command


class Format(str, Enum):
    """The values of --format."""

    html = "html"
    graphml = "graphml"
    gexf = "gexf"


@command("graph")
def graph(
    inputs: shared.Inputs = None,
    text: shared.Texts = None,
    format: Annotated[
        Format | None,
        typer.Option("--format", "-f", help="Default: by the output's name, else html."),
    ] = None,
    output: shared.Output = None,
    min_count: Annotated[int, typer.Option(min=1, help="Leave out rarer edges.")] = 1,
    status: Annotated[
        str, typer.Option(help=f"What to count: 'all', or some of {','.join(STATUSES)}.")
    ] = ",".join(DEFAULT_STATUSES),
    name: Annotated[
        list[str] | None, typer.Option(help="Keep only edges with this name. Can be repeated.")
    ] = None,
    pronouns: Annotated[
        bool, typer.Option("--pronouns", help="Also count pronouns without an antecedent.")
    ] = False,
    top: Annotated[int, typer.Option(min=1, help="How many edges the HTML page shows.")] = 30,
    lines: shared.Lines = False,
    input_format: shared.InputFormat = None,
    text_field: shared.TextField = "text",
    id_field: shared.IdField = None,
    encoding: shared.Encoding = "utf-8",
    model: shared.ModelName = None,
    size: shared.Size = None,
    encoder: shared.Encoder = None,
    lang: shared.Lang = None,
    split_sentences: shared.SplitSentences = None,
    n_process: shared.Processes = 1,
    scheduler: shared.Scheduler = None,
    gpu_id: shared.GpuId = -1,
    shard_size: shared.ShardSize = SHARD_SIZE,
    progress: shared.Progress = None,
) -> None:
    """Count the triples of text, or of what `label` wrote, into a graph of participants."""
    from ..corpora.job import LabelJob
    from ..corpora.run import CorpusRun
    from ..corpora.texts import ReadOptions
    from ..export.graph import GraphWriter

    statuses = STATUSES if status == "all" else shared.split_names(status)
    if not statuses or not set(statuses) <= set(STATUSES):
        raise ValueError(f"--status takes 'all' or some of {','.join(STATUSES)}, not {status!r}.")
    chosen = format.value if format else suffix(output)[1:] if output else "html"
    if output and (output.is_dir() or chosen not in Format.__members__):
        raise ValueError(f"Name a .html, .graphml or .gexf file, not {output}.")
    writer = GraphWriter(
        format=chosen,
        min_count=min_count,
        statuses=statuses,
        names=tuple(name or ()),
        pronouns=pronouns,
        top=top,
    )
    pipeline = shared.choose_pipeline(
        model, gpu_id=gpu_id, split_sentences=split_sentences, size=size, encoder=encoder, lang=lang
    )
    reading = ReadOptions(
        lines=lines, text_field=text_field, id_field=id_field, encoding=encoding, keep_frames=True
    )
    run = CorpusRun(
        reading=reading,
        shard_size=shard_size,
        n_process=n_process,
        scheduler=scheduler,
        progress=progress,
    )
    files = shared.choose_files(inputs, output=output, texts=text, format=input_format)
    shared.check_output(output, files, pipeline)
    shared.run_job(run, LabelJob(pipeline, writer), files, text, output, None)
