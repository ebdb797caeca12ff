"""`spacy srl compare`: whether two systems differ by more than chance."""

import json
from pathlib import Path
from typing import Annotated

import typer

from . import _annotated as shared
from ._app import command


@command("compare")
@shared.without_collection()
def compare(
    gold: shared.Gold,
    first: Annotated[Path, typer.Argument(help="One system's output.")],
    second: Annotated[Path, typer.Argument(help="The other system's output.")],
    unit: shared.Unit = None,
    official: shared.Official = False,
    senses: Annotated[bool, typer.Option("--senses", help="Count senses too.")] = False,
    trials: Annotated[int, typer.Option(min=1, help="How many random swaps to try.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, help="The random seed.")] = 0,
    treebank: shared.Treebank = None,
    as_json: shared.Json = False,
) -> None:
    """Test the difference between two systems' F1 by approximate randomization."""
    from ..evaluation.counts import Counts
    from ..evaluation.official import as_official
    from ..evaluation.significance import randomization_test
    from ..evaluation.tables import figure_table

    comparisons = shared.read_comparisons(gold, [first, second], unit=unit, treebank=treebank)
    unit = comparisons[0].unit
    if senses and unit == "spans":
        raise ValueError("Senses are scored with heads only. Leave out --senses.")
    a, b = ((as_official(c) if official else c).sentence_counts(senses=senses) for c in comparisons)
    total_a, total_b = sum(a, Counts()), sum(b, Counts())
    rows = {"first": total_a.percentages(), "second": total_b.percentages()}
    difference = round(100 * (total_b.f1 - total_a.f1), 2)
    p = randomization_test(a, b, trials=trials, seed=seed)
    if as_json:
        result = {"unit": unit, **rows, "difference": difference, "trials": trials, "p_value": p}
        typer.echo(json.dumps(result, indent=2))
    else:
        typer.echo(figure_table(unit, rows))
        typer.echo(f"second - first = {difference:+.2f} F1, p = {p:.3g} ({trials} trials)")
