"""Interrupting a training run, and comparing two runs."""

import json
from contextlib import contextmanager
from unittest.mock import patch

import numpy as np
import pytest
import srsly
from thinc.api import Optimizer


@contextmanager
def interrupted_after(steps):
    """Expect the block to train, and press Ctrl+C in the update after so many."""
    original, left = Optimizer.step_schedules, iter(range(steps))

    def step_schedules(optimizer):
        if next(left, None) is None:
            raise KeyboardInterrupt
        original(optimizer)

    with (
        patch.object(Optimizer, "step_schedules", step_schedules),
        pytest.raises(KeyboardInterrupt),
    ):
        yield


def read_checkpoint(output):
    """Return the header and the arrays of an output folder's only run."""
    (path,) = output.glob("run-*/checkpoint.npz")
    with np.load(path) as file:
        arrays = dict(file)
    return json.loads(str(arrays.pop("header"))), arrays


def assert_same_checkpoints(first, second):
    """Moments sum up every gradient so far, so they differ if anything did."""
    (header, arrays), (other_header, others) = read_checkpoint(first), read_checkpoint(second)
    assert header["state"] == other_header["state"] and arrays.keys() == others.keys()
    assert any(name.startswith("mom1") for name in arrays)
    for name in arrays.keys() - {"pipeline"}:
        np.testing.assert_array_equal(arrays[name], others[name], err_msg=name)
    scores = [srsly.read_json(f / "model-best/meta.json")["performance"] for f in (first, second)]
    assert scores[0] == scores[1]
