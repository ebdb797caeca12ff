"""Where a sentence could end, and what the text's layout says of each such place."""

import numpy as np

from ..batch.batch import Batch
from ..kernels.arrays import changes, runs
from ..vocabulary import marks
from ..vocabulary.marks import ATTACHED, LINE, N_GAPS

# A sentence of up to so many words is labelled whole.
MAX_SENTENCE = 1000
# After so many words without punctuation or a line break, as in a transcript, any gap is a place.
_UNPUNCTUATED = 100
# The least and the most words between the cuts that such text gets where the model is unsure.
_SPOKEN = 5, 40
_PAUSES = marks.COMMA | marks.COLON | marks.SEMICOLON
_LINE_LENGTHS = np.array([8, 15, 25, 35, 45, 55, 65, 75, 85, 110, 200])
_FULLNESS = np.array([0.2, 0.4, 0.6, 0.75, 0.9, 0.97, 1.03, 1.3, 2])
_DISTANCES = np.array([2, 3, 4, 5, 7, 10, 15, 25, 50])
_BRACKET_REACH = 40
# Each feature has a block of this many values.
_BLOCK = 128
N_LAYOUT_VALUES = 8 * _BLOCK


def _after_final(batch: Batch) -> np.ndarray:
    """(rows,) whether a final mark comes before the word, with only closing marks between."""
    bits, rows = batch.marks, np.arange(len(batch))
    is_final = bits & marks.FINAL > 0
    is_closing = (bits & marks.CLOSING > 0) & ~is_final & ~changes(batch.columns["document"])
    latest = np.maximum.accumulate(np.where(is_closing, 0, rows))
    return np.concatenate([[False], is_final[latest[:-1]]])


def _written_places(batch: Batch) -> np.ndarray:
    bits, gap = batch.marks, batch.columns["gap"]
    is_trailing = (bits & marks.MARK > 0) & (
        bits & (marks.FINAL | marks.COMMA | marks.SEMICOLON) > 0
    )
    is_trailing |= (bits & marks.CLOSING_BRACKET > 0) | (
        (bits & marks.CLOSING > 0) & (gap == ATTACHED)
    )
    return (_after_final(batch) & ~is_trailing) | (gap >= LINE)


def possible_starts(batch: Batch) -> np.ndarray:
    """Return, for each row, whether a writer could have started a sentence there.

    That is after final punctuation and its closing marks, after a line break, and anywhere in a
    long stretch that has neither those nor a comma. A Doc's first word is not counted.
    """
    is_marked = (batch.marks[:-1] & marks.FINAL).any() or batch.columns["gap"].max() >= LINE
    if not is_marked and len(batch) <= _UNPUNCTUATED:  # as for most calls on one sentence
        return np.zeros(len(batch), dtype=bool)
    return (_written_places(batch) | loose_places(batch)) & ~changes(batch.columns["document"])


def loose_places(batch: Batch) -> np.ndarray:
    """Return, for each row, whether it lies in a long stretch without punctuation or line break."""
    if len(batch) <= _UNPUNCTUATED:
        return np.zeros(len(batch), dtype=bool)
    is_pause = changes(batch.columns["document"]) | (batch.marks & _PAUSES > 0)
    _, lengths = runs(_written_places(batch) | is_pause)
    return (lengths > _UNPUNCTUATED).repeat(lengths) & (batch.columns["gap"] != ATTACHED)


def divide_loose_text(is_start: np.ndarray, probability: np.ndarray) -> np.ndarray:
    """Add starts until no stretch of loose places is long, each at the likeliest place in reach.

    probability: (rows,) that of a start at each loose place, and 0 elsewhere.
    """
    is_start, is_loose = is_start.copy(), probability > 0
    starts, lengths = runs(is_start | (is_loose & ~np.roll(is_loose, 1) & ~np.roll(is_loose, 2)))
    for start, end in zip(starts.tolist(), (starts + lengths).tolist()):
        while end - start > _SPOKEN[1]:
            reach = probability[start + _SPOKEN[0] : min(start + _SPOKEN[1], end - _SPOKEN[0])]
            if not reach.any():
                break
            start += _SPOKEN[0] + int(reach.argmax())
            is_start[start] = True
    return is_start


def layout_features(batch: Batch, rows: np.ndarray) -> np.ndarray:
    """Return (features, places) values below N_LAYOUT_VALUES, for possible starts at these rows."""
    columns, bits = batch.columns, batch.marks
    is_first, all_gaps = changes(columns["document"]), columns["gap"]
    gap, is_written = all_gaps[rows], _written_places(batch) | is_first
    case = (bits[rows] // marks.LOWER & 3) + 3 * (bits[rows] & marks.MARK)
    final = _after_final(batch)[rows] + 2 * ~is_written[rows]

    # A wrapped line is as full as its neighbours allow: the next word would not have fitted.
    starts, sizes = runs(is_first | (all_gaps >= LINE))
    widths = columns["end"][starts + sizes - 1] - columns["start"][starts]
    line, owner = starts.searchsorted(rows) - 1, columns["document"][starts]
    near = line + np.array([[-1], [1], [2]])
    widest = (np.pad(widths, (0, 2))[near] * (owner.take(near, mode="clip") == owner[line])).max(
        axis=0
    )
    needed = widths[line] + 1 + columns["end"][rows] - columns["start"][rows]
    opened_by = np.append(np.where(is_first, 0, all_gaps)[starts], 0)

    written = np.append(is_written.nonzero()[0], len(batch))
    previous = written[written.searchsorted(rows) - 1]
    until = written[written.searchsorted(rows, side="right")] - rows
    is_break = gap >= LINE
    values = [
        (gap * 3 + final) * 4 + case,
        gap * 16 + is_break * _LINE_LENGTHS.searchsorted(widths[line]),
        gap * 16 + is_break * _FULLNESS.searchsorted(needed / (widest + 1)),
        (opened_by[line] * N_GAPS + gap) * N_GAPS
        + is_break * opened_by.take(line + 2, mode="clip"),
        gap * 16 + _DISTANCES.searchsorted(rows - previous),
        gap * 16 + _DISTANCES.searchsorted(until),
        gap * 2 + _in_brackets(batch, rows),
        # A writer who began the last sentence with a capital will seldom begin this one without.
        (gap * 4 + (bits[previous] // marks.LOWER & 3)) * 4 + case,
    ]
    return np.stack(values) + _BLOCK * np.arange(len(values))[:, None]


def _in_brackets(batch: Batch, rows: np.ndarray) -> np.ndarray:
    brackets = (batch.marks & (marks.OPENING_BRACKET | marks.CLOSING_BRACKET)).nonzero()[0]
    if not len(brackets):
        return np.zeros(len(rows), dtype=bool)
    place, document = brackets.searchsorted(rows), batch.columns["document"]
    before, after = brackets.take([place - 1, place], mode="clip")
    is_pair = (batch.marks[before] & marks.OPENING_BRACKET > 0) & (
        document[before] == document[after]
    )
    is_pair &= (batch.marks[after] & marks.CLOSING_BRACKET > 0) & (after - before < _BRACKET_REACH)
    return is_pair


def cut_long_sentences(batch: Batch, is_start: np.ndarray) -> np.ndarray:
    """Add starts until no sentence is over MAX_SENTENCE, each at the strongest mark in reach."""
    starts, lengths = runs(is_start)
    is_long = lengths > MAX_SENTENCE
    if not is_long.any():
        return is_start
    before = np.roll(batch.marks, 1)
    signs = [before & marks.COMMA, before & marks.COLON, batch.columns["gap"] > LINE]
    signs += [before & marks.SEMICOLON, (before & marks.MARK > 0) & _after_final(batch)]
    strength = np.max([(sign > 0) * rank for rank, sign in enumerate(signs, 1)], axis=0)
    is_start = is_start.copy()
    for start, end in zip(starts[is_long].tolist(), (starts + lengths)[is_long].tolist()):
        while (left := end - start) > MAX_SENTENCE:
            # Among equally strong marks, take the one that makes the parts most alike in length.
            even = start + left // -(-left // MAX_SENTENCE)
            reach = np.arange(start + MAX_SENTENCE // 10, start + MAX_SENTENCE + 1)
            start = int(reach[(strength[reach] * MAX_SENTENCE - abs(reach - even)).argmax()])
            is_start[start] = True
    return is_start
