"""Reading a corpus for scoring, which needs only its words, trees and frames."""

from functools import partial
from itertools import accumulate, chain, pairwise, repeat
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy
import srsly
from spacy.attrs import DEP, HEAD, ORTH, SENT_START
from spacy.strings import get_string_id
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..files import open_input
from ..formats import detect_format, read_sentences
from ..formats.annotation import Sentence
from ..formats.docs import ORIGINALS
from ..frames.coverage import corpus_kinds
from ..frames.records import RECORD, Arg, Proposition

# The formats of records that `_stored_sentences` unpacks.
_RECORD_FORMATS = {1, 2}


class _NeedsDocs(Exception):
    """A .spacy file has something that only the general reader handles."""


def read_for_scoring(path: Path, *, treebank: Path | None = None) -> list[Sentence]:
    """Return a corpus's sentences, perhaps without their tags. Each has the file's own format."""
    format = detect_format(path)
    if format == "spacy":
        try:
            return _stored_sentences(path)
        except _NeedsDocs:
            pass
    sentences = list(read_sentences(path, format, treebank=treebank))
    for sentence in sentences:
        sentence.format = format
    return sentences


def _require(condition: Any) -> None:
    if not condition:
        raise _NeedsDocs


def _stored_sentences(path: Path) -> list[Sentence]:
    """Read a .spacy file from its arrays, several times as fast as by way of Docs.

    This takes the usual corpus, which has no whitespace tokens and whose frames fit its tokens and
    sentences exactly.
    """
    stored = _load(path)
    table = dict(zip(stored.attrs, numpy.concatenate(stored.tokens).T))
    strings = {get_string_id(string): string for string in stored.strings}
    words = list(map(strings.__getitem__, table[ORTH].tolist()))
    _require(not any(map(str.isspace, words)))
    # One call unpacks them all as an array: each call costs as much as a Doc's data does.
    parts: list[Any] = [b"\xdd", len(stored).to_bytes(4, "big"), *stored.user_data]
    user_data: Any = srsly.msgpack_loads(b"".join(parts), use_list=False)

    firsts = numpy.array([0, *accumulate(map(len, stored.tokens))])
    is_start = table[SENT_START] == 1
    is_start[firsts[:-1]] = True
    bounds = numpy.append(is_start.nonzero()[0], len(words))
    # Character offsets run through the whole file, with a gap between Docs.
    lengths = numpy.array(list(map(len, words)))
    widths = lengths + numpy.concatenate(stored.spaces).ravel()
    widths[firsts[1:] - 1] += 1
    starts = widths.cumsum() - widths
    offsets = starts[firsts[:-1]].tolist()
    frames = _frames(user_data, offsets, words, starts, starts + lengths, bounds)

    steps = table[HEAD].astype(numpy.int64)
    sentence = is_start.cumsum() - 1
    in_sentence = numpy.arange(len(words)) - bounds[sentence]
    heads = in_sentence + steps
    _require((sentence[numpy.arange(len(words)) + steps] == sentence).all())
    tree, edges = heads.tolist(), list(pairwise(bounds.tolist()))
    is_parsed = numpy.logical_or.reduceat(table[DEP] != 0, firsts[:-1]).tolist()
    sentences, doc = [], Doc(Vocab())
    for n, (first, last) in enumerate(pairwise(bounds.searchsorted(firsts).tolist())):
        doc.user_data = user_data[n]
        covered = corpus_kinds(doc)
        if originals := doc.user_data.get(ORIGINALS):
            _require([o["size"] for o in originals] == [b - a for a, b in edges[first:last]])
            _require(all(len(o["roots"]) <= 1 for o in originals))
        sentences += [
            Sentence(
                words[start:end],
                heads=tree[start:end] if is_parsed[n] else [],
                propositions=frames[first + k],
                covered=covered,
                where=f"{path}, Doc {n + 1}, sentence {k + 1}",
                format="spacy",
            )
            for k, (start, end) in enumerate(edges[first:last])
        ]
    return sentences


def _load(path: Path) -> DocBin:
    with open_input(path) as stream:
        data = stream.read()
    try:
        stored = DocBin(store_user_data=True).from_bytes(data)
    except ValueError:
        raise _NeedsDocs from None
    _require(len(stored) and all(map(len, stored.tokens)) and all(stored.user_data))
    _require({ORTH, SENT_START, HEAD, DEP} <= set(stored.attrs))
    return stored


def _frames(
    user_data: list[dict],
    offsets: list[int],
    words: list[str],
    starts: numpy.ndarray,
    ends: numpy.ndarray,
    bounds: numpy.ndarray,
) -> list[list[Proposition]]:
    """Return each sentence's frames. `offsets` are the Docs', and `starts` and `ends` tokens'."""
    found = [
        (offset + key[2], n, record)
        for n, (offset, data) in enumerate(zip(offsets, user_data))
        for key, record in data.items()
        if type(key) is tuple and len(key) == 4 and key[1] == RECORD and record is not None
    ]
    _require(found and {record[0] for _, _, record in found} <= _RECORD_FORMATS)
    places, docs, records = zip(*sorted(found, key=itemgetter(0)))
    _, names, rolesets, kinds, scores, first, last, groups, *_ = zip(*records)
    at = numpy.array(places)
    # `Span.as_doc` leaves keys that lie outside their Doc.
    _require((numpy.searchsorted(offsets, at, side="right") - 1 == docs).all())
    predicates = _tokens_at(starts, at)
    _require(tuple(map(words.__getitem__, predicates.tolist())) == names)
    sentence = bounds.searchsorted(predicates, side="right") - 1
    low, high = bounds[sentence], bounds[sentence + 1]
    _require((starts[low] == at + first).all() and (ends[high - 1] == at + last).all())

    sizes = list(map(len, groups))
    _require(any(sizes))
    owner = numpy.repeat(numpy.arange(len(at)), sizes)
    roles, *characters, confidences = zip(*chain.from_iterable(groups))
    columns = []
    for column, edges, step in zip(characters, (starts, ends, starts), (0, 1, 0)):
        relative = numpy.array(column, dtype=float)  # None becomes NaN
        known = ~numpy.isnan(relative)
        frame = owner[known]
        tokens = _tokens_at(edges, at[frame] + relative[known].astype(numpy.int64))
        _require(((low[frame] <= tokens) & (tokens < high[frame])).all())
        indices = numpy.full(len(owner), None)
        indices[known] = tokens + step - low[frame]
        columns.append(indices.tolist())
    args = list(map(partial(tuple.__new__, Arg), zip(roles, *columns, confidences)))
    fields = zip(
        (predicates - low).tolist(),
        rolesets,
        [args[a:b] for a, b in pairwise([0, *accumulate(sizes)])],
        zip(repeat(0), (high - low).tolist()),
        kinds,
        scores,
    )
    propositions = list(map(partial(tuple.__new__, Proposition), fields))
    cuts = sentence.searchsorted(numpy.arange(len(bounds))).tolist()
    return [propositions[a:b] for a, b in pairwise(cuts)]


def _tokens_at(edges: numpy.ndarray, characters: numpy.ndarray) -> numpy.ndarray:
    tokens = edges.searchsorted(characters).clip(max=len(edges) - 1)
    _require((edges[tokens] == characters).all())
    return tokens
