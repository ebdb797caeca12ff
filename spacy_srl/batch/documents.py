"""Docs into a batch at the start, and frames out of it at the end."""

from collections.abc import Sequence
from itertools import islice, pairwise

import numpy as np
from spacy.attrs import IDS
from spacy.tokens import Doc
from spacy.training import Example

from ..frames.coverage import covered_kinds
from ..frames.records import (
    KINDS,
    Proposition,
    Records,
    get_propositions,
    make_records,
    marked_predicates,
)
from ..kernels.arrays import Array, changes, objects, offsets, ragged, runs
from ..vocabulary.inventory import Inventory
from .batch import Arguments, Batch, Predicates

SYNTAX = ("LEMMA", "POS", "TAG", "MORPH", "DEP")


def read_batch(docs: Sequence[Doc], inventory: Inventory, *, syntax: bool) -> Batch:
    """The Docs' words and sentences, and with `syntax` their tags and trees.

    A Doc without sentence boundaries is one sentence, and marked as unsplit.
    """
    names = ["IS_SPACE", "SENT_START", "ORTH", "IDX", "LENGTH", *[*SYNTAX, "HEAD"] * syntax]
    attributes: list = [IDS[name] for name in names]
    table = np.concatenate([doc.to_array(attributes) for doc in docs])
    document, index = ragged(0, np.array([len(doc) for doc in docs]))
    is_space = table[:, 0] != 0
    kept = (~is_space).nonzero()[0]
    sentence = ((table[:, 1] == 1) | (index == 0)).cumsum()[kept]
    strings = docs[0].vocab.strings
    for doc in docs:
        if doc.vocab.strings is not strings:
            for key in np.unique(doc.to_array(["ORTH", *SYNTAX])).tolist():
                strings.add(doc.vocab.strings[key])

    spaces = is_space.nonzero()[0]
    blank_lines = np.zeros(len(table) + 1, dtype=bool)
    blank_lines[spaces + 1] = [strings[s].count("\n") > 1 for s in table[spaces, 2].tolist()]
    document = document[kept]
    columns = {name: table[kept, i] for i, name in enumerate(names) if i > 1 and name != "HEAD"}
    columns |= {
        "document": document,
        "index": index[kept],
        "paragraph": blank_lines[kept],
        "unsplit": np.array([not doc.has_annotation("SENT_START") for doc in docs])[document],
    }
    heads = np.full(len(kept), -1)
    if syntax:
        heads = _heads_without_spaces(table[:, -1].astype(np.int64), is_space)
        heads[columns["DEP"] == 0] = -1
    return Batch(strings, inventory, columns, runs(changes(sentence))[1], heads, docs=docs)


def _heads_without_spaces(relative: np.ndarray, is_space: np.ndarray) -> np.ndarray:
    """A word that hangs on whitespace moves up to the next word, or becomes a root."""
    tokens = np.arange(len(relative))
    heads = tokens + relative
    word = np.where(is_space, heads, tokens)
    if is_space[heads].any():
        for _ in range(len(heads).bit_length()):
            word = word[word]
    heads = np.where(is_space[word[heads]], tokens, word[heads])
    return ((~is_space).cumsum() - 1)[heads[~is_space]]


class _Rows:
    """Finds the rows of a batch that Docs' tokens became."""

    def __init__(self, batch: Batch) -> None:
        self.first = offsets(np.array([len(doc) for doc in batch.docs]))
        self.positions = self.first[batch.columns["document"]] + batch.columns["index"]

    def __call__(self, document: np.ndarray, index: np.ndarray) -> np.ndarray:
        """The first row at or after each token. An index of -1 stays."""
        return np.where(index < 0, -1, self.positions.searchsorted(self.first[document] + index))


def read_marks(batch: Batch) -> None:
    """Take the predicates that `mark_predicates` has named."""
    marks = [(n, i) for n, doc in enumerate(batch.docs) for i in marked_predicates(doc)]
    document, index = np.array(marks, dtype=np.int64).reshape(-1, 2).T
    batch.predicates = Predicates.at(_Rows(batch)(document, index))


def read_frames(batch: Batch, propositions: Sequence[Sequence[Proposition]]) -> None:
    """Take predicates and arguments from each Doc's propositions, which are in token order."""
    found = [(n, p) for n, group in enumerate(propositions) for p in group]
    rows = _Rows(batch)
    document = np.array([n for n, _ in found], dtype=np.int64)
    batch.predicates = Predicates(
        rows(document, np.array([p.predicate for _, p in found], dtype=np.int64)),
        objects([p.roleset for _, p in found]),
        objects([p.kind for _, p in found]),
        np.array([p.score for _, p in found]),
    )
    args = [arg for _, p in found for arg in p.args]
    predicate = ragged(0, np.array([len(p.args) for _, p in found], dtype=np.int64))[0]
    places = np.array([-1 if i is None else i for arg in args for i in arg[1:4]], dtype=np.int64)
    start, end, head = rows(document[predicate], places.reshape(-1, 3).T)
    roles, scores = objects([a.role for a in args]), np.array([a.score for a in args])
    batch.arguments = Arguments(predicate, roles, start, end, head, scores)


def read_gold(examples: Sequence[Example], inventory: Inventory) -> Batch:
    """The references' annotation, on the tokens of the predicted Docs."""
    references = [_on_predicted_tokens(example) for example in examples]
    gold = read_batch([doc for doc, _, _ in references], inventory, syntax=True)
    read_frames(gold, [propositions for _, propositions, _ in references])
    covered = np.array([sum(1 << KINDS.index(k) for k in kinds) for _, _, kinds in references])
    gold.columns["covered"] = covered[gold.columns["document"]]
    return gold


def _on_predicted_tokens(example: Example) -> tuple[Doc, list[Proposition], tuple[str, ...]]:
    """The reference, its propositions, and whether they are partial.

    Where the tokens differ, an edge or a head widens to the token that holds it, and a
    predicate that is not a token of its own is unknown.
    """
    predicted, reference = example.predicted, example.reference
    propositions = get_propositions(reference)
    if np.array_equal(predicted.to_array("LENGTH"), reference.to_array("LENGTH")):
        return reference, propositions, covered_kinds(reference)

    doc = Doc(predicted.vocab, words=[token.text for token in predicted])
    alignment = example.alignment
    forward = [alignment.y2x[i].tolist() for i in range(len(reference))]
    same = {
        i: there[0]
        for i, there in enumerate(forward)
        if len(there) == 1 and alignment.x2y.lengths[there[0]] == 1
    }
    if reference.has_annotation("SENT_START"):
        starts = {forward[s.start][0] for s in reference.sents if forward[s.start]}
        for token in doc[1:]:
            token.is_sent_start = token.i in starts
    table = doc.to_array([*SYNTAX, "HEAD"]).astype(np.uint64)
    source = reference.to_array(list(SYNTAX))
    for i, j in same.items():
        table[j, :-1] = source[i]
        head = same.get(reference[i].head.i)
        table[j, -2:] = (0, 0) if head is None else (source[i, -1], (head - j) % 2**64)
    doc = _with_syntax(doc, table)

    def move(i: int | None, side: int) -> int | None:
        return forward[i][side] if i is not None and forward[i] else None

    moved = []
    for proposition in propositions:
        if proposition.predicate in same:
            args = []
            for arg in proposition.args:
                last = move(None if arg.end is None else arg.end - 1, -1)
                start, end = move(arg.start, 0), None if last is None else last + 1
                args.append(arg._replace(start=start, end=end, head=move(arg.head, -1)))
            moved.append(proposition._replace(predicate=same[proposition.predicate], args=args))
    return doc, moved, () if len(moved) < len(propositions) else covered_kinds(reference)


def _with_syntax(doc: Doc, table: Array) -> Doc:
    """Set syntax without letting the gaps in the tree start sentences."""
    starts: Array = doc.to_array("SENT_START").reshape(-1, 1)
    return doc.from_array([*SYNTAX, "HEAD"], table).from_array(["SENT_START"], starts)


def write_frames(batch: Batch) -> list[Records]:
    """The batch's frames, as each Doc's records.

    A frame becomes nothing but tuples of plain values, which the garbage collector soon stops
    tracking. Lists or named tuples would set off a full collection every few groups of Docs.
    """
    predicates, args, token = batch.predicates, batch.arguments, batch.predicates.token
    starts, lengths = (batch.columns[name].astype(np.int64) for name in ("IDX", "LENGTH"))
    ends, at = starts + lengths, starts[token]
    places = np.array([starts[args.start], ends[args.end - 1], starts[args.head]])
    places -= at[args.predicate]
    listed = tuple(zip(args.role.tolist(), *places.tolist(), _rounded(args.score)))
    bounds = args.predicate.searchsorted(np.arange(len(predicates) + 1)).tolist()
    sentence = batch.sentence[token]
    first = batch.starts[sentence]
    records = make_records(
        at.tolist(),
        map(batch.strings.__getitem__, batch.columns["ORTH"][token].tolist()),
        predicates.roleset.tolist(),
        predicates.kind.tolist(),
        _rounded(predicates.score),
        (starts[first] - at).tolist(),
        (ends[first + batch.lengths[sentence] - 1] - at).tolist(),
        [listed[start:end] for start, end in pairwise(bounds)],
    )
    counts = np.bincount(batch.columns["document"][token], minlength=len(batch.docs))
    return [dict(islice(records, count)) for count in counts.tolist()]


def _rounded(scores: np.ndarray) -> list[float]:
    return scores.astype(float).round(4).tolist()
