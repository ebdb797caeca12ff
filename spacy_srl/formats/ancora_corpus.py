"""The Spanish corpus: AnCora's files, their split, and the thematic roles of its rolesets."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path

from . import ancora
from .archives import Asset, read_archive

SPLITS = ("train", "dev", "test")
ANCORA = Asset(
    "ancora.tar.gz",
    "*/*.tbf.xml",
    "a11503779eae01fc262a03eb14508af058bb5fa1a3a58bae68769f74198e40f3",
)
Files = Mapping[str, bytes]


def read_files(source: Path, *, verify: bool = True) -> Files:
    """Return the files of an archive or a folder, sorted by their names FOLDER/NAME."""
    if not source.is_dir():
        return read_archive(source, ANCORA, verify=verify)
    found = {"/".join(p.absolute().parts[-2:]): p.read_bytes() for p in source.rglob("*.tbf.xml")}
    if len(found) < 10:
        raise ValueError(f"{source} holds {len(found)} .tbf.xml files. A split needs 10 or more.")
    return dict(sorted(found.items()))


def divide(files: Files) -> dict[str, Files]:
    """Give the ninth of every ten files to dev, and the tenth to test."""
    splits: dict[str, dict[str, bytes]] = {name: {} for name in SPLITS}
    for i, (name, data) in enumerate(files.items()):
        splits[SPLITS[max(i % 10 - 7, 0)]][name] = data
    return dict(splits)


def thematic_roles(files: Files) -> dict[str, dict[str, str]]:
    """Return the most frequent thematic role of each numbered role.

    It is given for each class, such as "b1", and for each roleset that differs from its class.
    """
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for name, data in files.items():
        for sentence in ancora.sentence_nodes(data, name):
            for _, roleset, nodes in ancora.predicates(sentence):
                for node in nodes:
                    if (role := ancora.role_name(node))[3].isdigit() and "tem" in node.attrib:
                        for key in roleset, roleset.rpartition(".")[2]:
                            counts[key, role][node.attrib["tem"]] += 1
    usual = {key: found.most_common(1)[0][0] for key, found in sorted(counts.items())}
    table: dict[str, dict[str, str]] = defaultdict(dict)
    for (key, role), theme in usual.items():
        if "." not in key or theme != usual[key.rpartition(".")[2], role]:
            table[key][role] = theme
    return dict(table)
