"""`spacy srl render`: label text and draw its frames on a page."""

from enum import Enum
from typing import Annotated

import typer

from . import _labelling as shared
from ._annotated import Treebank
from ._app import command


class Style(str, Enum):
    """The values of --style."""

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
    size: shared.Size = None,
    encoder: shared.Encoder = None,
    lang: shared.Lang = None,
    split_sentences: shared.SplitSentences = None,
    kinds: shared.Kinds = None,
    threshold: shared.Threshold = None,
    gpu_id: shared.GpuId = -1,
    treebank: Treebank = None,
) -> None:
    """Draw frames on a self-contained HTML page: those that a file holds, or else the model's."""
    from spacy.vocab import Vocab

    from ..corpora.job import LabelJob
    from ..corpora.run import CorpusRun
    from ..corpora.texts import ReadOptions
    from ..export.writers import Writer
    from ..formats.jsonl import holds_frames, read_jsonl_input

    pipeline = shared.choose_pipeline(
        model,
        gpu_id=gpu_id,
        kinds=kinds,
        threshold=threshold,
        split_sentences=split_sentences,
        size=size,
        encoder=encoder,
        lang=lang,
    )
    job = LabelJob(pipeline, Writer(style.value))
    reading = ReadOptions(lines=lines, text_field=text_field, id_field=id_field, encoding=encoding)
    files = shared.choose_files(inputs, output=output, texts=text, format=input_format)
    shared.check_output(output, files, pipeline, treebank=treebank)
    if text:
        CorpusRun().texts_to_file(job, shared.given_texts(text, lines=lines, named=False), output)
    elif shared.is_annotated(files):
        with shared.annotated_file(files[0], treebank=treebank) as corpus:
            shared.write_labelled(corpus.docs(Vocab()), job.writer, output)
    elif input_format is None and all(map(holds_frames, files)):
        vocab = Vocab()
        docs = (doc for file in files for doc in read_jsonl_input(file, vocab))
        shared.write_labelled(docs, job.writer, output)
    else:
        CorpusRun(reading=reading).to_file(job, files, output)
