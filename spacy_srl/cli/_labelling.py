"""The options that `label` and `render` share, and how they become inputs and a model."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..frames.records import KINDS

if TYPE_CHECKING:
    from ..corpora.annotated import AnnotatedFile
    from ..corpora.job import Model
    from ..corpora.run import Run
    from ..corpora.texts import Text
    from ..formats.input_file import InputFile


class Layout(str, Enum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    annotated = "annotated"


Inputs = Annotated[
    list[Path] | None,
    typer.Argument(help="Files, gzipped or not, and folders. Default, or '-': standard input."),
]
Texts = Annotated[
    list[str] | None, typer.Option("--text", "-t", help="A text to label. Can be repeated.")
]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="Write this file, not standard output.")
]
Lines = Annotated[bool, typer.Option("--lines", help="Each line of a text file is a document.")]
InputFormat = Annotated[
    Layout | None, typer.Option(help="How to read the input. Default: by file name, else text.")
]
TextField = Annotated[str, typer.Option(help="The JSONL field or CSV column with the text.")]
IdField = Annotated[
    str | None, typer.Option(help="The field or column with the id. Default: 'id', if present.")
]
Encoding = Annotated[str, typer.Option(help="The input's encoding, such as cp1252 or utf-16.")]
ModelName = Annotated[
    str | None, typer.Option("--model", "-m", help="A pipeline's name or folder. Default: bundled.")
]
Kinds = Annotated[
    str | None,
    typer.Option(help=f"Predicates to report: 'all', or some of {','.join(KINDS)}."),
]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help="Drop frames and arguments below this score.")
]
Treebank = Annotated[
    Path | None,
    typer.Option(help="The CoNLL-U file that an up2 file points into, or a props file's words."),
]
GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]


def choose_model(name: str | None, kinds: str | None, threshold: float | None, gpu: int) -> "Model":
    from ..corpora.job import Model
    from ..pipeline.loading import model_folder

    chosen = None
    if kinds is not None:
        chosen = KINDS if kinds == "all" else tuple(kind.strip() for kind in kinds.split(","))
        if not set(chosen) <= set(KINDS):
            raise ValueError(f"--kinds takes 'all' or some of {','.join(KINDS)}, not {kinds!r}.")
    model_folder(name)  # a wrong name fails before any input is read
    return Model(name, chosen, threshold, gpu)


def choose_sources(
    inputs: list[Path] | None, texts: list[str] | None, layout: Layout | None, output: Path | None
) -> list["InputFile"]:
    """The files to read, or none if the text is on the command line."""
    from ..corpora.inputs import STDIN, find_inputs

    if texts:
        if inputs:
            raise ValueError("Give files or --text, not both.")
        return []
    if not inputs and sys.stdin.isatty():
        raise ValueError("Nothing to label. Give --text, files, or text on standard input.")
    skipped: list[Path] = []
    sources = find_inputs(
        inputs or [STDIN],
        layout=layout and layout.value,
        exclude=output if output and output.is_dir() else None,
        on_skip=skipped.append,
    )
    if output and output.is_file():
        for source in sources:
            if source.path and source.path.is_file() and source.path.samefile(output):
                raise ValueError(f"{output} is also an input. Choose another output file.")
    if skipped:
        more = f" and {len(skipped) - 3:,} more" if len(skipped) > 3 else ""
        names = ", ".join(map(str, skipped[:3]))
        typer.echo(f"Not read: {names}{more}. Name them, or give --input-format.", err=True)
    return sources


def given_texts(texts: list[str], *, lines: bool, named: bool) -> Iterator["Text"]:
    """The values of --text. If `named`, their ids count from 1."""
    from ..corpora.texts import Text, cut
    from ..formats.input_file import UNDECODED

    if any(map(UNDECODED.search, texts)):
        raise ValueError("--text holds bytes that are not text in this terminal's encoding.")
    if lines:
        texts = [line for text in texts for line in text.splitlines() if line.strip()]
    for number, text in enumerate(texts, 1):
        yield from cut(Text(number if named else None, text))


def is_annotated(sources: list["InputFile"]) -> bool:
    return len(sources) == 1 and sources[0].format == "annotated"


@contextmanager
def annotated_file(
    source: "InputFile", syntax: str, treebank: Path | None
) -> Iterator["AnnotatedFile"]:
    from ..corpora.annotated import AnnotatedFile
    from ..corpora.inputs import spooled
    from ..formats import detect_format

    with spooled([source]) as (copy,):
        assert copy.path is not None
        yield AnnotatedFile(copy.path, detect_format(copy.path), syntax, treebank)


def finish(run: "Run") -> None:
    if run.problems:
        raise ValueError(f"{run.problems:,} record(s) or file(s) could not be read: see above.")
