"""Cutting a text that is too long for one Doc."""

import re
from collections.abc import Iterable, Iterator

MAX_LENGTH = 1_000_000  # spaCy's own limit, in characters
PIECE_LENGTH = 100_000

_NEWLINE = r"(?:\r\n|\r(?!\n)|\n)"
_BREAKS = [
    re.compile(pattern)
    for pattern in (rf"{_NEWLINE}(?:[^\S\r\n]*{_NEWLINE})+", _NEWLINE, r"[.!?]\s+", r"\s+")
]


def split_text(
    blocks: Iterable[str], *, max_length: int = MAX_LENGTH, piece_length: int = PIECE_LENGTH
) -> Iterator[tuple[int, str]]:
    """Yield the (offset, piece) pairs of a text that comes in consecutive blocks of any size.

    A text of up to `max_length` characters stays whole. A longer one is cut into pieces of up to
    `piece_length`, each at its last paragraph break, else line break, else full stop, else
    space. The pieces add up to the text.
    """
    offset, rest = 0, ""
    for block in blocks:
        rest += block
        if offset or len(rest) > max_length:
            start = 0
            while len(rest) - start > piece_length:
                end = _last_break(rest, start, start + piece_length)
                yield offset + start, rest[start:end]
                start = end
            offset, rest = offset + start, rest[start:]
    yield offset, rest


def _last_break(text: str, start: int, end: int) -> int:
    end -= text[end - 1 : end + 1] == "\r\n"
    for pattern in _BREAKS:
        cuts = [
            found.end() for found in pattern.finditer(text, start, end) if found.start() > start
        ]
        if cuts:
            return cuts[-1]
    return end
