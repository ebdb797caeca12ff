"""Which frame is inside which: the forest of parents."""

from bisect import bisect_left
from typing import NamedTuple

from .words import Event, Role, Words

_MODIFYING = ("acl", "acl:relcl", "amod")


class Link(NamedTuple):
    """A frame's parent, and the argument of it that holds the frame's predicate."""

    parent: Event
    role: Role


def find_links(words: Words) -> dict[int, Link]:
    """Return the link of each predicate that has a parent, by its word."""
    places = [event.word for event in words.events]
    holding = []
    for n, event in enumerate(words.events):
        for role in event.roles:
            low = bisect_left(places, role.start)
            if low < len(places) and places[low] < role.end and _may_hold(words, event, role):
                holding.append((role.end - role.start, n, low, role))
    links: dict[int, Link] = {}
    for _, n, low, role in sorted(holding):
        link = Link(words.events[n], role)
        root = places[n]
        while root in links:
            root = links[root].parent.word
        for word in places[low : bisect_left(places, role.end)]:
            if word not in links and word != root:
                links[word] = link
    return links


def _may_hold(words: Words, event: Event, role: Role) -> bool:
    """Tell whether the argument is neither a light verb nor what the frame's clause modifies."""
    if role.name == "ARGM-LVB" or event.get("R-" + role.name):
        return False
    word = event.word
    if words.relations[word] in ("cop", "aux"):
        word = words.heads[word]
    while words.relations[word] in ("xcomp", "ccomp", "conj") and words.heads[word] < word:
        word = words.heads[word]
    return not (words.relations[word] in _MODIFYING and role.start <= words.heads[word] < role.end)
