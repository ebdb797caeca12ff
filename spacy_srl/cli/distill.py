"""spacy srl distill"""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ._app import OVERRIDES, command


@command("distill", **OVERRIDES)
def distill(
    context: typer.Context,
    config: Annotated[Path, Argument(help="A training config; override it as in `spacy train`.")],
    shards: Annotated[Path, Argument(help="The folder that `teach` wrote.")],
    output: Annotated[Path, Argument(help="The folder for the checkpoint and model-best.")],
    gold_share: Annotated[
        float, Option(min=0, max=0.9, help="The share of sentences from the config's corpus.")
    ] = 0.08,
    gpu_id: Annotated[int, Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Train a student on a teacher's shards and on gold data. Run it again to resume."""
    from spacy.cli._util import parse_config_overrides, setup_gpu
    from spacy.util import load_config

    from ..training.distill import distill

    setup_gpu(gpu_id)
    settings = load_config(config, overrides=parse_config_overrides(context.args))
    distill(settings, shards, output, gold_share=gold_share, report=typer.echo)
