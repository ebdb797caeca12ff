"""`spacy srl adapt`: adapt the small model to a domain, from its text alone."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from ..files import protect_inputs
from . import _labelling as shared
from ._app import command


@command("adapt")
def adapt(
    texts: Annotated[list[Path], Argument(help="Files and folders of text, as for `label`.")],
    output: Annotated[
        Path, Option("--output", "-o", help="The folder for the run. Its `model` is the pipeline.")
    ],
    teacher: Annotated[str, Option(help="`large`, or a pipeline with `srl`.")] = "large",
    lines: shared.Lines = False,
    encoder: shared.Encoder = None,
    lang: shared.Lang = None,
    gpu_id: shared.GpuId = -1,
) -> None:
    """Have the large model label text, and train the small one on that. Run it again to resume."""
    from ..corpora.run import CorpusRun
    from ..corpora.texts import ReadOptions
    from ..pipeline.loading import model_folder
    from ..training.adapt import SHARDS, WRITTEN, adapt
    from ..training.teacher import SHARD_SIZE, Teacher

    pipeline = shared.choose_teacher(teacher, gpu_id=gpu_id, encoder=encoder, lang=lang)
    files = shared.choose_files(texts, output=output)
    inputs = [*(file.path for file in files), model_folder(pipeline.model)]
    protect_inputs(inputs=inputs, outputs=[output / name for name in WRITTEN])
    run = CorpusRun(reading=ReadOptions(lines=lines), shard_size=SHARD_SIZE)
    run.to_folder(Teacher(pipeline), files, output / SHARDS)
    adapt(pipeline, output, report=echo)
    echo(f"Saved {output / 'model'}. Use it with --model or spacy.load.")
