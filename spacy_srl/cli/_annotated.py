"""The options of the commands that read annotated corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..evaluation.answers import Pair

Gold = Annotated[Path, typer.Argument(help="The gold corpus, in any format that convert reads.")]
Treebank = Annotated[
    Path | None,
    typer.Option(help="The CoNLL-U file that an up2 file points into, or a props file's words."),
]
Syntax = Annotated[str, typer.Option(help="The CoNLL-2009 columns to take: gold or predicted.")]
Unit = Annotated[
    str | None,
    typer.Option(help="heads (CoNLL-2009) or spans (CoNLL-2005). Default: heads, if gold has any."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def read_pairs(
    gold: Path,
    systems: Sequence[Path],
    unit: str | None,
    treebank: Path | None,
    syntax: str = "gold",
) -> tuple[str, list[list["Pair"]]]:
    """The unit that is scored, and each system's answers beside the gold ones."""
    from ..evaluation.answers import natural_unit, pair_up
    from ..formats import read_sentences

    right = list(read_sentences(gold, syntax=syntax, treebank=treebank))
    unit = unit or natural_unit(right)
    outputs = (list(read_sentences(path, treebank=treebank)) for path in systems)
    return unit, [pair_up(right, output, unit) for output in outputs]
