"""`spacy srl finetune`: adapt a model to your annotations."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files import protect_inputs
from . import _labelling as shared
from ._app import command


@command("finetune")
def finetune(
    annotations: Annotated[Path, Argument(help="JSONL or any corpus format; a file or a folder.")],
    output: Annotated[Path, Argument(help="The folder for the fine-tuned pipeline.")],
    model: shared.ModelName = None,
    size: shared.Size = None,
    lang: shared.Lang = None,
    dev: Annotated[
        Path | None, Option(help="Annotations to score on. Default: a fifth of ANNOTATIONS.")
    ] = None,
    gpu_id: shared.GpuId = -1,
) -> None:
    """Fine-tune a model on annotated sentences, and print its scores before and after."""
    import spacy

    from ..pipeline.loading import load_pipeline, model_folder
    from ..training.finetune import finetune
    from ..training.folders import replacing_folder

    protect_inputs(inputs=[annotations, dev, model_folder(model)], outputs=[output])
    if output.exists() and not _is_replaceable(output):
        raise FileExistsError(f"{output} exists and is not a pipeline. Choose a new folder.")
    if gpu_id >= 0:
        spacy.require_gpu(gpu_id)

    load = partial(load_pipeline, model, size=size, lang=lang)
    with replacing_folder(output) as folder:
        finetune(load, annotations, dev=dev, report=typer.echo).to_disk(folder)
    typer.echo(f"\nSaved {output}. Use it with --model or spacy.load.")


def _is_replaceable(output: Path) -> bool:
    names = {path.name for path in output.iterdir()} if output.is_dir() else {output.name}
    return not names or {"config.cfg", "meta.json", "vocab"} <= names
