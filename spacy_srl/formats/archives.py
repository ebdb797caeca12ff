"""Reading chosen files out of a tar archive without unpacking it."""

import tarfile
import zlib
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path, PurePosixPath
from typing import NamedTuple


class Asset(NamedTuple):
    """An archive, the files that are read from it, and their `digest` at the pinned commit."""

    name: str
    members: str
    digest: str


def digest(files: Mapping[str, bytes]) -> str:
    """Return the SHA-256 of the files' listing, as `sha256sum` prints it."""
    listing = "".join(f"{sha256(data).hexdigest()}  {name}\n" for name, data in files.items())
    return sha256(listing.encode()).hexdigest()


def read_archive(path: Path, asset: Asset, *, verify: bool = True) -> dict[str, bytes]:
    """Return the asset's files from an archive, after checking their digest."""
    if not path.is_file():
        raise FileNotFoundError(f"{path} is missing. Download it with `spacy project assets`.")
    files = read_members(path, asset.members)
    if verify and digest(files) != asset.digest:
        raise ValueError(
            f"The files {asset.members} in {path} are not those of the pinned commit. Delete the "
            "archive and run `spacy project assets` again, or pass --no-verify to use it as it is."
        )
    return files


def read_members(path: Path, pattern: str) -> dict[str, bytes]:
    """Return the files whose path ends in the glob `pattern`, sorted and named by that ending."""
    found = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                if member.isfile() and name.match(pattern):
                    file = archive.extractfile(member)
                    assert file is not None
                    found["/".join(name.parts[-pattern.count("/") - 1 :])] = file.read()
    except (tarfile.TarError, EOFError, zlib.error):
        raise ValueError(f"{path} is not a complete tar archive. Download it again.") from None
    if not found:
        raise ValueError(f"{path} holds no {pattern}. Is it the right archive?")
    return dict(sorted(found.items()))
