"""The splitter's training loop, on paragraphs of plain text and on gold sentences."""

from collections.abc import Callable, Iterable, Sequence
from random import Random
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Adam, fix_random_seed, set_dropout_rate, warmup_linear

from ...batch.batch import ALL_COVERED, Batch
from ...formats.tokenizing import tokenize
from .boundaries import INSIDE, START, BoundaryLabeler, Passage
from .layouts import lay_out

_TEXTS_A_STEP, _PASSAGES_A_TEXT = 16, 5
_LONGEST_PARAGRAPH = 400
_RATE, _DROPOUT = 0.004, 0.1


def gold_passages(docs: Iterable[Doc]) -> list[Passage]:
    """Return a passage for each Doc, with its own sentences."""
    return [
        [
            (word, INSIDE if i else START)
            for sentence in doc.sents
            for i, word in enumerate(sentence.text.split())
        ]
        for doc in docs
        if doc.has_annotation("SENT_START") and doc.text.strip()
    ]


def train_splitter(
    nlp: Language,
    sources: Sequence[Sequence[str]],
    gold: Sequence[Passage],
    *,
    steps: int,
    gold_share: float,
    report: Callable[[str], None],
    seed: int = 0,
) -> None:
    """Train the splitter of the pipeline's `srl` from random weights, and mark it as general.

    sources: the paragraphs of each file. A file counts by the square root of its size, so that
        small genres are not drowned.
    gold_share: the share of training texts that are made of gold passages.
    """
    if not nlp.has_pipe("srl"):
        raise ValueError(f"The pipeline needs a component named srl. It has {nlp.pipe_names}.")
    component: Any = nlp.get_pipe("srl")
    sample = component.read([nlp.make_doc("A. B.")])
    if (splitter := component.model.sentences) is None:
        raise ValueError("This model has no `sentences` block, so it has no splitter to train.")
    fix_random_seed(seed)
    splitter.prepare(sample, sample)
    random = Random(seed)
    labeler = BoundaryLabeler(
        words for lines in sources for line in lines if (words := line.split())
    )
    sizes = [sum(map(len, lines)) ** 0.5 for lines in sources]
    if not any(sizes) and not gold:
        raise ValueError("There is no text to train the splitter on.")

    def passages() -> Sequence[Passage]:
        if gold and (not any(sizes) or random.random() < gold_share):
            start = random.randrange(len(gold))
            return gold[start : start + 2]
        (lines,) = random.choices(sources, sizes)
        start = random.randrange(len(lines))
        chosen = (line.split() for line in lines[start : start + _PASSAGES_A_TEXT])
        return [labeler(words[:_LONGEST_PARAGRAPH]) for words in chosen if words]

    rate: Any = warmup_linear(_RATE, steps // 50 + 1, steps)
    optimizer, loss = Adam(rate, beta2=0.98, eps=1e-3, grad_clip=0.0, use_averages=False), 0.0
    set_dropout_rate(splitter, _DROPOUT)
    for step in range(1, steps + 1):
        texts, labels = zip(*(lay_out(passages(), random) for _ in range(_TEXTS_A_STEP)))
        batch = component.read([tokenize(nlp, text) for text in texts])
        loss += float(sum(splitter.learn(batch, _gold(batch, labels))[1].values()))
        splitter.finish_update(optimizer)
        optimizer.step_schedules()
        if step % max(steps // 10, 1) == 0:
            report(f"step {step}: loss {loss:.0f}")
            loss = 0.0
    splitter.attrs["is_general"] = True


def _gold(batch: Batch, labels: Sequence[dict[int, int]]) -> Batch:
    """Return the batch with the labels as its "given" column. No sentence starts inside a word."""
    places = zip(*(batch.columns[name].tolist() for name in ("document", "start", "first")))
    given = [labels[n].get(start, labels[n].get(first, INSIDE)) for n, start, first in places]
    columns = {"given": np.array(given), "covered": np.full(len(batch), ALL_COVERED)}
    return Batch(batch.strings, batch.inventory, columns, batch.lengths, batch.heads)
