"""Running a function over numbered shards: here, in several processes, or on a Dask cluster.

Each way yields (number, result) in order, and reads only a few shards ahead.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_AHEAD = 3  # shards in flight for each worker
_CONNECT_SECONDS = 10
_RESUME = "With --output-dir, the same command goes on from here."


def map_shards(
    function: Callable[[Shard], Result],
    shards: Iterable[tuple[int, Shard]],
    *,
    n_process: int = 1,
    scheduler: str | None = None,
) -> Generator[tuple[int, Result], None, None]:
    """`function` must be picklable. Close the generator to stop the workers early."""
    if scheduler is not None:
        return _on_cluster(function, shards, scheduler)
    if n_process > 1:
        return _in_processes(function, shards, n_process)
    return ((number, function(shard)) for number, shard in shards)


def _in_order(
    submit: Callable[[Any], Any], shards: Iterable[tuple[int, Any]], workers: Callable[[], int]
) -> Generator[tuple[int, Any], None, None]:
    pending: deque[tuple[int, Any]] = deque()
    for number, shard in shards:
        pending.append((number, submit(shard)))
        while pending and (pending[0][1].done() or len(pending) >= _AHEAD * workers()):
            number, future = pending.popleft()
            yield number, future.result()
    for number, future in pending:
        yield number, future.result()


def _on_one_thread(function: Callable[[Shard], Result], shard: Shard) -> Result:
    """Workers already fill the cores, so BLAS threads would only fight over them."""
    threadpool_limits(1)
    return function(shard)


def _in_processes(
    function: Callable[[Shard], Result], shards: Iterable[tuple[int, Shard]], count: int
) -> Generator[tuple[int, Result], None, None]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), start_worker)
    try:
        task = partial(_on_one_thread, function)
        yield from _in_order(lambda shard: pool.submit(task, shard), shards, lambda: count)
    except BrokenProcessPool:
        raise OSError(f"A worker process was killed, perhaps for memory. {_RESUME}") from None
    finally:
        pool.shutdown(cancel_futures=True)


def start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)


def _on_cluster(
    function: Callable[[Shard], Result], shards: Iterable[tuple[int, Shard]], address: str
) -> Generator[tuple[int, Result], None, None]:
    """Text goes out and results come back, so workers need no access to the files.

    Dask runs a lost worker's shards again on the others.
    """
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install 'dask[distributed]'") from None

    with Client(address, timeout=_CONNECT_SECONDS, set_as_default=False) as client:

        def submit(shard: Shard) -> Any:
            # Inside a partial, Dask does not search the shard for the keys of other tasks.
            return client.submit(partial(_on_one_thread, function, shard), pure=False)

        try:
            yield from _in_order(submit, shards, lambda: max(len(client.nthreads()), 1))
        except (KilledWorker, CancelledError) as error:
            raise OSError(f"The cluster could not finish a shard: {error} {_RESUME}") from None
