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
from ..stages.stages import rate_scales

# The rows of the shared array. After the last come the other members' gradients.
_WEIGHTS, _FIRST_MOMENTS, _SECOND_MOMENTS, _AVERAGES, _GRADIENTS = range(5)


@dataclass(frozen=True)
class TeamHandle:
    """All that a process needs to join a team, in which it is number `rank` of `size`."""

    rank: int
    size: int
    barrier: Any
    memory: Any  # a RawArray, or a CUDA handle


def _parameters(model: Model) -> list[tuple[Model, str]]:
    return [(node, name) for node in model.walk() for name in node.param_names]


def _shape(model: Model, size: int) -> tuple[int, int]:
    return _GRADIENTS + size, sum(node.get_param(name).size for node, name in _parameters(model))


class Member:
    """One process's model and optimizer, moved into the team's array, which the first fills."""

    def __init__(self, team: TeamHandle, model: Model, optimizer: Optimizer, shared: Array) -> None:
        self.team, self.optimizer, self.shared, self.ops = team, optimizer, shared, model.ops
        self.scales = rate_scales(model)
        # For each parameter: its key, its weights, and each member's gradient.
        self.parameters: list[tuple[tuple[int, str], Array, Array]] = []
        self.trained: set[tuple[int, str]] = set()
        start = 0
        # Sorted by size and dealt in turn, so that the shares take about as long.
        for node, name in sorted(_parameters(model), key=lambda p: -p[0].get_param(p[1]).size):
            weights, key = node.get_param(name), (node.id, name)
            rows = shared[:, start : start + weights.size]
            start += weights.size
            tables = [
                (optimizer.mom1, rows[_FIRST_MOMENTS]),
                (optimizer.mom2, rows[_SECOND_MOMENTS]),
            ]
            if optimizer.averages is not None:
                tables.append((optimizer.averages, rows[_AVERAGES].reshape(weights.shape)))
            if team.rank == 0:
                rows[_WEIGHTS] = rows[_AVERAGES] = weights.ravel()
            for table, row in tables:
                if team.rank == 0 and key in table:
                    row[...] = table[key]
                table[key] = row
            node.set_param(name, rows[_WEIGHTS].reshape(weights.shape))
            node.set_grad(name, rows[_GRADIENTS + team.rank].reshape(weights.shape))
            self.parameters.append((key, node.get_param(name), rows[_GRADIENTS:]))
        self._wait_for_all()

    def _wait_for_all(self) -> None:
        if self.ops.device_type == "gpu":
            self.ops.xp.cuda.Device().synchronize()
        self.team.barrier.wait()

    def update(self) -> None:
        """Update this member's share of the weights from all gradients, as `finish_update` would.

        A parameter that has never had a gradient, such as a frozen one, does not decay.
        """
        self._wait_for_all()
        for i, (key, weights, gradients) in enumerate(self.parameters):
            if key not in self.trained and not gradients.any():
                continue
            self.trained.add(key)
            if i % self.team.size == self.team.rank:
                total = gradients.sum(axis=0).reshape(weights.shape)
                self.optimizer(key, weights, total, lr_scale=self.scales.get(key[0], 1.0))
            else:
                self.optimizer.nr_update[key] += 1  # for the first member's checkpoints
        self._wait_for_all()
        self.shared[_GRADIENTS + self.team.rank] = 0


def join_team(team: TeamHandle, model: Model, optimizer: Optimizer) -> Member:
    """Join a team from a worker, with the same model as the first member's."""
    start_worker()
    threadpool_limits(1)
    xp, shape = model.ops.xp, _shape(model, team.size)
    if model.ops.device_type == "gpu":
        address = xp.cuda.runtime.ipcOpenMemHandle(team.memory)
        memory = xp.cuda.UnownedMemory(address, 4 * shape[0] * shape[1], None)
        shared = xp.ndarray(shape, "float32", xp.cuda.MemoryPointer(memory, 0))
    else:
        shared = np.frombuffer(team.memory, "float32").reshape(shape)
    return Member(team, model, optimizer, shared)


@contextmanager
def start_team(
    size: int, work: Callable[[TeamHandle], None], model: Model, optimizer: Optimizer
) -> Iterator[Member]:
    """Start `size - 1` processes that run `work`, which must `join_team`, and be the first."""
    if any(node.shims for node in model.walk()):
        raise ValueError("A model with torch layers trains in one process.")
    context = multiprocessing.get_context("spawn")
    xp, shape = model.ops.xp, _shape(model, size)
    memory: Any
    if model.ops.device_type == "gpu":
        # Not from CuPy's pool, since a handle names a whole allocation.
        block = xp.cuda.Memory(4 * shape[0] * shape[1])
        memory = xp.cuda.runtime.ipcGetMemHandle(block.ptr)
        shared = xp.ndarray(shape, "float32", xp.cuda.MemoryPointer(block, 0))
        shared.fill(0)
    else:
        memory = context.RawArray("f", shape[0] * shape[1])
        shared = np.frombuffer(memory, "float32").reshape(shape)
    team = TeamHandle(0, size, context.Barrier(size), memory)
    workers = [context.Process(target=work, args=[replace(team, rank=i)]) for i in range(1, size)]

    def watch() -> None:
        ended = wait([worker.sentinel for worker in workers])
        for worker in workers:
            if worker.sentinel in ended:
                worker.join()
                if worker.exitcode:
                    team.barrier.abort()

    for worker in workers:
        worker.start()
    Thread(target=watch, daemon=True).start()
    try:
        with threadpool_limits(1):
            yield Member(team, model, optimizer, shared)
    except BrokenBarrierError:
        raise OSError("A training process has died. Run the command again to resume.") from None
    finally:
        for worker in workers:
            worker.terminate()
