"""`spacy srl analyze`: where systems are right and wrong."""

import json
from collections.abc import Iterable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from ..files import protect_inputs
from . import _annotated as shared
from ._app import command

# Each analysis's heading and columns.
_TABLES = {
    "path_frequency": ("path's count in training", ("gold", "recall")),
    "sentence_length": ("sentence length", ("gold", "precision", "recall", "f1")),
    "class_and_role": ("predicate class and role", ("gold", "precision", "recall", "f1")),
}


@command("analyze")
def analyze(
    gold: shared.Gold,
    systems: Annotated[list[Path], typer.Argument(help="One or more systems' outputs.")],
    train: Annotated[
        Path | None, typer.Option(help="The training corpus, for recall by path frequency.")
    ] = None,
    plots: Annotated[
        Path | None, typer.Option(help="Write pictures to this folder. Needs the plot extra.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(help="A pipeline with a path LSTM, for a t-SNE plot.")
    ] = None,
    unit: shared.Unit = None,
    syntax: shared.Syntax = "gold",
    treebank: shared.Treebank = None,
    as_json: shared.Json = False,
) -> None:
    """Break scores down by path frequency, sentence length, predicate class and role."""
    from ..evaluation import analysis
    from ..evaluation.tables import figure_table
    from ..formats import read_sentences

    if model and not plots:
        raise ValueError("--model draws a picture. Name a folder for it with --plots.")
    if plots and not (find_spec("matplotlib") and find_spec("sklearn")):
        raise ValueError('--plots needs the plot extra: pip install "spacy_srl[plot]"')
    pictures = plots.glob("*.png") if plots else ()
    protect_inputs(inputs=[gold, *systems, train, treebank], outputs=pictures)
    comparisons = shared.read_comparisons(
        gold, systems, unit=unit, treebank=treebank, syntax=syntax
    )
    analyses: dict[str, Any] = {
        "sentence_length": analysis.by_sentence_length,
        "class_and_role": analysis.by_class_and_role,
    }
    if train:
        if comparisons[0].unit != "heads":
            raise ValueError("--train counts paths to heads, so it does not go with spans.")
        seen = analysis.count_paths(read_sentences(train, syntax=syntax))
        analyses["path_frequency"] = partial(analysis.by_path_frequency, seen=seen)
    results = {
        name: {
            str(system): _figures(analyses[name](comparison), columns)
            for system, comparison in zip(systems, comparisons)
        }
        for name, (_, columns) in _TABLES.items()
        if name in analyses
    }
    if plots:
        _draw(results, _path_embeddings(model, gold, syntax, treebank) if model else None, plots)
    if as_json:
        typer.echo(json.dumps(results, indent=2))
        return
    for name, table in results.items():
        title, columns = _TABLES[name]
        for system, rows in table.items():
            typer.echo(f"{system}\n{figure_table(title, rows, columns)}")


def _figures(rows: dict[str, Any], columns: Iterable[str]) -> dict[str, dict[str, float]]:
    return {name: {c: counts.percentages()[c] for c in columns} for name, counts in rows.items()}


def _path_embeddings(model: str, gold: Path, syntax: str, treebank: Path | None) -> Any:
    import spacy

    from ..formats import read_docs

    nlp = spacy.load(model)
    for _, component in nlp.pipeline:
        if hasattr(component, "path_embeddings"):
            docs = read_docs(gold, nlp.vocab, syntax=syntax, treebank=treebank)
            return component.path_embeddings(list(docs))
    raise ValueError(f"No component of {model} has path embeddings. Use one with a path LSTM.")


def _draw(results: dict[str, Any], embeddings: Any, folder: Path) -> None:
    from ..evaluation import plots

    figures = {
        "sentence_length": plots.line_plot(results["sentence_length"], "f1", "Tokens in sentence"),
        "class_and_role": plots.bar_plot(results["class_and_role"]),
    }
    if table := results.get("path_frequency"):
        figures["path_frequency"] = plots.line_plot(table, "recall", "Path's count in training")
    if embeddings:
        figures["path_embeddings"] = plots.tsne_plot(*embeddings)
    folder.mkdir(parents=True, exist_ok=True)
    for name, figure in figures.items():
        figure.savefig(folder / f"{name}.png", dpi=150)
