"""`spacy srl fit`: train a model for any language, in one command."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files import protect_inputs
from . import _labelling as shared
from ._annotated import Treebank
from ._app import OVERRIDES, command


@command("fit", **OVERRIDES)
def fit(
    context: typer.Context,
    corpus: Annotated[Path, Argument(help="A corpus in any format; a file or a folder.")],
    output: Annotated[Path, Argument(help="The folder for the run. Its `model` is the pipeline.")],
    lang: Annotated[str, Option(help="spaCy's code for the language, or xx.")],
    dev: Annotated[
        Path | None, Option(help="The corpus to score on. Default: a tenth of CORPUS.")
    ] = None,
    treebank: Treebank = None,
    gpu_id: shared.GpuId = -1,
) -> None:
    """Train a pipeline that labels plain text, on a corpus. Run it again to resume."""
    from spacy.cli._util import parse_config_overrides

    from ..training.fitting.fit import WRITTEN, fit

    protect_inputs(inputs=[corpus, dev, treebank], outputs=[output / name for name in WRITTEN])
    fit(
        corpus,
        output,
        lang=lang,
        dev=dev,
        treebank=treebank,
        overrides=parse_config_overrides(context.args),
        gpu_id=gpu_id,
        report=typer.echo,
    )
    typer.echo(f"Saved {output / 'model'}. Use it with --model or spacy.load.")
