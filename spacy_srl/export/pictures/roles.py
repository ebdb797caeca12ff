"""The colour and hover text of a role, in both views."""

from html import escape

from ...frames.rolesets import known_description

_CLASSES = {"V": "v", "ARG0": "0", "ARG1": "1", "ARG2": "2", "ARG3": "3", "ARG4": "3", "ARG5": "3"}


def role_class(role: str) -> str:
    """Return the CSS class that gives a role its colour."""
    return "srl-" + _CLASSES.get(role.removeprefix("C-").removeprefix("R-")[:4].upper(), "m")


def hover_text(roleset: str, role: str, score: float) -> str:
    """Return escaped text such as "ARG0: giver (0.98)"."""
    name, asked = (roleset, None) if role in ("V", "C-V") else (role, role)
    description = known_description(roleset, asked)
    return escape(f"{name}{description and ': '}{description} ({score:.2f})")
