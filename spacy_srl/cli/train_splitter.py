"""`spacy srl train-splitter`: train a pipeline's sentence splitter on plain text."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from . import _labelling as shared
from ._app import command


@command("train-splitter")
def train_splitter(
    output: Annotated[Path, Option("--output", "-o", help="The folder for the new pipeline.")],
    texts: Annotated[
        list[Path] | None, Argument(help="Files and folders of text, a paragraph a line.")
    ] = None,
    model: shared.ModelName = None,
    lang: shared.Lang = None,
    gold: Annotated[Path | None, Option(help="A corpus with true sentences, to mix in.")] = None,
    gold_share: Annotated[float, Option(min=0, max=1, help="Its share of the texts.")] = 0.2,
    steps: Annotated[int, Option(min=1, help="Updates, of about 3,000 words each.")] = 4000,
) -> None:
    """Give a pipeline a new sentence splitter, trained on text in its language."""
    from ..corpora.texts import ReadOptions, read_texts
    from ..files import protect_inputs
    from ..formats import read_docs
    from ..pipeline.loading import load_pipeline, model_folder
    from ..training.splitter import train

    files = shared.choose_files(texts, output=output) if texts else []
    inputs = [*(file.path for file in files), gold, model_folder(model)]
    protect_inputs(inputs=inputs, outputs=[output])
    nlp = load_pipeline(model, lang=lang)
    sources = [[text.text for text in read_texts([f], ReadOptions(lines=True))] for f in files]
    passages = train.gold_passages(read_docs(gold, nlp.vocab, need_words=True) if gold else ())
    train.train_splitter(nlp, sources, passages, steps=steps, gold_share=gold_share, report=echo)
    nlp.to_disk(output)
