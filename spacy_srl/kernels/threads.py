"""Keeps BLAS to one thread while the model computes.

Its threads wait for one another after every product. On an idle machine that gains little for
matrices of this size, and beside other work it costs several times the whole run.
"""

import os
from functools import cache
from threading import Lock
from typing import Any


@cache
def _libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas").lib_controllers


class _OneThread:
    """A context that any number of threads may be in. The last to leave restores the settings."""

    def __init__(self) -> None:
        self._start()
        if hasattr(os, "register_at_fork"):  # the child has none of the threads that were in it
            os.register_at_fork(after_in_child=self._start)

    def _start(self) -> None:
        self._lock, self._users, self._before = Lock(), 0, list[tuple[Any, int]]()

    def __enter__(self) -> None:
        with self._lock:
            if not self._users:
                counts = ((library, library.get_num_threads()) for library in _libraries())
                self._before = [(library, count) for library, count in counts if count != 1]
            self._users += 1
            for library, _ in self._before:
                _set_threads(library, 1)

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._users -= 1
            for library, count in self._before:
                # OpenMP has a setting for each calling thread, and the others one for the process.
                if not self._users or library.threading_layer in ("openmp", "intel", "gnu"):
                    _set_threads(library, count)


def _set_threads(library: Any, count: int) -> None:
    """From 3.8 on, threadpoolctl's own setter ignores every thread but the first that used it."""
    getattr(library, "_real_set_num_threads", library.set_num_threads)(count)


one_thread = _OneThread()
