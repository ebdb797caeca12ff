"""Reading chosen files out of a tar archive without unpacking it."""

import tarfile
import zlib
from pathlib import Path, PurePosixPath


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
