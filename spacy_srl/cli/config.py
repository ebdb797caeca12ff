"""`spacy srl config`: the training configs, for those who have no clone."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..files import open_output
from ._app import command


@command("config")
def config(
    name: Annotated[str | None, Argument(help="The config. Default: list them all.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write this new file, not standard output.")
    ] = None,
) -> None:
    """List the training configs, or write one out."""
    from ..training.config_files import config_files

    files = config_files()
    if name is None and output is None:
        for known, path in files.items():
            summary = path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
            typer.echo(f"{known:13} {summary}")
        return
    if (name := (name or "").removesuffix(".cfg")) not in files:
        raise ValueError(f"There is no config {name!r}. Choose from {', '.join(files)}.")
    if output is None:
        typer.echo(files[name].read_text(encoding="utf-8"), nl=False)
    elif output.is_file():
        raise FileExistsError(f"{output} exists. Delete it, or choose another name.")
    else:
        with open_output(output) as stream:
            stream.write(files[name].read_bytes())
