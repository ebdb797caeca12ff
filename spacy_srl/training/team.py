"""Several processes that train one model on one device.

One process cannot keep a GPU busy, nor several cores. So each computes the gradient of its own
batch, and then updates its share of the parameters from the sum. Weights, moments and gradients
are rows of one array in shared memory.
"""

import multiprocessing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from multiprocessing.connection import wait
from threading import BrokenBarrierError, Thread
from typing import Any

import numpy as np
from thinc.api import Model, Optimizer
from threadpoolctl import threadpool_limits

from ..corpora.workers import start_worker
from ..kernels.arrays import Array

_WEIGHTS, _MOMENTS, _GRADIENTS = 0, (1, 2), 3


@dataclass(frozen=True)
class Seat:
    """A process's place in a team: all that it needs to join."""

    rank: int
    size: int
    barrier: Any
    memory: Any  # a RawArray, or a CUDA handle


def _parameters(model: Model) -> list[tuple[Model, str]]:
    return [(node, name) for node in model.walk() for name in node.param_names]


def _shape(model: Model, size: int) -> tuple[int, int]:
    return _GRADIENTS + size, sum(node.get_param(name).size for node, name in _parameters(model))


class Member:
    """Moves a model and its optimizer into the team's array, which the first member fills."""

    def __init__(self, seat: Seat, model: Model, optimizer: Optimizer, shared: Array) -> None:
        self.seat, self.optimizer, self.shared, self.ops = seat, optimizer, shared, model.ops
        self.share: list[tuple[tuple[int, str], Array]] = []
        start = 0
        # Dealt by size, so that the shares take about as long.
        ordered = sorted(_parameters(model), key=lambda p: -p[0].get_param(p[1]).size)
        for i, (node, name) in enumerate(ordered):
            weights, key = node.get_param(name), (node.id, name)
            rows = shared[:, start : start + weights.size]
            start += weights.size
            for row, moments in zip(_MOMENTS, (optimizer.mom1, optimizer.mom2)):
                if seat.rank == 0 and key in moments:
                    rows[row] = moments[key]
                moments[key] = rows[row]
            if seat.rank == 0:
                rows[_WEIGHTS] = weights.ravel()
            node.set_param(name, rows[_WEIGHTS].reshape(weights.shape))
            node.set_grad(name, rows[_GRADIENTS + seat.rank].reshape(weights.shape))
            if i % seat.size == seat.rank:
                self.share.append((key, (node.get_param(name), rows[_GRADIENTS:])))
        self._meet()

    def _meet(self) -> None:
        if self.ops.device_type == "gpu":
            self.ops.xp.cuda.Device().synchronize()
        self.seat.barrier.wait()

    def update(self) -> None:
        """Takes the place of `finish_update`."""
        self._meet()
        for key, (weights, gradients) in self.share:
            self.optimizer(key, weights, gradients.sum(axis=0).reshape(weights.shape))
        self._meet()
        self.shared[_GRADIENTS + self.seat.rank] = 0


def join(seat: Seat, model: Model, optimizer: Optimizer) -> Member:
    """Join from a worker, with the same model as the leader's."""
    start_worker()
    threadpool_limits(1)
    xp, shape = model.ops.xp, _shape(model, seat.size)
    if model.ops.device_type == "gpu":
        address = xp.cuda.runtime.ipcOpenMemHandle(seat.memory)
        memory = xp.cuda.UnownedMemory(address, 4 * shape[0] * shape[1], None)
        shared = xp.ndarray(shape, "float32", xp.cuda.MemoryPointer(memory, 0))
    else:
        shared = np.frombuffer(seat.memory, "float32").reshape(shape)
    return Member(seat, model, optimizer, shared)


@contextmanager
def lead(
    size: int, work: Callable[[Seat], None], model: Model, optimizer: Optimizer
) -> Iterator[Member]:
    """Start `size - 1` processes that run `work`, which must `join`; be the first member."""
    if any(node.shims for node in model.walk()):
        raise ValueError("A model with torch layers trains in one process.")
    context = multiprocessing.get_context("spawn")
    xp, shape = model.ops.xp, _shape(model, size)
    memory: Any
    if model.ops.device_type == "gpu":
        block = xp.cuda.Memory(
            4 * shape[0] * shape[1]
        )  # not from the pool: a handle names it whole
        memory = xp.cuda.runtime.ipcGetMemHandle(block.ptr)
        shared = xp.ndarray(shape, "float32", xp.cuda.MemoryPointer(block, 0))
        shared.fill(0)
    else:
        memory = context.RawArray("f", shape[0] * shape[1])
        shared = np.frombuffer(memory, "float32").reshape(shape)
    seat = Seat(0, size, context.Barrier(size), memory)
    workers = [context.Process(target=work, args=[replace(seat, rank=i)]) for i in range(1, size)]

    def watch() -> None:
        ended = wait([worker.sentinel for worker in workers])
        for worker in workers:
            if worker.sentinel in ended:
                worker.join()
                if worker.exitcode:
                    seat.barrier.abort()

    for worker in workers:
        worker.start()
    Thread(target=watch, daemon=True).start()
    try:
        with threadpool_limits(1):
            yield Member(seat, model, optimizer, shared)
    except BrokenBarrierError:
        raise OSError("A training process has died. Run the command again to resume.") from None
    finally:
        for worker in workers:
            worker.terminate()
