"""Docs into a batch at the start, and frames out of it at the end."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise

import numpy as np
from spacy.attrs import IDS, IDX, SENT_START
from spacy.language import Language
from spacy.tokens import Doc

from ..frames.records import (
    Proposition,
    Records,
    make_records,
    marked_predicates,
)
from ..frames.trees import MAX_WORD_SIZE, ROW_TYPE, TAG_COLUMNS, tag_code
from ..kernels.arrays import changes, objects, offsets, ragged, runs
from ..vocabulary.inventory import Inventory, Labels
from .batch import UNKNOWN, Arguments, Batch, Predicates
from .words import Columns, read_words

SYNTAX = ("LEMMA", "POS", "TAG", "MORPH", "DEP")


def read_batch(
    docs: Sequence[Doc], inventory: Inventory, *, syntax: bool, nlp: Language | None = None
) -> Batch:
    """Return the Docs' words, in the sentences that the Docs have so far.

    syntax: also read their lemmas, tags and trees. Each token is then a word as it is.
    nlp: the pipeline whose tokenizer serves to repair words. Without it, likewise.
    """
    names = ["IS_SPACE", "SENT_START", "IDX", "LENGTH", "ORTH", *[*SYNTAX, "HEAD"] * syntax]
    attributes: list = [IDS[name] for name in names]
    table = np.concatenate([doc.to_array(attributes) for doc in docs]).T
    tokens = dict(zip(names, [*table[:4].view(np.int64), *table[4:]]))
    tokens["document"], tokens["index"] = ragged(0, np.array([len(doc) for doc in docs]))
    strings = docs[0].vocab.strings
    for doc in docs:
        if doc.vocab.strings is not strings:
            for key in np.unique(doc.to_array(["ORTH", *SYNTAX])).tolist():
                strings.add(doc.vocab.strings[key])

    columns = read_words(docs, tokens, strings, inventory, None if syntax else nlp)
    columns["given"] = _given_starts(tokens, columns)
    token = columns.pop("token")
    heads = np.full(len(token), UNKNOWN)
    if syntax:
        columns |= {name: tokens[name][token] for name in SYNTAX}
        heads = _heads_without_spaces(tokens["HEAD"].astype(np.int64), tokens["IS_SPACE"] != 0)
        heads[columns["DEP"] == 0] = UNKNOWN
    return Batch(strings, inventory, columns, runs(columns["given"] == 1)[1], heads, docs=docs)


def _given_starts(tokens: Columns, words: Columns) -> np.ndarray:
    """(rows,) 1, -1 or 0. A start on whitespace or on a skipped mark passes to the next word."""
    token, stated = words["token"], tokens["SENT_START"]
    count, last_token = (stated == 1).cumsum(), token + words["index"] - tokens["index"][token]
    is_start = changes(words["document"])
    is_start[1:] |= count[token[1:]] > count[last_token[:-1]]
    return np.where(is_start, 1, -abs(stated[token]))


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


class RowFinder:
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
    batch.predicates = Predicates.at(RowFinder(batch)(document, index))


def read_frames(batch: Batch, propositions: Sequence[Sequence[Proposition]]) -> None:
    """Take predicates and arguments from each Doc's propositions, which are in token order."""
    found = [(n, p) for n, group in enumerate(propositions) for p in group]
    rows = RowFinder(batch)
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


def write_frames(batch: Batch) -> list[Records]:
    """Return the batch's frames as each Doc's records.

    A frame becomes nothing but tuples of plain values, which the garbage collector soon stops
    tracking. Lists or named tuples would set off a full collection every few groups of Docs.
    """
    predicates, args, token = batch.predicates, batch.arguments, batch.predicates.token
    columns, at = batch.columns, batch.columns["anchor"][token]
    places = np.array(
        [columns["start"][args.start], columns["end"][args.end - 1], columns["anchor"][args.head]]
    )
    places -= at[args.predicate]
    listed = tuple(zip(args.role.tolist(), *places.tolist(), _rounded(args.score)))
    bounds = args.predicate.searchsorted(np.arange(len(predicates) + 1)).tolist()
    sentence = batch.sentence[token]
    first = batch.starts[sentence]
    records = make_records(
        at.tolist(),
        map(batch.strings.__getitem__, columns["TEXT"][token].tolist()),
        predicates.roleset.tolist(),
        predicates.kind.tolist(),
        _rounded(predicates.score),
        (columns["first"][first] - at).tolist(),
        (columns["last"][first + batch.lengths[sentence] - 1] - at).tolist(),
        [listed[start:end] for start, end in pairwise(bounds)],
        _packed_trees(batch),
    )
    counts = np.bincount(batch.columns["document"][token], minlength=len(batch.docs))
    return [dict(islice(records, count)) for count in counts.tolist()]


def _packed_trees(batch: Batch) -> list[bytes]:
    """Return each predicate's part of the tree, as `frames.trees` lays it out."""
    columns, token, inventory = batch.columns, batch.predicates.token, batch.inventory
    if not len(token) or "DEP" not in columns:
        return [b""] * len(token)
    rows = np.empty(len(batch), ROW_TYPE)
    for name in TAG_COLUMNS:
        labels = inventory.labels[name]
        rows[name] = _codes(labels, name, inventory.lang)[labels.numbers(columns[name])]
    if not rows["DEP"].any():  # the tree follows another scheme than UD
        return [b""] * len(token)
    first = batch.starts[batch.sentence]
    rows["start"] = start = columns["start"] - columns["first"][first]
    rows["size"] = np.minimum(columns["end"] - columns["start"], MAX_WORD_SIZE)
    rows["head"] = np.where(batch.heads < 0, start, start[batch.heads])
    low = first[token]
    high = low + batch.lengths[batch.sentence[token]]
    low[1:], high[:-1] = np.maximum(low[1:], token[:-1] + 1), np.minimum(high[:-1], token[1:])
    data, size = rows.tobytes(), ROW_TYPE.itemsize
    return [data[a:b] for a, b in zip((low * size).tolist(), (high * size).tolist())]


@lru_cache(maxsize=32)
def _codes(labels: Labels, column: str, lang: str) -> np.ndarray:
    return np.array([tag_code(column, name, lang) for name in labels.names], dtype=np.uint8)


def sentence_starts(batch: Batch) -> list[np.ndarray | None]:
    """Return each Doc's SENT_START column, with its unset values taken from the batch's sentences.

    A Doc that has no unset value gets None.
    """
    first = batch.starts
    bounds = batch.columns["document"][first].searchsorted(np.arange(len(batch.docs) + 1)).tolist()
    is_new = batch.columns["given"][first] == 0
    found: list[np.ndarray | None] = []
    for doc, low, high in zip(batch.docs, bounds, bounds[1:]):
        stated, idx = doc.to_array([SENT_START, IDX]).view(np.int64).T
        if stated.all():
            found.append(None)
            continue
        values = np.where(stated == 0, -1, stated)
        if high - low > 1:
            rows = first[low:high][is_new[low:high]]
            # The first token that lies wholly in the sentence, marks included.
            token = idx.searchsorted(batch.columns["first"][rows])
            token = np.minimum(token, batch.columns["index"][rows])
            token = np.where(stated[token] == 0, token, batch.columns["index"][rows])
            values[token[stated[token] == 0]] = 1
        values[:1] = 1
        found.append(values.view(np.uint64))
    return found


def _rounded(scores: np.ndarray) -> list[float]:
    return scores.astype(float).round(4).tolist()
