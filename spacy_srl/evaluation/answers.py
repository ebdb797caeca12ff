"""The senses and arguments that are compared, for the commands and for the registered scorer."""

from collections.abc import Collection, Container, Iterable, Sequence
from dataclasses import dataclass, field

from ..formats.annotation import head_roles
from ..formats.writing import UNKNOWN_SENSE
from ..frames.records import KINDS, PARTICLE_ROLES, Proposition

# (predicate, place, role). The place is a head, or a span's (start, end). A span in several pieces
# has each piece's (start, end) after its own.
Answer = tuple[int, int | tuple, str]


@dataclass
class Answers:
    """One side's rolesets by predicate, and its arguments, all by their position in the corpus.

    unit: What an argument's place is. "heads", "spans" with their `C-` pieces joined, or "pieces"
        for each of those by itself.
    """

    unit: str
    rolesets: dict[int, str] = field(default_factory=dict)
    arguments: set[Answer] = field(default_factory=set)

    def add(
        self,
        propositions: Sequence[Proposition],
        tree: Sequence[int],
        starts: Sequence[int],
        ends: Sequence[int],
    ) -> None:
        """Add frames whose token `i` lies at the positions from `starts[i]` to `ends[i]`."""
        add = self.arguments.add
        for proposition in propositions:
            at = starts[proposition.predicate]
            self.rolesets[at] = proposition.roleset
            if self.unit == "heads":
                for head, role in head_roles(proposition, tree):
                    add((at, starts[head], role))
                continue
            spans = [
                ((starts[start], ends[end - 1]), role)
                for role, start, end, _, _ in proposition.args
                if start is not None and end is not None and role not in PARTICLE_ROLES
            ]
            for place, role in _joined(spans) if self.unit == "spans" else spans:
                add((at, place, role))

    @property
    def has_senses(self) -> bool:
        """Whether any predicate has a roleset, other than the one written for an unknown sense."""
        return any(map(is_known_sense, self.rolesets.values()))


def is_known_sense(roleset: str) -> bool:
    """Tell whether a roleset names a sense."""
    return bool(roleset) and not roleset.endswith(f".{UNKNOWN_SENSE}")


def judged(
    system: Iterable[Proposition],
    starts: Sequence[int],
    gold: Container[int],
    covered: Collection[str],
) -> list[Proposition]:
    """Return the system's frames that can be judged, given the kinds that the gold data covers.

    Those are the ones at a gold predicate's position, and those that the gold data would have
    shown. A frame of unknown kind may be of any.
    """
    if len(covered) == len(KINDS):
        return list(system)
    return [p for p in system if p.kind in covered or starts[p.predicate] in gold]


def _joined(spans: list[tuple[tuple[int, int], str]]) -> list[tuple[tuple, str]]:
    """Join each `C-` piece to the last argument of its role before it, as CoNLL-2005 does."""
    if not any(role.startswith("C-") for _, role in spans):
        return list(spans)
    joined: list[tuple[list[tuple[int, int]], str]] = []
    latest: dict[str, list[tuple[int, int]]] = {}
    for span, label in sorted(set(spans)):
        role = label.removeprefix("C-")
        if role == label or role not in latest:
            latest[role] = []
            joined.append((latest[role], role))
        latest[role].append(span)
    return [
        ((pieces[0][0], pieces[-1][1], *pieces) if len(pieces) > 1 else pieces[0], role)
        for pieces, role in joined
    ]
