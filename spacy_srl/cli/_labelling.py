"""The options that `label`, `render` and `teach` share, and how they become inputs and a model."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files import open_output, protect_inputs
from ..frames.records import KINDS
from ..pretrained.catalogue import DEFAULT_SIZE, FALLBACK_LANGUAGE, find_entry

if TYPE_CHECKING:
    from spacy.tokens import Doc

    from ..corpora.annotated import AnnotatedFile
    from ..corpora.options import PipelineOptions
    from ..corpora.texts import Text
    from ..export.writers import Writer
    from ..formats.input_file import InputFile


class FileFormat(str, Enum):
    """The values of --input-format."""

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
    FileFormat | None, typer.Option(help="How to read the input. Default: by file name, else text.")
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
SplitSentences = Annotated[
    bool | None, typer.Option(help="With --no-split-sentences, each document is one sentence.")
]
Size = Annotated[
    str | None, typer.Option(help="The bundled model: small (default), or large, a transformer.")
]
Encoder = Annotated[
    str | None,
    typer.Option(metavar="FOLDER", help="The large model's encoder, in place of the download."),
]
GpuId = Annotated[int, typer.Option("--gpu-id", "-g", help="The GPU to use, or -1 for the CPU.")]


def choose_pipeline(
    model: str | None, *, gpu_id: int, kinds: str | None = None, **options: Any
) -> "PipelineOptions":
    """Check the options that concern the pipeline, before any input is read."""
    from ..corpora.options import PipelineOptions
    from ..pipeline.loading import model_folder

    chosen = None
    if kinds is not None:
        named = set(KINDS if kinds == "all" else map(str.strip, kinds.split(",")))
        if not named <= set(KINDS):
            raise ValueError(f"--kinds takes 'all' or some of {','.join(KINDS)}, not {kinds!r}.")
        chosen = tuple(sorted(named))
    model_folder(model)
    find_entry(FALLBACK_LANGUAGE, options.get("size") or DEFAULT_SIZE)
    return PipelineOptions(model=model, gpu_id=gpu_id, kinds=chosen, **options)


def choose_files(
    inputs: list[Path] | None,
    *,
    output: Path | None,
    texts: list[str] | None = None,
    format: FileFormat | None = None,
    sentence_field: str | None = None,
) -> list["InputFile"]:
    """Return the files to read, or none if the text is on the command line."""
    from ..corpora.inputs import STDIN, find_inputs

    if texts:
        if inputs:
            raise ValueError("Give files or --text, not both.")
        return []
    if not inputs and sys.stdin.isatty():
        raise ValueError("Nothing to label. Give --text, files, or text on standard input.")
    skipped: list[Path] = []
    files = find_inputs(
        inputs or [STDIN],
        format=format and format.value,
        sentence_field=sentence_field,
        exclude=output if output and output.is_dir() else None,
        on_skip=skipped.append,
    )
    if skipped:
        more = f" and {len(skipped) - 3:,} more" if len(skipped) > 3 else ""
        names = ", ".join(map(str, skipped[:3]))
        typer.echo(f"Not read: {names}{more}. Name them, or give --input-format.", err=True)
    return files


def check_output(
    output: Path | None,
    files: list["InputFile"],
    pipeline: "PipelineOptions",
    *,
    treebank: Path | None = None,
) -> None:
    """Refuse an output file, a shard folder or standard output that would destroy an input."""
    from ..corpora.shards import MANIFEST
    from ..pipeline.loading import model_folder

    if output and output.is_dir():
        output = output / MANIFEST  # a shard is never replaced
    read = [file.path or sys.stdin.buffer for file in files]
    protect_inputs(
        inputs=[*read, treebank, model_folder(pipeline.model)],
        outputs=[output or sys.stdout.buffer],
    )


def given_texts(texts: list[str], *, lines: bool, named: bool) -> Iterator["Text"]:
    """Yield the values of --text as documents. If `named`, their ids count from 1."""
    from ..corpora.texts import Text, in_pieces
    from ..formats.input_file import UNDECODED

    if any(map(UNDECODED.search, texts)):
        raise ValueError("--text holds bytes that are not text in this terminal's encoding.")
    if lines:
        texts = [line for text in texts for line in text.splitlines() if line.strip()]
    for number, text in enumerate(texts, 1):
        yield from in_pieces(Text(number if named else None, text))


def is_annotated(files: list["InputFile"]) -> bool:
    """Tell whether the input is one file that brings its own tokens."""
    return len(files) == 1 and files[0].format == "annotated"


@contextmanager
def annotated_file(
    file: "InputFile", *, treebank: Path | None, syntax: str = "gold"
) -> Iterator["AnnotatedFile"]:
    """Give the input as a corpus file in its detected format, copied first if it is a stream."""
    from ..corpora.annotated import AnnotatedFile
    from ..corpora.inputs import spooled
    from ..formats import detect_format

    with spooled([file]) as (copy,):
        assert copy.path is not None
        yield AnnotatedFile(copy.path, detect_format(copy.path), syntax, treebank)


def write_labelled(docs: Iterable["Doc"], writer: "Writer", output: Path | None) -> None:
    """Write Docs that have their frames to a file or standard output: all of them, or nothing."""
    from spacy.util import minibatch

    with open_output(output or sys.stdout.buffer) as stream:
        writer.write((writer.body(batch) for batch in minibatch(docs, 100)), stream)
