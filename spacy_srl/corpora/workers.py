"""Running a function over numbered shards: here, in several processes, or on a Dask cluster.

Each way yields (number, result) in order, and reads only a few shards ahead.
"""

import multiprocessing
import os
import signal
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import CancelledError, Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from threading import Thread
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits
from tqdm import tqdm

Shard = TypeVar("Shard")
Result = TypeVar("Result")

_AHEAD = 3  # shards in flight for each worker
_CONNECT_SECONDS = 10
_POLL_SECONDS = 1
_RESUME = "With --output-dir, the same command goes on from here."


def map_shards(
    function: Callable[[Shard], Result],
    shards: Iterable[tuple[int, Shard]],
    *,
    n_process: int = 1,
    scheduler: str | None = None,
) -> Generator[tuple[int, Result], None, None]:
    """Yield each shard's number and the function's result for it.

    `function` must be picklable. Close the generator to stop the workers early.
    """
    if scheduler is not None:
        return _on_cluster(function, shards, scheduler)
    if n_process > 1:
        return _in_processes(function, shards, n_process)
    return ((number, function(shard)) for number, shard in shards)


def _in_order(
    shards: Iterable[tuple[int, Any]],
    *,
    submit: Callable[[Any], Any],
    result: Callable[[Any], Any],
    workers: Callable[[], int],
) -> Generator[tuple[int, Any], None, None]:
    """Submit each shard for a future, a few ahead of the one whose `result` is awaited."""
    pending: deque[tuple[int, Any]] = deque()
    for number, shard in shards:
        pending.append((number, submit(shard)))
        while pending and (pending[0][1].done() or len(pending) >= _AHEAD * workers()):
            number, future = pending.popleft()
            yield number, result(future)
    for number, future in pending:
        yield number, result(future)


def _on_one_thread(function: Callable[[Shard], Result], shard: Shard) -> Result:
    """Call the function without BLAS threads, since the workers already fill the cores."""
    threadpool_limits(1)
    return function(shard)


def _in_processes(
    function: Callable[[Shard], Result], shards: Iterable[tuple[int, Shard]], count: int
) -> Generator[tuple[int, Result], None, None]:
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), start_worker)
    try:
        submit = partial(pool.submit, partial(_on_one_thread, function))
        yield from _in_order(shards, submit=submit, result=Future.result, workers=lambda: count)
    except BrokenProcessPool:
        raise OSError(f"A worker process was killed, perhaps for memory. {_RESUME}") from None
    finally:
        pool.shutdown(cancel_futures=True)


def start_worker() -> None:
    """Make this child process leave Ctrl-C to its parent, and end when the parent does."""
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
    """Run the shards on a Dask cluster, which gives a lost worker's shards to the others.

    Text goes out and results come back, so workers need no access to the files.
    """
    try:
        from distributed import Client, KilledWorker
        from distributed import TimeoutError as WaitTimeout
    except ImportError:
        raise ValueError("--scheduler needs Dask: pip install 'dask[distributed]'") from None

    with Client(address, timeout=_CONNECT_SECONDS, set_as_default=False) as client:

        def submit(shard: Shard) -> Any:
            # Inside a partial, Dask does not search the shard for the keys of other tasks.
            return client.submit(partial(_on_one_thread, function, shard), pure=False)

        def workers() -> int:
            if not client.nthreads():
                notice = f"Waiting for workers. Start some with: dask worker {address}"
                tqdm.write(notice, file=sys.stderr)
                client.wait_for_workers(1)
            return max(len(client.nthreads()), 1)

        def result(future: Any) -> Any:
            while not future.done():
                try:
                    return future.result(timeout=_POLL_SECONDS)
                except WaitTimeout:
                    workers()  # all of them may have gone since the shard was submitted
            return future.result()

        try:
            yield from _in_order(shards, submit=submit, result=result, workers=workers)
        except (KilledWorker, CancelledError) as error:
            raise OSError(f"The cluster could not finish a shard: {error} {_RESUME}") from None
