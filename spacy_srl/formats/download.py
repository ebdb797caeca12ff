"""Fetching the PropBank frame files, and indexing what `rolesets` looks up."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pooch

from ..frames.rolesets import RoleEntry, RolesetEntry, indexed_release, write_index
from .archives import digest, read_members
from .ewt import FRAMES
from .frame_files import FrameFiles, Role, Roleset, parse_frame_files, read_frame_files

URL = (
    "https://codeload.github.com/propbank/propbank-frames/tar.gz/"
    "4087fa9ab5c40907c34ff91a56acc2cab1670145"
)


def download_frames() -> FrameFiles | None:
    """Download and index the pinned release, or return None if the cache has it already."""
    if indexed_release() == FRAMES.digest:
        return None
    pooch.get_logger().setLevel("WARNING")
    with TemporaryDirectory() as folder:
        try:
            # GitHub does not promise the bytes of an archive, so the files in it are checked.
            archive = pooch.retrieve(URL, known_hash=None, fname=FRAMES.name, path=folder)
        except OSError as error:
            raise OSError(
                f"Could not download {URL} ({type(error).__name__}). Fetch it another way, and "
                "give the file to --from."
            ) from None
        files = read_members(Path(archive), FRAMES.members)
    if digest(files) != FRAMES.digest:
        raise ValueError(f"{URL} did not give the pinned frame files. Nothing was changed.")
    return _index(parse_frame_files(files), FRAMES.digest)


def import_frames(path: Path) -> FrameFiles:
    """Index a local archive or folder of frame files, of any release."""
    if not path.exists():
        raise FileNotFoundError(f"{path}: no such file or folder.")
    return _index(read_frame_files(path), "local")


def _index(files: FrameFiles, release: str) -> FrameFiles:
    if not files.rolesets:
        raise ValueError(
            "\n".join(["No roleset could be read. Nothing was changed.", *files.broken])
        )
    write_index({name: _entry(roleset) for name, roleset in files.rolesets.items()}, release)
    return files


def _entry(roleset: Roleset) -> RolesetEntry:
    roles = {f"ARG{role.number}": _role(role) for role in reversed(roleset.roles)}
    return RolesetEntry(roleset.name or None, roleset.verbnet, roleset.framenet, roles)


def _role(role: Role) -> RoleEntry:
    return RoleEntry(role.description or None, role.verbnet, role.framenet)
