"""Turns the host's tokens into the model's words.

Most tokens are a word as they are. Where `repairs.py` finds an edit, or a token holds a space, that
stretch of text is cleaned and tokenized again. The Doc itself never changes, and a word keeps its
place in the Doc's text:

    ORTH          the word as the model reads it
    start, end    its characters
    anchor, TEXT  the start and the text of its last piece, such as "founded" in "co-founded".
                  The token there stands for the word as a predicate or head
    index         that token's index in the Doc
    first, last   its characters together with the skipped marks that go with it
    gap           what stands before it, from ATTACHED to ITEM
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language
from spacy.strings import StringStore
from spacy.tokens import Doc

from ..formats.tokenizing import tokenize
from ..frames.records import marked_predicates
from ..kernels.arrays import changes, offsets
from ..pretrained.language import conventions
from ..vocabulary.inventory import Inventory
from ..vocabulary.repairs import Edit, find_edits, line_breaks

Columns = dict[str, np.ndarray]
_NAMES = ("ORTH", "TEXT", "start", "anchor", "end")
# A stretch takes in the rest of the words that its edits touch.
_WORD_START, _WORD_REST = re.compile(r"\w{0,40}\Z"), re.compile(r"\w{0,40}")


@dataclass
class _Stretch:
    """Characters `start:end` of a Doc, which are whole tokens, and their edits."""

    start: int
    end: int
    edits: list[Edit]


def read_words(
    docs: Sequence[Doc],
    tokens: Columns,
    strings: StringStore,
    inventory: Inventory,
    nlp: Language | None,
) -> Columns:
    """Return the Docs' words, with "document" and "token": the row in `tokens` of their first.

    tokens: "document", "index", "ORTH", "IDX", "LENGTH" and "IS_SPACE" for all tokens.
    nlp: gives the tokenizer. Without it every token that is not whitespace is a word as it is.
    """
    kept = (tokens["IS_SPACE"] == 0).nonzero()[0]
    start, orth = tokens["IDX"][kept], tokens["ORTH"][kept]
    end = start + tokens["LENGTH"][kept]
    words = dict(zip(_NAMES, (orth, orth, start, start, end)))
    words |= {"document": tokens["document"][kept], "index": tokens["index"][kept], "token": kept}
    words |= {"first": start, "last": end}
    texts = [doc.text for doc in docs] if nlp else []
    # Offsets in all the texts, laid end to end.
    shifts = offsets(np.array([len(text) + 1 for text in texts], dtype=np.int64))
    gaps = [
        (at + shift, gap) for text, shift in zip(texts, shifts) for at, gap in line_breaks(text)
    ]
    if nlp is not None:
        stretches = list(_find_stretches(docs, texts, words, inventory, nlp))
        if stretches:
            words = _repaired(words, tokens, texts, shifts, stretches, strings, nlp)
            joints = {
                e.end + shifts[n] for n, s in stretches for e in s.edits if e.replacement == "-"
            }
            gaps = [(at, gap) for at, gap in gaps if at not in joints]
            gaps += [(e.end + shifts[n], e.gap) for n, s in stretches for e in s.edits if e.gap]
    words["gap"] = np.ones(len(words["start"]), dtype=np.int64)
    words["gap"][1:] = words["start"][1:] != words["end"][:-1]
    if gaps and len(words["gap"]):
        at, gap = np.array(gaps).T
        shift = shifts[words["document"]]
        row = (words["end"] + shift).searchsorted(at, side="right")
        is_before_word = np.append(words["start"] + shift, -1)[row] >= at
        np.maximum.at(words["gap"], row[is_before_word], gap[is_before_word])
    return words


def _find_stretches(
    docs: Sequence[Doc], texts: Sequence[str], words: Columns, inventory: Inventory, nlp: Language
) -> Iterator[tuple[int, _Stretch]]:
    """Yield each stretch to repair with its Doc's number. A marked predicate stays as it is."""
    rules = conventions(nlp.lang or "")
    bounds = words["document"].searchsorted(np.arange(len(docs) + 1)).tolist()
    sizes = np.bincount(words["document"], words["end"] - words["start"], len(docs)).tolist()
    for n, (doc, text) in enumerate(zip(docs, texts)):
        edits = find_edits(text, rules, inventory.knows)
        has_merged_tokens = sizes[n] != sum(map(len, text.split()))
        if not edits and not has_merged_tokens:
            continue
        starts, ends = (
            words[name][bounds[n] : bounds[n + 1]].tolist() for name in ("start", "end")
        )
        wanted = [_around(text, edit) for edit in edits]
        if has_merged_tokens:
            wanted += [_Stretch(a, b, []) for a, b in zip(starts, ends) if text[a:b].split()[1:]]
        marked = [doc[i].idx for i in marked_predicates(doc)]
        for stretch in _on_whole_tokens(wanted, starts, ends):
            if bisect_left(marked, stretch.start) == bisect_left(marked, stretch.end):
                yield n, stretch


def _around(text: str, edit: Edit) -> _Stretch:
    before = _WORD_START.search(text, max(edit.start - 40, 0), edit.start)
    after = _WORD_REST.match(text, edit.end)
    assert before and after
    return _Stretch(before.start(), after.end(), [edit])


def _on_whole_tokens(wanted: list[_Stretch], starts: list[int], ends: list[int]) -> list[_Stretch]:
    """Widen the stretches to whole tokens, and join those that then touch."""
    joined: list[_Stretch] = []
    for stretch in wanted:
        first, last = bisect_right(ends, stretch.start), bisect_left(starts, stretch.end) - 1
        if first <= last:
            stretch.start, stretch.end = (
                min(stretch.start, starts[first]),
                max(stretch.end, ends[last]),
            )
    for stretch in sorted(wanted, key=lambda stretch: stretch.start):
        if joined and stretch.start <= joined[-1].end:
            joined[-1].end = max(joined[-1].end, stretch.end)
            joined[-1].edits += stretch.edits
        else:
            joined.append(stretch)
    return joined


def _clean_words(
    text: str, stretch: _Stretch, nlp: Language
) -> Iterator[tuple[str, int, int, int]]:
    """Yield the (word, start, anchor, end) of a stretch once its edits are made."""
    parts: list[str] = []
    starts: list[int] = []  # where each character of the clean text came from
    ends: list[int] = []
    joints: list[int] = []
    done = stretch.start
    for edit in [*sorted(stretch.edits), Edit(stretch.end, stretch.end)]:
        parts += [text[done : edit.start], edit.replacement]
        starts += range(done, edit.start)
        ends += range(done + 1, edit.start + 1)
        size = len(edit.replacement)
        # A replacement of the same length stands letter for letter. Another stands for the whole.
        is_aligned = size == edit.end - edit.start
        starts += range(edit.start, edit.end) if is_aligned else [edit.start] * size
        ends += range(edit.start + 1, edit.end + 1) if is_aligned else [edit.end] * size
        if not edit.replacement.strip("\u2011"):
            joints.append(edit.end)
        done = edit.end
    for token in tokenize(nlp, "".join(parts)):
        if not token.is_space:
            start, end = starts[token.idx], ends[token.idx + len(token) - 1]
            inside = joints[bisect_right(joints, start) : bisect_left(joints, end)]
            yield token.text, start, inside[-1] if inside else start, end


def _repaired(
    words: Columns,
    tokens: Columns,
    texts: Sequence[str],
    shifts: np.ndarray,
    stretches: Sequence[tuple[int, _Stretch]],
    strings: StringStore,
    nlp: Language,
) -> Columns:
    """Return the words with those of the stretches replaced."""
    new = [
        (strings.add(word), strings.add(texts[n][anchor:end]), start, anchor, end, n)
        for n, stretch in stretches
        for word, start, anchor, end in _clean_words(texts[n], stretch, nlp)
    ]
    ranges = np.array([(s.start + shifts[n], s.end + shifts[n]) for n, s in stretches]).ravel()
    kept = ranges.searchsorted(words["start"] + shifts[words["document"]], side="right") % 2 == 0
    table = np.array(new, dtype=np.uint64).reshape(-1, len(_NAMES) + 1).T
    words = {
        name: np.concatenate([words[name][kept], added.astype(words[name].dtype)])
        for name, added in zip((*_NAMES, "document"), table)
    }
    order = np.lexsort((words["start"], words["document"]))
    words = {name: column[order] for name, column in words.items()}

    shift, token_starts = shifts[words["document"]], tokens["IDX"] + shifts[tokens["document"]]
    first_token, anchored = (
        token_starts.searchsorted(words[name] + shift, side="right") - 1
        for name in ("start", "anchor")
    )
    words |= {"token": first_token, "index": tokens["index"][anchored]}
    return words | _extents(words, shifts, stretches)


def _extents(
    words: Columns, shifts: np.ndarray, stretches: Sequence[tuple[int, _Stretch]]
) -> Columns:
    """Give each skipped mark to the next word if it opens something, and else to the one before."""
    first, last, document = words["start"].copy(), words["end"].copy(), words["document"]
    edits = [(n, e.start, e.end, e.opens) for n, stretch in stretches for e in stretch.edits]
    if edits and len(first):
        owner, start, end, opens = np.array(edits, dtype=np.int64).T
        after = (first + shifts[document]).searchsorted(start + shifts[owner])
        padded = np.append(document, -1)
        has_next, has_previous = padded[after] == owner, padded[after - 1] == owner
        forward = has_next & ((opens > 0) | ~has_previous)
        backward = has_previous & ~forward
        np.minimum.at(first, after[forward], start[forward])
        np.maximum.at(last, after[backward] - 1, end[backward])
        # Marks that alternate in one gap, as in "</b><i></i>", must not make sentences overlap.
        is_inner = ~changes(document)
        first[is_inner] = np.maximum(first, np.minimum(np.roll(last, 1), words["start"]))[is_inner]
    return {"first": first, "last": last}
