"""Senses that are classes of verbs, as in `llegar.b1`, and what their roles mean.

A class's name is no number, so a roleset shows by itself whether it has one.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from . import catalogue
from .language import read_sections


@dataclass(frozen=True)
class VerbClass:
    """A class in plain words, with the names of its language's thematic roles."""

    name: str
    description: str
    themes: dict[str, str]
    folder: Path

    def roles(self, roleset: str) -> dict[str, str]:
        """Return the thematic role of each numbered role that the class or the roleset has."""
        table = _roles(self.folder)
        found = table.get(self.name, {}) | table.get(roleset, {})
        return {role: self.themes[theme] for role, theme in found.items()}


@lru_cache(maxsize=2**13)
def verb_class(roleset: str) -> VerbClass | None:
    """Return the class that a roleset's sense is, if it is one."""
    sense = roleset.rpartition(".")[2]
    return None if sense.isdigit() else _classes().get(sense)


@cache
def _classes() -> dict[str, VerbClass]:
    found = {}
    for file in catalogue.ROOT.glob("*/senses.cfg"):
        sections = read_sections(file)
        for name, description in sections["classes"].items():
            found[name] = VerbClass(name, description, sections["themes"], file.parent)
    return found


@cache
def _roles(folder: Path) -> dict[str, dict[str, str]]:
    return json.loads((folder / "roles.json").read_bytes())
