"""The options of the commands that read annotated corpora, and how scoring reads them."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from ..evaluation.comparison import Comparison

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
Official = Annotated[
    bool, typer.Option("--official", help="Count exactly as srl-eval.pl or eval09.pl does.")
]


@contextmanager
def without_collection() -> Iterator[None]:
    """Pause the garbage collector, which would search a corpus's many objects again and again."""
    thresholds = gc.get_threshold()
    gc.set_threshold(0)  # srsly undoes `gc.disable()`
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def read_comparisons(
    gold: Path,
    systems: Sequence[Path],
    *,
    unit: str | None,
    treebank: Path | None,
    syntax: str | None = None,
) -> list["Comparison"]:
    """Compare each system with the gold file, which has tags and relations only with `syntax`."""
    from ..evaluation.comparison import compare_corpora, natural_unit
    from ..evaluation.reading import read_for_scoring
    from ..formats import read_sentences

    if syntax is None:
        right = read_for_scoring(gold, treebank=treebank)
    else:
        right = list(read_sentences(gold, syntax=syntax, treebank=treebank))
    unit = unit or natural_unit(right)
    outputs = (read_for_scoring(path, treebank=treebank) for path in systems)
    return [compare_corpora(right, output, unit) for output in outputs]
