"""`spacy srl render`: label text and draw its frames on a page."""

from enum import Enum
from typing import Annotated

import typer

from . import _labelling as shared
from ._app import command


class Style(str, Enum):
    spans = "spans"
    arcs = "arcs"


@command("render")
def render(
    inputs: shared.Inputs = None,
    text: shared.Texts = None,
    output: shared.Output = None,
    style: Annotated[
        Style, typer.Option(help="A line for each frame, or arcs from predicates to heads.")
    ] = Style.spans,
    lines: shared.Lines = False,
    input_format: shared.InputFormat = None,
    text_field: shared.TextField = "text",
    id_field: shared.IdField = None,
    encoding: shared.Encoding = "utf-8",
    model: shared.ModelName = None,
    kinds: shared.Kinds = None,
    threshold: shared.Threshold = None,
    gpu_id: shared.GpuId = -1,
    treebank: shared.Treebank = None,
) -> None:
    """Draw frames on a self-contained HTML page: those that a file holds, or else the model's."""
    from spacy.vocab import Vocab

    from ..corpora.job import Job
    from ..corpora.run import Run, write_docs
    from ..corpora.texts import Reading
    from ..export.writers import Writer
    from ..formats.jsonl import holds_frames, read_source

    job = Job(shared.choose_model(model, kinds, threshold, gpu_id), Writer(style.value))
    run = Run(job, Reading(lines, text_field, id_field, encoding))
    sources = shared.choose_sources(inputs, text, input_format, output)
    if shared.is_annotated(sources):
        with shared.annotated_file(sources[0], "gold", treebank) as file:
            write_docs(file.docs(Vocab()), job.writer, output)
    elif sources and input_format is None and all(map(holds_frames, sources)):
        vocab = Vocab()
        docs = (doc for source in sources for doc in read_source(source, vocab))
        write_docs(docs, job.writer, output)
    else:
        texts = shared.given_texts(text, lines=lines, named=False) if text else run.texts(sources)
        run.to_file(texts, output)
        shared.finish(run)
