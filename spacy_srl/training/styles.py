"""Rewrites some of distillation's text as people also write: recased, clipped, or with lists.

A language's rates are in `styles.cfg`, in its folder of the catalogue.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np
from spacy.strings import StringStore
from thinc.api import Config

from ..batch.batch import Batch
from ..pretrained import catalogue
from ..stages.targets import one_head_each
from .lists import with_long_lists


@dataclass(frozen=True)
class Styles:
    """How often text is rewritten. The defaults, for a language without a file, suit any.

    cases: "lower", "upper" or "capitalize" -> the share of passages whose words are all so.
    unpunctuated: the share of sentences that lose their last token if it is in `final_marks`.
    omitted: relation -> the share of passages that lose the words that have it.
    lists: the share of sentences in which a noun grows into a list of up to 110 items.
    subjects: the lists of words that `with_understood_subjects` takes, if it is to be used.
    """

    cases: dict[str, float] = field(default_factory=lambda: {"lower": 0.05, "upper": 0.01})
    unpunctuated: float = 0.06
    final_marks: str = ".!?。！？؟।"
    omitted: dict[str, float] = field(default_factory=dict)
    lists: float = 0.0
    subjects: dict[str, list[str]] = field(default_factory=dict)


def load_styles(lang: str) -> Styles:
    """Return a language's styles."""
    file = catalogue.ROOT / lang / "styles.cfg"
    return Styles(**Config().from_disk(file)["styles"]) if file.is_file() else Styles()


class Restyler:
    """Applies styles to batches that share their strings."""

    def __init__(self, styles: Styles, strings: StringStore) -> None:
        self.styles = styles
        self._recase: Callable[[str, int], int] = cache(
            lambda case, key: strings.add(getattr(strings[key], case)())
        )

    def __call__(self, batch: Batch, random: np.random.Generator) -> Batch:
        """Return the batch with some passages, which its "document" column numbers, rewritten."""
        styles = self.styles
        batch = with_long_lists(batch, styles.lists, random)
        starts, lengths = batch.starts, batch.lengths
        is_marked = batch.has("ORTH", styles.final_marks)[starts + lengths - 1]
        is_cut = is_marked & (lengths > 1) & (random.random(len(starts)) < styles.unpunctuated)
        batch = batch.take(starts, lengths - is_cut)
        words, passage = batch.columns["ORTH"], batch.columns["document"]
        count = passage[-1] + 1
        chosen = np.cumsum(list(styles.cases.values())).searchsorted(random.random(count))[passage]
        for i, case in enumerate(styles.cases):
            words[chosen == i] = [self._recase(case, key) for key in words[chosen == i].tolist()]
        omitted = np.zeros(len(batch), dtype=bool)
        for relation, rate in styles.omitted.items():
            omitted |= batch.has("DEP", [relation]) & (random.random(count) < rate)[passage]
        return without_tokens(batch, omitted)


def without_tokens(batch: Batch, omitted: np.ndarray) -> Batch:
    """Leave out these tokens, but for those that are heads, predicates or arguments."""
    args, kept = batch.arguments, ~omitted
    for needed in (
        batch.tree.heads,
        batch.predicates.token,
        one_head_each(args, batch.tree).head,
        args.head,
    ):
        kept[needed[needed >= 0]] = True
    before = np.concatenate([[0], kept.cumsum(), [-1]])  # so that -1 stays -1
    return Batch(
        batch.strings,
        batch.inventory,
        {name: column[kept] for name, column in batch.columns.items()},
        before[batch.starts + batch.lengths] - before[batch.starts],
        before[batch.heads[kept]],
        replace(batch.predicates, token=before[batch.predicates.token]),
        replace(args, start=before[args.start], end=before[args.end], head=before[args.head]),
    )
