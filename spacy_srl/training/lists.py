"""Grows a noun into a long list, which text seldom has and a teacher labels badly."""

from dataclasses import replace

import numpy as np

from ..batch.batch import Batch
from ..kernels.arrays import offsets, ragged

_MOST_ITEMS = 110
_NOUNS = "NOUN", "PROPN"
# Relations of Universal Dependencies: of a noun that can grow, and of the words before a noun.
_PLACES = "nsubj", "nsubj:pass", "obj", "obl", "nmod"
_MODIFIERS = "det", "amod", "compound", "nummod", "nmod:poss"


def with_long_lists(batch: Batch, share: float, random: np.random.Generator) -> Batch:
    """Turn "sold the mill" into "sold the mill, a dog and two days" in a share of the sentences.

    The items are the batch's own short noun phrases. A span that held the noun holds the list.
    """
    if not (count := random.binomial(len(batch.lengths), share)):
        return batch
    tree, words = batch.tree, batch.columns["ORTH"]
    is_plain = batch.has("POS", _NOUNS) & (tree.right == tree.tokens) & (batch.heads >= 0)
    is_plain &= _holds(batch, np.isin(tree.tokens, batch.predicates.token)) == 0
    is_other = ~batch.has("DEP", _MODIFIERS)
    items = (is_plain & is_other & (_holds(batch, is_other) == 1)).nonzero()[0]
    nouns = (is_plain & batch.has("DEP", _PLACES)).nonzero()[0]
    commas, joiners = batch.has("ORTH", [","]).nonzero()[0], batch.has("DEP", ["cc"]).nonzero()[0]
    count = min(count, len(nouns))
    if not (count and len(items) and len(commas) and len(joiners)):
        return batch
    _, first, uses = np.unique(words[joiners], return_index=True, return_counts=True)
    for noun in np.sort(random.choice(nouns, count, replace=False))[::-1].tolist():
        chosen = random.choice(items, round(3 * (_MOST_ITEMS / 3) ** random.random()))
        marks = np.append([commas[0]] * (len(chosen) - 1), joiners[first[uses.argmax()]])
        if random.random() < 0.3:
            marks[-1] = commas[0]
        batch, moved = _with_list(batch, noun, chosen, marks)
        items, commas, joiners = moved[items], moved[commas], moved[joiners]
    return batch


def _holds(batch: Batch, marked: np.ndarray) -> np.ndarray:
    """(rows,) how many marked words there are between the ends of each word's subtree."""
    before = np.append(0, marked.cumsum())
    return before[batch.tree.right + 1] - before[batch.tree.left]


def _with_list(
    batch: Batch, noun: int, items: np.ndarray, marks: np.ndarray
) -> tuple[Batch, np.ndarray]:
    """Put each item's subtree, after its mark, behind the noun. Also returns each old row's new."""
    sizes = items - batch.tree.left[items] + 2
    item, copied = ragged(items - sizes + 1, sizes)
    at = noun + 1 + np.arange(len(copied))
    first, last = offsets(sizes), sizes.cumsum() - 1
    heads = batch.heads[copied] - copied + at
    is_stray = (heads <= at[first][item]) | (heads > at[last][item])  # where arcs cross
    heads[is_stray] = at[last][item[is_stray]]
    copied[first], heads[first], heads[last] = marks, at[last], noun

    moved = np.arange(len(batch) + 1)
    moved[noun + 1 :] += len(copied)
    moved = np.append(moved, -1)  # so that -1 stays -1
    columns = {k: np.insert(v, noun + 1, v[copied]) for k, v in batch.columns.items()}
    columns["document"][at] = columns["document"][noun]
    columns["DEP"][at[last]] = batch.strings.add("conj")
    lengths, args = batch.lengths.copy(), batch.arguments
    lengths[batch.sentence[noun]] += len(copied)
    return Batch(
        batch.strings,
        batch.inventory,
        columns,
        lengths,
        np.insert(moved[batch.heads], noun + 1, heads),
        replace(batch.predicates, token=moved[batch.predicates.token]),
        replace(args, start=moved[args.start], end=moved[args.end], head=moved[args.head]),
    ), moved
