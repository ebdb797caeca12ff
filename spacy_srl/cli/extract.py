"""`spacy srl extract`: write a row for each event that fits a pattern."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..corpora import SHARD_SIZE
from ..files import open_input, protect_inputs
from . import _labelling as shared
from ._app import command

if TYPE_CHECKING:
    from ..corpora.options import PipelineOptions
    from ..frames.matcher import FrameMatcher


@command("extract")
def extract(
    patterns: Annotated[
        Path, typer.Argument(help="A YAML file with a list of examples or dicts for each label.")
    ],
    inputs: shared.Inputs = None,
    text: shared.Texts = None,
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
    n_process: shared.Processes = 1,
    scheduler: shared.Scheduler = None,
    gpu_id: shared.GpuId = -1,
    shard_size: shared.ShardSize = SHARD_SIZE,
    progress: shared.Progress = None,
) -> None:
    """Find events by example in text, or in what `label` wrote, and write them as CSV or JSONL."""
    from ..corpora.job import LabelJob
    from ..corpora.run import CorpusRun
    from ..corpora.texts import ReadOptions
    from ..export.writers import Writer

    shared.check_targets(output, output_dir, texts=text)
    pipeline = shared.choose_pipeline(
        model, gpu_id=gpu_id, split_sentences=split_sentences, size=size, encoder=encoder, lang=lang
    )
    reading = ReadOptions(
        lines=lines,
        text_field=text_field,
        id_field=id_field,
        encoding=encoding,
        keep_fields=shared.split_names(keep_fields),
        keep_frames=True,
    )
    run = CorpusRun(
        reading=reading,
        shard_size=shard_size,
        n_process=n_process,
        scheduler=scheduler,
        progress=progress,
    )
    target = output or output_dir
    files = shared.choose_files(inputs, output=target, texts=text, format=input_format)
    shared.check_output(target, files, pipeline)
    protect_inputs(inputs=[patterns], outputs=[output])
    if (by_name := shared.format_by_name(output)) == "spacy":
        raise ValueError(f"Name a .csv or .jsonl file, not {output}.")
    writer = Writer(
        "matches",
        matcher=_read_matcher(patterns, pipeline),
        fields=reading.keep_fields,
        json_rows=by_name == "jsonl",
    )
    shared.run_job(run, LabelJob(pipeline, writer), files, text, output, output_dir)


def _read_matcher(path: Path, pipeline: "PipelineOptions") -> "FrameMatcher":
    """Return a matcher for the file's patterns, which holds no pipeline and so is quick to send."""
    import yaml

    from ..export.events import match_columns
    from ..frames.matcher import FrameMatcher

    with open_input(path) as stream:
        data = stream.read()
    try:
        root, labels = yaml.compose(data, yaml.SafeLoader), yaml.safe_load(data)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{path}, line {mark.line + 1}" if mark else path
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise ValueError(f"{place}: not YAML ({cause}). Put each example in quotes.") from None
    if not isinstance(labels, dict) or not labels:
        raise ValueError(f"{path} must give a list of patterns for each label.")
    if len(root.value) != len(labels):
        raise ValueError(f"{path} has a label twice. Put all of its patterns into one list.")
    matcher = FrameMatcher()
    for (name, node), own in zip(root.value, labels.values()):
        is_list = isinstance(own, list)
        for item, pattern in zip(node.value, own) if is_list else [(node, own)]:
            if isinstance(pattern, str) and matcher.nlp is None:
                matcher.nlp = pipeline.load()
            try:
                matcher.add(name.value, [pattern])
                match_columns(matcher)
            except ValueError as error:
                raise ValueError(f"{path}, line {item.start_mark.line + 1}: {error}") from None
    matcher.nlp = None
    return matcher
