"""`spacy srl convert`: from one corpus format to another."""

import sys
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ..files import protect_inputs
from . import _annotated as shared
from ._app import command

_FORMATS = "conll09, up1, up1-en, up2, conllup, fipb, props, gold_conll, conllu, spacy"


@command("convert")
def convert(
    source: Annotated[Path, typer.Argument(help="The corpus, gzipped or not.")],
    target: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    from_format: Annotated[
        str | None,
        typer.Option("--from", help=f"{_FORMATS}, jsonl or ancora. Default: by the content."),
    ] = None,
    to_format: Annotated[
        str | None, typer.Option("--to", help=f"{_FORMATS}. Default: by suffix, else the source's.")
    ] = None,
    syntax: shared.Syntax = "gold",
    treebank: shared.Treebank = None,
    sentences_per_doc: Annotated[
        int, typer.Option(min=1, help="The most sentences in a .spacy Doc.")
    ] = 5,
    allow_partial: Annotated[
        bool,
        typer.Option(
            "--allow-partial",
            help="Write conll09 or props even if predicates were left out, which they cannot say.",
        ),
    ] = False,
) -> None:
    """Convert an annotated corpus to .spacy, back, or to another format."""
    from spacy.vocab import Vocab

    from .. import formats

    out = sys.stdout.buffer if str(target) == "-" else target
    protect_inputs(inputs=[source, treebank], outputs=[out])
    from_format = from_format or formats.detect_format(source)
    sentences = formats.read_sentences(source, from_format, syntax=syntax, treebank=treebank)
    first = next(sentences)
    to_format = to_format or formats.output_format(target, first.format)
    if not to_format:
        raise ValueError(f"The name {target} does not tell the format. Give --to: {_FORMATS}.")
    if to_format == "jsonl":
        raise ValueError(f"Only `spacy srl label` writes JSONL. Give --to: {_FORMATS}.")
    if from_format == "props" and to_format != "props" and not first.has_words:
        typer.echo(f"{source} has no words, so all are _. --treebank can add them.", err=True)
    if to_format == "spacy":
        docs = formats.read_docs(
            source,
            Vocab(),
            from_format,
            syntax=syntax,
            treebank=treebank,
            sentences_per_doc=sentences_per_doc,
        )
        formats.write_docs(docs, out, to_format)
    else:
        sentences = chain([first], sentences)
        formats.write_sentences(sentences, out, to_format, allow_partial=allow_partial)
