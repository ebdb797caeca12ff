"""`spacy srl score`: the shared tasks' figures."""

import json
from pathlib import Path
from typing import Annotated

import typer

from . import _annotated as shared
from ._app import command

_TASKS = {"heads": "CoNLL-2009", "spans": "CoNLL-2005"}


@command("score")
def score(
    gold: shared.Gold,
    system: Annotated[Path, typer.Argument(help="A system's output on the same tokens.")],
    unit: shared.Unit = None,
    treebank: shared.Treebank = None,
    as_json: shared.Json = False,
) -> None:
    """Score a system's output as the CoNLL-2009 or the CoNLL-2005 scorer does."""
    from ..evaluation.official import official_scores
    from ..evaluation.tables import figure_table

    unit, (pairs,) = shared.read_pairs(gold, [system], unit, treebank)
    scores = official_scores(pairs, unit)
    if as_json:
        typer.echo(json.dumps(scores, indent=2))
        return
    roles = scores.pop("roles")
    totals = {name.replace("_", " "): row for name, row in scores.items() if isinstance(row, dict)}
    typer.echo(figure_table(f"{unit} ({_TASKS[unit]})", totals))
    typer.echo(f"exact match: {scores['exact_match']} of {scores['sentences']} sentences\n")
    typer.echo(figure_table("role", roles), nl=False)
