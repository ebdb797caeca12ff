"""`spacy srl train`: resumable training."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files import protect_inputs
from ._app import OVERRIDES, command, config_inputs


@command("train", **OVERRIDES)
def train(
    context: typer.Context,
    config: Annotated[Path, Argument(help="A training config; override it as in `spacy train`.")],
    output: Annotated[Path, Argument(help="The folder for the checkpoints and model-best.")],
    gpu_id: Annotated[int, Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Train as `spacy train` does. After an interruption, run it again to resume."""
    from spacy.cli._util import parse_config_overrides
    from spacy.util import load_config

    from ..training.train import train

    settings = load_config(config, overrides=parse_config_overrides(context.args))
    protect_inputs(inputs=[config, *config_inputs(settings)], outputs=[output / "model-best"])
    train(settings, output, gpu_id=gpu_id)
