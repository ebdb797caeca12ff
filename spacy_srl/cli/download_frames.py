"""`spacy srl download-frames`: put the PropBank frame files' descriptions into the cache."""

from pathlib import Path

import typer

from ..files import protect_inputs
from ._app import command


@command("download-frames")
def download_frames(
    source: Path | None = typer.Option(
        None, "--from", help="A local archive or folder of frame files, in place of the download."
    ),
) -> None:
    """Fetch the PropBank frame files, which say what rolesets and numbered roles mean."""
    from ..formats import download
    from ..frames.rolesets import index_path

    if source and source.is_file():  # of a folder only the frame files are read
        protect_inputs(inputs=[source], outputs=[index_path()])
    files = download.download_frames() if source is None else download.import_frames(source)
    if files is None:
        typer.echo(f"The frame files are already in {index_path()}")
        return
    for message in files.broken:
        typer.echo(f"Skipped a broken frame file: {message}", err=True)
    typer.echo(f"{len(files.rolesets):,} rolesets are now in {index_path()}")
