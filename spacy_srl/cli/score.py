"""`spacy srl score`: the shared tasks' figures."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from . import _annotated as shared
from ._app import command

_TASKS = {"heads": "CoNLL-2009", "spans": "CoNLL-2005"}


@command("score")
@shared.without_collection()
def score(
    gold: shared.Gold,
    system: Annotated[Path, typer.Argument(help="A system's output on the same tokens.")],
    unit: shared.Unit = None,
    official: shared.Official = False,
    senses: Annotated[
        bool | None,
        typer.Option(help="Score senses, with heads. Default: if the system predicted them."),
    ] = None,
    treebank: shared.Treebank = None,
    as_json: shared.Json = False,
) -> None:
    """Score a system's output by the measures of CoNLL-2009 or CoNLL-2005."""
    from ..evaluation.figures import all_figures, why_senses_are_not_scored
    from ..evaluation.official import as_official
    from ..evaluation.tables import figure_table

    (comparison,) = shared.read_comparisons(gold, [system], unit=unit, treebank=treebank)
    unit = comparison.unit
    if senses and unit == "spans":
        raise ValueError("Senses are scored with heads only. Leave out --senses.")
    if senses is None and unit == "heads":
        if reason := why_senses_are_not_scored(comparison):
            typer.echo(f"Senses are not scored: {reason}. --senses scores them.", err=True)
        senses = reason is None
    scores = theirs = all_figures(as_official(comparison), senses=bool(senses))
    if not official:
        scores = all_figures(comparison, senses=bool(senses))
    if as_json:
        typer.echo(json.dumps(scores, indent=2))
    else:
        typer.echo(figure_table(f"{unit} ({_TASKS[unit]})", _totals(scores)))
        typer.echo(f"exact match: {scores['exact_match']} of {scores['sentences']} sentences\n")
        typer.echo(figure_table("role", scores["roles"]), nl=False)
    if differences := _differences(scores, theirs):
        typer.echo(
            f"The official {_TASKS[unit]} scorer (--official) gives {differences}.", err=True
        )


def _totals(scores: dict[str, Any]) -> dict[str, dict[str, float]]:
    rows = {name: row for name, row in scores.items() if isinstance(row, dict) and name != "roles"}
    return {name.replace("_", " "): row for name, row in rows.items()}


def _differences(ours: dict[str, Any], official: dict[str, Any]) -> str:
    """Name the figures that the official scorer prints and counts differently, with its values."""
    if ours["unit"] == "heads":
        printed = [(name, "f1") for name in _totals(ours)]
    else:
        printed = [("arguments", "f1"), ("propositions", "recall")]
    own, theirs = _totals(ours), _totals(official)
    return ", ".join(
        f"{name} {figure.capitalize()} {theirs[name][figure]:.2f}"
        for name, figure in printed
        if theirs[name][figure] != own[name][figure]
    )
