"""The page of a graph's strongest edges: a picture, and each edge's sentences.

Each edge is a row with its verb and count, between a column of agents and one of patients. Unlike a
force layout, that lets no label cover another.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from html import escape
from statistics import mean
from typing import NamedTuple

from . import PAGE_END, page_start

# In pixels: a row's height, and where the agents end, the verbs lie and the patients start.
_ROW, _AGENTS, _VERBS, _PATIENTS, _WIDTH = 24, 250, (430, 590), 770, 1020
_LONGEST = 30  # characters of a name


class Example(NamedTuple):
    """A sentence that shows an edge, with its status there and its document's id."""

    sentence: str
    status: str
    place: str


class Edge(NamedTuple):
    """A triple, and how often it has each status."""

    agent: str
    lemma: str
    patient: str
    statuses: Counter[str]
    examples: list[Example]


def draw_network(edges: Sequence[Edge], *, total: int, model: str) -> str:
    """Return a whole page for the strongest of `total` edges, which come strongest first."""
    summary = f"The strongest {len(edges):,} of {total:,} edges. Click a verb for its sentences."
    summary = summary if edges else "No triple passed the filters."
    return "".join(
        [
            page_start("Who did what to whom"),
            '<div class="srl-network"><h1>Who did what to whom</h1>',
            f'<p class="srl-plain">{summary}{model and " Model: "}{escape(model)}</p>\n',
            _picture(edges) if edges else "",
            *(_section(number, edge) for number, edge in enumerate(edges)),
            f"</div>{PAGE_END}",
        ]
    )


def _picture(edges: Sequence[Edge]) -> str:
    rank = {agent: n for n, agent in enumerate(dict.fromkeys(edge.agent for edge in edges))}
    rows = sorted(enumerate(edges), key=lambda row: rank[row[1].agent])
    agents, patients = _places([e.agent for _, e in rows]), _places([e.patient for _, e in rows])
    strongest, (left, right) = edges[0].statuses.total(), _VERBS
    parts = []
    for row, (number, edge) in enumerate(rows):
        y, count = _ROW * (row + 0.5), edge.statuses.total()
        path = _curve(_AGENTS, agents[edge.agent], left, y)
        path += _curve(right, y, _PATIENTS, patients[edge.patient])
        parts.append(
            f'<a href="#edge-{number}"><title>{escape(edge.examples[0].sentence)}</title>'
            f'<path d="{path}" stroke-width="{1 + 9 * count / strongest:.1f}"/>'
            f'<text x="{(left + right) / 2:.0f}" y="{y:.0f}">{_short(edge.lemma, 16)} '
            f"<tspan>{count:,}</tspan></text></a>"
        )
    for places, x, side in (agents, _AGENTS - 8, "agent"), (patients, _PATIENTS + 8, "patient"):
        parts += [
            f'<text class="srl-{side}" x="{x}" y="{y:.0f}">{_short(name, _LONGEST)}</text>'
            for name, y in places.items()
        ]
    size = f'width="{_WIDTH}" viewBox="0 0 {_WIDTH} {_ROW * len(rows)}"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{"".join(parts)}</svg>\n'


def _places(names: list[str]) -> dict[str, float]:
    """Return each name's height: near the middle of its rows, and clear of the other names."""
    rows = defaultdict(list)
    for row, name in enumerate(names):
        rows[name].append(row)
    places, row_above = {}, -1.0
    for n, name in enumerate(sorted(rows, key=lambda name: mean(rows[name]))):
        row_above = min(max(mean(rows[name]), row_above + 1), len(names) - len(rows) + n)
        places[name] = _ROW * (row_above + 0.5)
    return places


def _curve(x1: float, y1: float, x2: float, y2: float) -> str:
    middle = (x1 + x2) / 2
    return f"M{x1} {y1:.0f}C{middle:.0f} {y1:.0f} {middle:.0f} {y2:.0f} {x2} {y2:.0f}"


def _short(name: str, length: int) -> str:
    return escape(name if len(name) <= length else name[: length - 1] + "…")


def _section(number: int, edge: Edge) -> str:
    counts = ", ".join(f"{count:,} {status}" for status, count in edge.statuses.most_common())
    examples = "".join(
        f'<li dir="auto">{escape(e.sentence)} <small>{e.status} {escape(e.place)}</small></li>'
        for e in edge.examples
    )
    return (
        f'<section id="edge-{number}"><h2>{escape(edge.agent)} → <i>{escape(edge.lemma)}</i> → '
        f"{escape(edge.patient)} <small>{counts}</small></h2><ul>{examples}</ul></section>\n"
    )
