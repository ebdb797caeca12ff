"""The command group, and how its commands fail."""

import os
import sys
from collections.abc import Callable, Mapping
from functools import wraps
from importlib.metadata import version
from typing import Annotated, Any

import typer

app = typer.Typer(name="srl", help="Semantic role labeling.", no_args_is_help=True)
# For commands that take config overrides, such as --training.max_steps 100.
OVERRIDES = {"context_settings": {"allow_extra_args": True, "ignore_unknown_options": True}}


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"spacy_srl {version('spacy_srl')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Declare the options of `spacy srl` itself."""


def command(name: str, **settings: Any) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Register a command whose bad input (OSError, ValueError) gives a message, no traceback."""

    def register(function: Callable[..., None]) -> Callable[..., None]:
        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> None:
            try:
                function(*args, **kwargs)
                sys.stdout.flush()
            except BrokenPipeError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
                raise typer.Exit(141) from None
            except (OSError, ValueError) as error:
                typer.echo(f"Error: {error}", err=True)
                raise typer.Exit(1) from None

        app.command(name, **settings)(guarded)
        return function

    return register


def config_inputs(config: Mapping[str, Any]) -> list[str]:
    """Return what a training config reads: its paths, and the sources of its components."""
    sources = (component.get("source") for component in config.get("components", {}).values())
    named = [*config.get("paths", {}).values(), *sources]
    return [path for path in named if isinstance(path, str)]
