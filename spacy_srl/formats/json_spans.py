"""Finding the tokens that a JSON record names by token offsets, character offsets or text.

Any one of the three is enough. Where several disagree there is no telling which is the
correction, so that is an error.
"""

from bisect import bisect_left, bisect_right
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

from ..frames.text import DocText
from .json_fields import get_field, get_offsets, token_range

Extent = tuple[int, int]


class Mention(NamedTuple):
    """The ways in which a record names a span. `name` is what messages call the span."""

    name: str
    text: str | None
    tokens: Extent | None
    characters: Extent | None


def read_mention(value: Any, name: str) -> Mention:
    """Return what a string, or an object with text or offsets, says about a span."""
    span = {"text": value} if isinstance(value, str) else value
    try:
        text = get_field(span, "text", str, None)
        offsets = get_offsets(span, "start", "end"), get_offsets(span, "start_char", "end_char")
        if text is None and not any(offsets):
            raise ValueError('it needs "text", or "start" and "end".')
    except ValueError as error:
        raise ValueError(f"{name}: {error}") from None
    return Mention(name, text, *offsets)


class SpanFinder:
    """Finds mentions among a Doc's tokens.

    `has_tokens` says whether the record lists them, so that messages can give token offsets.
    """

    def __init__(self, layout: DocText, *, has_tokens: bool) -> None:
        self.layout, self.has_tokens = layout, has_tokens

    def find(self, mention: Mention, within: Extent) -> list[Extent]:
        """Return the place that the offsets give, or else all in `within` that have the text."""
        if mention.tokens is None and mention.characters is None:
            return self._search(mention.text or "", within)
        try:
            return [self._at_offsets(mention)]
        except ValueError as error:
            raise ValueError(f"{mention.name}: {error}") from None

    def only(self, mention: Mention, places: list[Extent]) -> Extent:
        """Return the mention's one place, or fail with the choices if it has none or several."""
        if not places:
            raise ValueError(f"{mention.name}: no tokens of the sentence spell {mention.text!r}.")
        if len(places) > 1:
            choices = " or ".join(map(self._as_fields, places[:4]))
            count = f"{mention.text!r} occurs {len(places)} times"
            raise ValueError(f"{mention.name}: {count}. Add {choices}.")
        return places[0]

    def _as_fields(self, place: Extent) -> str:
        if self.has_tokens:
            return '"start": {}, "end": {}'.format(*place)
        return '"start_char": {}, "end_char": {}'.format(*self.layout.characters(*place))

    def _at_offsets(self, mention: Mention) -> Extent:
        found, text = {}, mention.text
        if mention.tokens is not None:
            tokens = token_range(mention.tokens, len(self.layout.words))
            found["start and end"] = self._trimmed(*tokens)
        if mention.characters is not None:
            found["start_char and end_char"] = self._at_characters(*mention.characters)
        places = set(found.values())
        place = places.pop()
        if places or (text is not None and _squeezed(text) != _squeezed(self.layout.text(*place))):
            said = [f"{keys} give {self.layout.text(*at)!r}" for keys, at in found.items()]
            said += [] if text is None else [f"text is {text!r}"]
            raise ValueError(f"{', '.join(said)}. Keep the right one and delete the others.")
        return place

    def _trimmed(self, start: int, end: int) -> Extent:
        words = [i for i in range(start, end) if not self.layout.words[i].isspace()]
        if not words:
            raise ValueError("it holds no word.")
        return words[0], words[-1] + 1

    def _at_characters(self, start_char: int, end_char: int) -> Extent:
        layout = self.layout
        first, last = start_char - layout.offset, end_char - layout.offset
        start, end = bisect_right(layout.ends, first), bisect_left(layout.starts, last)
        inside = 0 <= first < last <= len(layout.whole) and start < end
        if not inside or layout.starts[start] < first or layout.ends[end - 1] > last:
            raise ValueError(f"characters {start_char} to {end_char} are not whole tokens.")
        return self._trimmed(start, end)

    @cached_property
    def _letters(self) -> tuple[str, list[int]]:
        """The text without whitespace, and where each token starts in it."""
        words = [_squeezed(word) for word in self.layout.words]
        return "".join(words), [0, *accumulate(map(len, words))]

    def _search(self, text: str, within: Extent) -> list[Extent]:
        (letters, starts), wanted = self._letters, _squeezed(text)
        at, last = starts[within[0]] - 1, starts[within[1]]
        found = []
        while wanted and (at := letters.find(wanted, at + 1, last)) >= 0:
            start, end = bisect_right(starts, at) - 1, bisect_left(starts, at + len(wanted))
            if (starts[start], starts[end]) == (at, at + len(wanted)):
                found.append((start, end))
        return found


def _squeezed(text: str) -> str:
    return "".join(text.split())
