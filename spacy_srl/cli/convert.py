"""`spacy srl convert`: from one corpus format to another."""

import sys
from itertools import chain
from pathlib import Path

import typer

from ._app import command

_FORMATS = "conll09, up1, up1-en, up2, props, gold_conll, conllu, spacy"
TREEBANK = typer.Option(
    None, help="The CoNLL-U file that an up2 file points into, or the words of a props file."
)
SYNTAX = typer.Option("gold", help="Which CoNLL-2009 columns to take: gold or predicted.")


@command("convert")
def convert(
    source: Path = typer.Argument(..., help="The corpus, gzipped or not."),
    target: Path = typer.Argument(..., help="The file to write, or - for standard output."),
    from_format: str | None = typer.Option(
        None, "--from", help=f"{_FORMATS} or jsonl. Default: by the content."
    ),
    to_format: str | None = typer.Option(
        None, "--to", help=f"{_FORMATS}. Default: by the suffix, else the corpus's own format."
    ),
    syntax: str = SYNTAX,
    treebank: Path | None = TREEBANK,
    sentences_per_doc: int = typer.Option(5, min=1, help="The most sentences in a .spacy Doc."),
) -> None:
    """Convert an annotated corpus to .spacy, back, or to another format."""
    from spacy.vocab import Vocab

    from .. import formats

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
    out = sys.stdout.buffer if str(target) == "-" else target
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
        formats.write_sentences(chain([first], sentences), out, to_format)
