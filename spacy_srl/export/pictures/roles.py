"""How both views colour and explain a role."""

from html import escape

from ...frames.rolesets import known_description

_CLASSES = {"V": "v", "ARG0": "0", "ARG1": "1", "ARG2": "2", "ARG3": "3", "ARG4": "3", "ARG5": "3"}


def role_class(role: str) -> str:
    return "srl-" + _CLASSES.get(role.removeprefix("C-").removeprefix("R-")[:4].upper(), "m")


def hover_text(roleset: str, role: str, score: float) -> str:
    """Escaped text such as "ARG0: giver (0.98)"."""
    name, asked = (roleset, None) if role in ("V", "C-V") else (role, role)
    description = known_description(roleset, asked)
    return escape(f"{name}{description and ': '}{description} ({score:.2f})")
