"""What follows from a frame's arguments alone: particles, negation and the text of a role.

These take stored arguments too, so the exporters give what `Frame` gives without building Spans.
"""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from spacy.tokens import Doc, Span

from .records import PARTICLE_ROLES, Arg, Proposition
from .text import extent

MODAL = "ARGM-MOD"


class _HasRole(Protocol):
    @property
    def role(self) -> str: ...


_Piece = TypeVar("_Piece", bound=_HasRole)


def join_pieces(arguments: Iterable[_Piece]) -> list[tuple[_Piece, ...]]:
    """Group arguments in text order: a `C-` piece goes with the last one of its role before it."""
    groups: list[list[_Piece]] = []
    latest: dict[str, list[_Piece]] = {}
    for argument in arguments:
        role = argument.role.removeprefix("C-")
        group = latest.get(role)
        if group is None or (argument.role == role and any(a.role == role for a in group)):
            group = latest[role] = []
            groups.append(group)
        group.append(argument)
    return [tuple(group) for group in groups]


def pieces_text(pieces: Iterable[_Piece], text_of: Callable[[_Piece], str]) -> str:
    """Return the text of an argument's pieces on one line."""
    return " ".join(word for piece in pieces for word in text_of(piece).split())


def role_text(
    arguments: Iterable[_Piece], role: str, text_of: Callable[[_Piece], str]
) -> str | None:
    """Return the text of the first argument with this role, or None if there is none."""
    pieces = [argument for argument in arguments if argument.role.removeprefix("C-") == role]
    return pieces_text(join_pieces(pieces)[0], text_of) if pieces else None


def is_negated(arguments: Iterable[_Piece]) -> bool:
    """Tell whether one of a frame's arguments negates it."""
    return "ARGM-NEG" in [argument.role for argument in arguments]


def split_particles(doc: Doc, proposition: Proposition) -> tuple[list[int], list[Arg]]:
    """Return the indices of a predicate's particles, and its arguments, both in text order."""
    particles: list[int] = []
    arguments = []
    for arg in sorted(proposition.args, key=extent):
        if arg.role in PARTICLE_ROLES:
            tokens = range(*extent(arg))
            particles += [i for i in tokens if i != proposition.predicate and not doc[i].is_space]
        else:
            arguments.append(arg)
    return particles, arguments


def head_index(doc: Doc, arg: Arg) -> int:
    """Return the argument's head: the stored one, or else its span's root."""
    return Span(doc, *extent(arg)).root.i if arg.head is None else arg.head
