"""The "arcs" view: an SVG of the sentence, with an arc from each predicate to each head.

displaCy gives every word the same width and every arc the same colour, and has no hover text,
which leaves a long sentence unreadable.
"""

from collections import defaultdict
from html import escape
from typing import NamedTuple
from unicodedata import east_asian_width

from spacy.tokens import Doc

from ...frames.records import Proposition
from ...frames.text import DocText
from ...frames.views import head_index
from .roles import hover_text, role_class

# In pixels. The first two follow the monospace fonts of frames.css.
_WORD_CHARACTER, _LABEL_CHARACTER = 9.1, 6.1
_GAP, _LEVEL, _PORT = 14, 19, 9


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
    """Return tokens `start:end` as an SVG, with the arcs of all their frames."""
    arcs = [
        _Arc(p.predicate, head_index(doc, a), a.role, hover_text(p.roleset, a.role, a.score))
        for p in frames
        for a in p.args
    ]
    arcs.sort(key=lambda arc: abs(arc.head - arc.predicate))
    levels = _levels(arcs)
    ports = _ports(arcs)
    predicates = {frame.predicate: frame for frame in reversed(frames)}
    centres, width = _centres(text, start, end, predicates, arcs, ports)
    base = _LEVEL * max(levels, default=0) + 12
    parts = []
    for n, (arc, level) in reversed([*enumerate(zip(arcs, levels))]):  # labels over lines
        x1, x2 = (
            centres[i] + _PORT * (ports[i].index((n, is_head)) - (len(ports[i]) - 1) / 2)
            for i, is_head in ((arc.predicate, False), (arc.head, True))
        )
        y = base - _LEVEL * level
        parts.append(
            f'<g class="srl-arc {role_class(arc.role)}"><title>{arc.hover}</title>'
            f'<path d="M{x1:.0f} {base}V{y}H{x2:.0f}V{base}m-3 -6l3 6l3 -6"/>'
            f'<text x="{(x1 + x2) / 2:.0f}" y="{y - 3}">{escape(arc.role)}</text></g>'
        )
    for i, x in centres.items():
        word = f'<text x="{x:.0f}" y="{base + 17}">{escape(text.words[i].strip())}</text>'
        if frame := predicates.get(i):
            word = (
                f'<g class="srl-predicate srl-v">'
                f"<title>{hover_text(frame.roleset, 'V', frame.score)}</title>{word}"
                f'<text class="srl-sense" x="{x:.0f}" y="{base + 32}">'
                f"{escape(frame.roleset)}</text></g>"
            )
        parts.append(word)
    size = f'width="{width:.0f}" height="{base + 40}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>'


def _levels(arcs: list[_Arc]) -> list[int]:
    """Return each arc's height, which is above the earlier arcs that share a stretch with it."""
    heights: dict[int, int] = defaultdict(int)
    levels = []
    for arc in arcs:
        left, right = arc.ends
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


def _centres(
    text: DocText,
    start: int,
    end: int,
    predicates: dict[int, Proposition],
    arcs: list[_Arc],
    ports: dict[int, list[tuple[int, bool]]],
) -> tuple[dict[int, float], float]:
    """Return each word's middle and the whole width, with room for rolesets and arcs' labels."""
    ending = defaultdict(list)
    for arc in arcs:
        ending[arc.ends[1]].append(arc)
    centres: dict[int, float] = {}
    x: float = _GAP
    for i in range(start, end):
        if text.words[i].isspace() and not ports[i] and i not in predicates:
            continue
        sense = predicates[i].roleset if i in predicates else ""
        fan = _PORT * len(ports[i])
        half = (
            max(_cells(text.words[i]) * _WORD_CHARACTER, _cells(sense) * _LABEL_CHARACTER, fan) / 2
        )
        centres[i] = x + half
        for arc in ending[i]:
            left = arc.ends[0]
            room = _cells(arc.role) * _LABEL_CHARACTER + (fan + _PORT * len(ports[left])) / 2
            centres[i] = max(centres[i], centres[left] + room if left < i else 0)
        x = centres[i] + half + _GAP
    return centres, x


def _cells(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
