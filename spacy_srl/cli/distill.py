"""`spacy srl distill`: train a student on a teacher's shards."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files import protect_inputs
from ._app import OVERRIDES, command, config_inputs


@command("distill", **OVERRIDES)
def distill(
    context: typer.Context,
    config: Annotated[Path, Argument(help="A training config; override it as in `spacy train`.")],
    shards: Annotated[Path, Argument(help="The folder that `teach` wrote.")],
    output: Annotated[Path, Argument(help="The folder for the checkpoint and model-best.")],
    more_shards: Annotated[
        list[Path] | None, Option(help="Another such folder. Can be repeated.")
    ] = None,
    gold_share: Annotated[
        float, Option(min=0, max=0.9, help="The share of sentences from the config's corpus.")
    ] = 0.08,
    n_process: Annotated[int, Option(min=1, help="Processes, each with a batch a step.")] = 1,
    gpu_id: Annotated[int, Option(help="The GPU to use, or -1 for the CPU.")] = -1,
) -> None:
    """Train a student on a teacher's shards and on gold data. Run it again to resume."""
    from spacy.cli._util import parse_config_overrides
    from spacy.util import load_config

    from ..training.distill import Distillation, distill
    from ..training.silver import shard_paths

    settings = load_config(config, overrides=parse_config_overrides(context.args))
    folders = [shards, *(more_shards or ())]
    inputs: list[str | Path] = [config, *folders, *config_inputs(settings)]
    protect_inputs(inputs=inputs, outputs=[output / "model-best"])
    text = settings.to_str(interpolate=False)
    paths = [path for folder in folders for path in shard_paths(folder)]
    distill(Distillation(text, paths, output, gold_share, n_process, gpu_id))
