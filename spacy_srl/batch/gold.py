"""Puts the annotation of training examples on the words that the model reads."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from spacy.training import Example

from ..frames.coverage import covered_kinds, unknown_tokens
from ..frames.records import KINDS, get_propositions
from ..kernels.arrays import changes, offsets, runs
from ..vocabulary.inventory import Inventory
from ..vocabulary.marks import SPACE
from .batch import UNKNOWN, Arguments, Batch
from .documents import SYNTAX, RowFinder, read_batch, read_frames


def read_gold(
    examples: Sequence[Example], inventory: Inventory, words: Batch | None = None
) -> Batch:
    """Return the references' annotation as a batch.

    words: the batch of the predicted Docs, whose rows it gets. By default those are their tokens.
    """
    references = [example.reference for example in examples]
    gold = read_batch(references, inventory, syntax=True)
    read_frames(gold, list(map(get_propositions, references)))
    bits = [sum(1 << KINDS.index(kind) for kind in covered_kinds(doc)) for doc in references]
    document = gold.columns["document"]
    gold.columns["covered"] = np.array(bits, dtype=np.int8)[document]
    if unknown := [(n, i) for n, doc in enumerate(references) for i in unknown_tokens(doc)]:
        gold.columns["covered"][RowFinder(gold)(*np.array(unknown).T)] = 0
    is_split = np.array([doc.has_annotation("SENT_START") for doc in references])[document]
    gold.columns["given"] = np.where(changes(gold.sentence), 1, -1 * is_split)
    if words is None:
        words = read_batch([example.predicted for example in examples], inventory, syntax=False)
    if np.array_equal(words.columns["ORTH"], gold.columns["ORTH"]):
        return gold
    return _on_other_words(gold, words)


def as_spaced_text(gold: Batch) -> tuple[Batch, Batch]:
    """Return the input and the gold batch for annotation that has no Docs, such as a teacher's.

    The input has its words as if they were written on one line with spaces.
    """
    rows = np.arange(len(gold))
    columns = {name: gold.columns[name] for name in ("ORTH", "document")}
    columns |= {"start": rows, "end": rows, "gap": np.full(len(gold), SPACE)}
    given = {"given": np.where(changes(gold.sentence), 1, -1)}
    words = Batch(gold.strings, gold.inventory, columns, gold.lengths, np.full(len(gold), UNKNOWN))
    return words, replace(gold, columns=gold.columns | given)


def _without_spaces(batch: Batch, *names: str) -> tuple[list[int], list[np.ndarray]]:
    """Count the Docs' lengths, and these columns' offsets, in characters other than whitespace."""
    texts = [doc.text for doc in batch.docs]
    before = np.cumsum([0, *(not character.isspace() for text in texts for character in text)])
    shifts = offsets(np.array([*map(len, texts), 0]))
    shift = shifts[batch.columns["document"]]
    return before[shifts].tolist(), [before[batch.columns[name] + shift] for name in names]


def _on_other_words(gold: Batch, words: Batch) -> Batch:
    """Move annotation to other rows over the same text.

    An edge or a head widens to the word that holds it. A token that is not a word of its own, or
    its last piece, passes on no tags, and leaves unknown whether that word is a predicate.
    """
    lengths, (starts, ends) = _without_spaces(gold, "start", "end")
    own_lengths, (own_starts, anchors, own_ends) = _without_spaces(words, "start", "anchor", "end")
    if lengths != own_lengths:
        raise ValueError("An example's predicted and reference Docs have different texts.")
    # Each token's first and last row. A skipped mark has its first after its last.
    first, last = own_ends.searchsorted(starts, side="right"), own_starts.searchsorted(ends) - 1
    is_same = (first == last) & (anchors[last] >= starts) & (own_ends[last] <= ends)
    token, row = is_same.nonzero()[0], last[is_same]

    columns = dict(words.columns)
    for key in np.unique(columns["ORTH"]).tolist():
        gold.strings.add(words.strings[key])
    for name in SYNTAX:
        columns[name] = np.zeros(len(words), dtype=np.uint64)
        columns[name][row] = gold.columns[name][token]
    columns["LEMMA"][row[own_starts[row] < starts[token]]] = 0  # it is only the last piece's
    heads, head = np.full(len(words), UNKNOWN), gold.heads[token]
    heads[row] = np.where((head >= 0) & is_same[head], last[head], UNKNOWN)
    columns["DEP"][heads < 0] = 0

    covering = ends.searchsorted(own_starts, side="right")
    columns["covered"] = gold.columns["covered"][covering]
    is_kept = is_same[gold.predicates.token]
    for lost in gold.predicates.token[~is_kept].tolist():
        columns["covered"][first[lost] : last[lost] + 1] = 0
    is_start = changes(gold.sentence[covering])
    columns["given"] = np.where(is_start, 1, -abs(gold.columns["given"][covering]))

    predicates, args = gold.predicates[is_kept], gold.arguments[is_kept[gold.arguments.predicate]]
    predicates.token = last[predicates.token]
    has_span = (args.start >= 0) & (first[args.start] <= last[args.end - 1])
    has_head = (args.head >= 0) & (first[args.head] <= last[args.head])
    arguments = Arguments(
        (is_kept.cumsum() - 1)[args.predicate],
        args.role,
        np.where(has_span, first[args.start], UNKNOWN),
        np.where(has_span, last[args.end - 1] + 1, UNKNOWN),
        np.where(has_head, last[args.head], UNKNOWN),
        args.score,
    )[has_span | has_head]
    fields = columns, runs(is_start)[1], heads, predicates, arguments, words.docs
    return Batch(gold.strings, gold.inventory, *fields)
