"""The "arcs" view: an SVG of the sentence, with an arc from each predicate to each head.

displaCy gives every word the same width and every arc the same colour, and has no hover text,
which leaves a long sentence unreadable.
"""

from collections import defaultdict
from collections.abc import Iterator
from html import escape
from typing import NamedTuple
from unicodedata import east_asian_width

from spacy.tokens import Doc

from ...frames.pieces import head_index
from ...frames.records import Proposition
from ...frames.text import DocText
from .roles import hover_text, role_class

# In pixels. The first two follow the monospace fonts of frames.css.
_WORD_CHARACTER, _LABEL_CHARACTER = 9.1, 6.1
_GAP, _LEVEL, _PORT = 14, 19, 9
# A longer sentence goes on in another line, so as to fit a window of 1,280 pixels.
_MAX_WIDTH = 1200
_MARGIN = 60  # room for the label of an arc that leaves the line

_Box = tuple[float, float]  # a word's middle, and half its width


class _Arc(NamedTuple):
    """An arc from a predicate to an argument's head."""

    predicate: int
    head: int
    role: str
    hover: str

    @property
    def ends(self) -> tuple[int, int]:
        """Its left and its right token."""
        return min(self.predicate, self.head), max(self.predicate, self.head)


def draw_arcs(doc: Doc, text: DocText, start: int, end: int, frames: list[Proposition]) -> str:
    """Return tokens `start:end` as an SVG for each line, with the arcs of all their frames."""
    arcs = [
        _Arc(p.predicate, head_index(doc, a), a.role, hover_text(p.roleset, a.role, a.score))
        for p in frames
        for a in p.args
    ]
    arcs.sort(key=lambda arc: abs(arc.head - arc.predicate))
    ports = _ports(arcs)
    predicates = {frame.predicate: frame for frame in reversed(frames)}
    boxes = _boxes(text, start, end, predicates, arcs, ports)
    return "".join(_draw_line(text, line, predicates, arcs, ports) for line in _lines(boxes))


def _lines(boxes: dict[int, _Box]) -> Iterator[dict[int, _Box]]:
    """Yield the words of each line, with boxes that count from its start."""
    line: dict[int, _Box] = {}
    shift = 0.0
    for i, (centre, half) in boxes.items():
        if line and centre + half + _MARGIN - shift > _MAX_WIDTH:
            yield line
            line, shift = {}, centre - half - _MARGIN
        line[i] = centre - shift, half
    if line:
        yield line


def _draw_line(
    text: DocText,
    line: dict[int, _Box],
    predicates: dict[int, Proposition],
    arcs: list[_Arc],
    ports: dict[int, list[tuple[int, bool]]],
) -> str:
    """Return one line as an SVG. An arc to a word in another line runs to the edge."""
    first, last = min(line), max(line)
    shown = {n: arc for n, arc in enumerate(arcs) if arc.ends[0] <= last and arc.ends[1] >= first}
    goes_on = any(arc.ends[1] > last for arc in shown.values())
    width = sum(line[last]) + (_MARGIN if goes_on else _GAP)
    levels = _levels(
        [(max(a.ends[0], first - 1), min(a.ends[1], last + 1)) for a in shown.values()]
    )
    base = _LEVEL * max(levels, default=0) + 12
    parts = []
    for (n, arc), level in reversed([*zip(shown.items(), levels)]):  # labels over lines
        x1, x2 = (
            line[i][0] + _PORT * (ports[i].index((n, is_head)) - (len(ports[i]) - 1) / 2)
            if i in line
            else width * (i > last)
            for i, is_head in ((arc.predicate, False), (arc.head, True))
        )
        y = base - _LEVEL * level
        path = f"M{x1:.0f} {base}V{y}" if arc.predicate in line else f"M{x1:.0f} {y}"
        path += f"H{x2:.0f}" + f"V{base}m-3 -6l3 6l3 -6" * (arc.head in line)
        parts.append(
            f'<g class="srl-arc {role_class(arc.role)}"><title>{arc.hover}</title>'
            f'<path d="{path}"/>'
            f'<text x="{(x1 + x2) / 2:.0f}" y="{y - 3}">{escape(arc.role)}</text></g>'
        )
    for i, (x, _) in line.items():
        word = f'<text x="{x:.0f}" y="{base + 17}">{escape(text.words[i].strip())}</text>'
        if frame := predicates.get(i):
            word = (
                f'<g class="srl-predicate srl-v">'
                f"<title>{hover_text(frame.roleset, 'V', frame.score)}</title>{word}"
                f'<text class="srl-sense" x="{x:.0f}" y="{base + 32}">'
                f"{escape(frame.roleset)}</text></g>"
            )
        parts.append(word)
    size = f'width="{width:.0f}" height="{base + 40}" viewBox="0 0 {width:.0f} {base + 40}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>'


def _levels(stretches: list[tuple[int, int]]) -> list[int]:
    """Return each arc's height, which is above the earlier arcs that share a stretch with it."""
    heights: dict[int, int] = defaultdict(int)
    levels = []
    for left, right in stretches:
        # Even places are words, and odd ones the gaps between them.
        places = (
            range(2 * left + 1, 2 * right) if left < right else range(2 * left - 1, 2 * left + 2)
        )
        levels.append(1 + max(heights[place] for place in places))
        heights.update(dict.fromkeys(places, levels[-1]))
    return levels


def _ports(arcs: list[_Arc]) -> dict[int, list[tuple[int, bool]]]:
    """Order the (arc number, is its head) that meet each word, so that no two of them cross."""
    ports: dict[int, list[tuple[int, bool]]] = defaultdict(list)
    for n in reversed(range(len(arcs))):
        predicate, head, _, _ = arcs[n]
        for i, other, is_head in (predicate, head, False), (head, predicate, True):
            ports[i].insert(0 if other < i else len(ports[i]), (n, is_head))
    return ports


def _boxes(
    text: DocText,
    start: int,
    end: int,
    predicates: dict[int, Proposition],
    arcs: list[_Arc],
    ports: dict[int, list[tuple[int, bool]]],
) -> dict[int, _Box]:
    """Return each word's box in one long line, with room for rolesets and arcs' labels."""
    ending = defaultdict(list)
    for arc in arcs:
        ending[arc.ends[1]].append(arc)
    boxes: dict[int, _Box] = {}
    x: float = _GAP
    for i in range(start, end):
        if text.words[i].isspace() and not ports[i] and i not in predicates:
            continue
        sense = predicates[i].roleset if i in predicates else ""
        fan = _PORT * len(ports[i])
        half = (
            max(_cells(text.words[i]) * _WORD_CHARACTER, _cells(sense) * _LABEL_CHARACTER, fan) / 2
        )
        centre = x + half
        for arc in ending[i]:
            left = arc.ends[0]
            room = _cells(arc.role) * _LABEL_CHARACTER + (fan + _PORT * len(ports[left])) / 2
            centre = max(centre, boxes[left][0] + room if left < i else 0)
        boxes[i], x = (centre, half), centre + half + _GAP
    return boxes


def _cells(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
