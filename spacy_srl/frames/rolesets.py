"""Descriptions of rolesets and roles, from an index of the frame files or our own names."""

import json
import os
from contextlib import closing
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..pretrained.verb_classes import verb_class

CACHE_VARIABLE = "SPACY_SRL_CACHE"
RELEASE_KEY = ""  # the row of the index that holds the hash of its files

MODIFIERS = {
    "TMP": "time",
    "LOC": "place",
    "MNR": "manner",
    "CAU": "cause",
    "PRP": "purpose",
    "DIR": "direction",
    "GOL": "goal",
    "EXT": "extent",
    "COM": "companion",
    "NEG": "negation",
    "MOD": "modal",
    "ADV": "circumstance",
    "ADJ": "attribute",
    "DIS": "discourse marker",
    "PRD": "secondary predicate",
    "REC": "reciprocal",
    "LVB": "light verb",
    "PRR": "predicating noun",
    "CXN": "construction",
    "DSP": "direct speech",
}
_OWN_NAMES = {
    **{f"ARGM-{tag}": name for tag, name in MODIFIERS.items()},
    "ARGM-PNC": "purpose",
    "ARGA": "secondary agent",
    "ARGL": "part of a fixed phrase",
}


class FramesNotDownloaded(FileNotFoundError):
    """The frame files are needed, and are not in the cache."""


class Link(NamedTuple):
    """A role's counterpart: `role` in the VerbNet class or FrameNet frame `name`."""

    name: str
    role: str


class RoleEntry(NamedTuple):
    """A role's description, and its counterparts in VerbNet and FrameNet."""

    description: str | None = None
    verbnet: tuple[Link, ...] = ()
    framenet: tuple[Link, ...] = ()


class RolesetEntry(NamedTuple):
    """A roleset's description, its VerbNet classes and FrameNet frames, and its roles."""

    description: str | None
    verbnet: tuple[str, ...]
    framenet: tuple[str, ...]
    roles: dict[str, RoleEntry]


def describe_roleset(roleset: str) -> str | None:
    """Return what the sense means, or None if the frame files lack it."""
    return roleset_entry(roleset).description


def describe_role(roleset: str, role: str) -> str | None:
    """Return what the role means in this roleset, or None if that is not recorded."""
    return role_entry(roleset, role).description


def known_description(roleset: str, role: str | None = None) -> str:
    """Return a description for display, or "" if there is none or nothing was downloaded."""
    try:
        return (describe_roleset(roleset) if role is None else describe_role(roleset, role)) or ""
    except FramesNotDownloaded:
        return ""


def role_entry(roleset: str, role: str) -> RoleEntry:
    """Look up a role. A `C-` or `R-` role has the entry of the one that it stands for."""
    role = role.removeprefix("C-").removeprefix("R-")
    if role in _OWN_NAMES or role.startswith("ARGM"):
        return RoleEntry(_OWN_NAMES.get(role))
    return roleset_entry(roleset).roles.get(role, RoleEntry())


def roleset_entry(roleset: str) -> RolesetEntry:
    """Look up a roleset. One that the frame files lack has an empty entry."""
    if own := verb_class(roleset):
        roles = {role: RoleEntry(theme) for role, theme in own.roles(roleset).items()}
        return RolesetEntry(own.description, (), (), roles)
    return _entry(index_path(), roleset)


def linked_rolesets(name: str) -> list[str]:
    """Return the rolesets that the frame files link to a VerbNet class or a FrameNet frame."""
    return _linked(index_path()).get(name, [])


def index_path() -> Path:
    """Return where the index of the frame files is kept."""
    return _index_path(os.environ.get(CACHE_VARIABLE))


def indexed_release() -> str | None:
    """Return the hash of the frame files in the cache, or None if there are none."""
    try:
        return _query(index_path(), RELEASE_KEY)
    except FramesNotDownloaded:
        return None


def require_index() -> None:
    """Raise FramesNotDownloaded now, rather than at the first look-up."""
    _query(index_path(), RELEASE_KEY)


def write_index(entries: dict[str, RolesetEntry], release: str) -> None:
    """Replace the cache's index, in one step."""
    import sqlite3
    from tempfile import TemporaryDirectory

    path = index_path()
    path.parent.mkdir(parents=True, exist_ok=True)
    rows = [(key, json.dumps(value)) for key, value in {**entries, RELEASE_KEY: release}.items()]
    with TemporaryDirectory(dir=path.parent) as folder:
        new = Path(folder, path.name)
        with closing(sqlite3.connect(new)) as index, index:
            index.execute("CREATE TABLE entries (key TEXT PRIMARY KEY, value TEXT)")
            index.executemany("INSERT INTO entries VALUES (?, ?)", rows)
        new.replace(path)
    _entry.cache_clear()
    _linked.cache_clear()


@lru_cache
def _index_path(folder: str | None) -> Path:
    from platformdirs import user_cache_dir

    return Path(folder or user_cache_dir("spacy_srl")).expanduser().absolute() / "frames.sqlite"


@lru_cache(maxsize=20_000)
def _entry(path: Path, roleset: str) -> RolesetEntry:
    stored = None if roleset == RELEASE_KEY else _query(path, roleset)
    description, verbnet, framenet, roles = stored or (None, (), (), {})
    entries = {
        role: RoleEntry(text, tuple(Link(*v) for v in classes), tuple(Link(*f) for f in frames))
        for role, (text, classes, frames) in roles.items()
    }
    return RolesetEntry(description, tuple(verbnet), tuple(framenet), entries)


@lru_cache(maxsize=1)
def _linked(path: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for roleset, value in sorted(_rows(path, "key != ?", RELEASE_KEY)):
        _, verbnet, framenet, _ = json.loads(value)
        for name in *verbnet, *framenet:
            found.setdefault(name, []).append(roleset)
    return found


def _query(path: Path, key: str) -> Any:
    rows = _rows(path, "key = ?", key)
    return json.loads(rows[0][1]) if rows else None


def _rows(path: Path, condition: str, key: str) -> list[tuple[str, str]]:
    import sqlite3

    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as index:
            return index.execute(f"SELECT * FROM entries WHERE {condition}", [key]).fetchall()
    except sqlite3.DatabaseError:
        raise FramesNotDownloaded(
            "Descriptions and links come from the PropBank frame files, and there is no usable "
            f"copy in {path.parent}. Run: python -m spacy srl download-frames"
        ) from None
