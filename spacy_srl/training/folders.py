"""Replacing a saved pipeline, so that an interruption never leaves half of one."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Give an empty folder, which replaces `path` only if the block ends without an error."""
    path = path.resolve()
    new, old = (path.with_name(f".{path.name}.{state}") for state in ("part", "old"))
    for leftover in new, old:
        shutil.rmtree(leftover, ignore_errors=True)
    new.mkdir(parents=True)
    try:
        yield new
        if path.exists():
            shutil.copymode(path, new)
            path.rename(old)
        new.rename(path)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(new, ignore_errors=True)
