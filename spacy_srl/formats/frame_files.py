"""PropBank's frame files: rolesets with their aliases, roles, links and examples."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from ..frames.rolesets import Link
from .archives import read_members

MEMBERS = "frames/*.xml"


class Alias(NamedTuple):
    """A word that evokes a roleset. `pos` is PropBank's letter, such as v, n or j."""

    text: str
    pos: str


@dataclass(frozen=True, slots=True)
class Role:
    """A role of a roleset, whose `number` is "0" to "6", "A" or "M".

    Links into the newest version of VerbNet or FrameNet come first.
    """

    number: str
    function: str
    description: str
    verbnet: tuple[Link, ...]
    framenet: tuple[Link, ...]


class ExampleArgument(NamedTuple):
    """A role on words `start:end` of an example. These may be None, or not spell `text`."""

    role: str
    start: int | None
    end: int | None
    text: str


@dataclass(frozen=True, slots=True)
class RolesetExample:
    """A tokenized example sentence. `relation` indexes the predicate's words, and may be empty."""

    words: tuple[str, ...]
    relation: tuple[int, ...]
    relation_text: str
    arguments: tuple[ExampleArgument, ...]


@dataclass(frozen=True, slots=True)
class Roleset:
    """A sense of a predicate, with its VerbNet classes and FrameNet frames, the newest first."""

    id: str
    name: str
    aliases: tuple[Alias, ...]
    roles: tuple[Role, ...]
    verbnet: tuple[str, ...]
    framenet: tuple[str, ...]
    examples: tuple[RolesetExample, ...]


class FrameFiles(NamedTuple):
    """Rolesets by id, and a message for each file that could not be read."""

    rolesets: dict[str, Roleset]
    broken: list[str]


def read_frame_files(path: Path) -> FrameFiles:
    """Read an archive of the propbank-frames repository, or the XML files under a folder."""
    if not path.is_dir():
        return parse_frame_files(read_members(path, MEMBERS))
    files = {str(file): file.read_bytes() for file in sorted(path.rglob("*.[xX][mM][lL]"))}
    if not files:
        raise ValueError(f"{path} holds no frame files (*.xml).")
    return parse_frame_files(files)


def parse_frame_files(files: Mapping[str, bytes]) -> FrameFiles:
    """Parse files given by name. Of a roleset that is defined twice, the first is kept."""
    rolesets: dict[str, Roleset] = {}
    broken = []
    for name, content in files.items():
        try:
            found = [_roleset(element) for element in fromstring(content).iter("roleset")]
        except (ParseError, ValueError) as error:
            broken.append(f"{name}: {error}")
            continue
        for roleset in found:
            rolesets.setdefault(roleset.id, roleset)
    return FrameFiles(rolesets, broken)


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join((element.text or "").split())


def _links(elements: Iterable[Element], resource: str) -> tuple[Link, ...]:
    chosen = [e for e in elements if e.get("resource", "").lower() == resource]
    chosen.sort(key=lambda e: e.get("version", "").replace("UNK", ""), reverse=True)
    return tuple(dict.fromkeys(Link(e.get("class", ""), _text(e)) for e in chosen))


def _linked_names(roleset: Element, resource: str, oldest: str) -> tuple[str, ...]:
    """Return the VerbNet classes or FrameNet frames of a roleset, from any release.

    Release 3.4 has `lexlink` elements, 3.1 lists names in an attribute of each alias, and earlier
    ones in the roleset's attribute `oldest`.
    """
    names = [link.name for link in _links(roleset.iter("lexlink"), resource)]
    for listed in [*(a.get(resource, "") for a in roleset.iter("alias")), roleset.get(oldest, "")]:
        names += [name for name in listed.replace(",", " ").split() if name != "-"]
    return tuple(dict.fromkeys(names))


def _role(element: Element) -> Role:
    links = list(element.iter("rolelink"))
    older = [Link(e.get("vncls", ""), e.get("vntheta", "")) for e in element.iter("vnrole")]
    return Role(
        element.get("n", "").upper(),
        element.get("f", "").upper(),
        " ".join(element.get("descr", "").split()),
        tuple(dict.fromkeys([*_links(links, "verbnet"), *filter(all, older)])),
        _links(links, "framenet"),
    )


def _argument(element: Element) -> ExampleArgument:
    first, last = element.get("start", ""), element.get("end", "")
    start, end = (int(first), int(last) + 1) if first.isdigit() and last.isdigit() else (None, None)
    return ExampleArgument(element.get("type", ""), start, end, _text(element))


def _example(element: Element) -> RolesetExample:
    relation = element.find("propbank/rel")
    places = [] if relation is None else relation.get("relloc", "").split()
    return RolesetExample(
        tuple(_text(element.find("text")).split()),
        tuple(map(int, places)) if all(map(str.isdigit, places)) else (),
        _text(relation),
        tuple(map(_argument, element.findall("propbank/arg"))),
    )


def _roleset(element: Element) -> Roleset:
    if not element.get("id"):
        raise ValueError("a roleset has no id")
    aliases = (Alias(_text(a), a.get("pos", "")) for a in element.iter("alias") if _text(a))
    return Roleset(
        element.attrib["id"].strip(),
        " ".join(element.get("name", "").split()),
        tuple(dict.fromkeys(aliases)),
        tuple(map(_role, element.iter("role"))),
        _linked_names(element, "verbnet", "vncls"),
        _linked_names(element, "framenet", "framnet"),
        tuple(map(_example, element.iter("example"))),
    )
