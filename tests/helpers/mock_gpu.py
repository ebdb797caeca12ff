"""A stand-in for CuPy that computes with NumPy, for machines without a GPU.

As in CuPy, arithmetic refuses to mix device and host arrays, and a device array never turns into
a host one unasked. It counts operations and transfers, and times the arithmetic, so that the rest
is the host's work. It says nothing of CUDA kernels, of CuPy's coverage of NumPy or of GPU speed.
"""

from collections import Counter
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from unittest.mock import patch

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from thinc.api import Ops, get_current_ops, set_current_ops

from spacy_srl.kernels.functions import to_host
from spacy_srl.kernels.scan import Scan

# operations, uploads, downloads, seconds
usage = Counter()


def _unwrap(value, uploads):
    if isinstance(value, DeviceArray):
        return value.data
    if isinstance(value, np.ndarray):
        if not uploads:
            raise TypeError("A host array is mixed with a device array.")
        usage["uploads"] += 1
    elif isinstance(value, tuple | list):
        return type(value)([_unwrap(item, uploads) for item in value])
    return value


def _run(function, uploads, *args, **kwargs):
    start = perf_counter()
    kwargs = {name: _unwrap(value, uploads) for name, value in kwargs.items()}
    result = function(*_unwrap(args, uploads), **kwargs)
    usage.update(operations=1, seconds=perf_counter() - start)
    return _wrap(result)


def _wrap(result):
    if isinstance(result, tuple):
        return tuple(map(_wrap, result))
    return DeviceArray(result) if isinstance(result, np.ndarray | np.generic) else result


class DeviceArray(NDArrayOperatorsMixin):
    def __init__(self, data):
        self.data = np.asarray(data)

    def __del__(self):
        start = perf_counter()
        del self.data
        usage["seconds"] += perf_counter() - start

    def get(self):
        usage["downloads"] += 1
        return self.data.copy()

    def __array__(self, *args, **kwargs):
        raise TypeError("A device array is used as a host array.")

    def __array_ufunc__(self, ufunc, method, *args, **kwargs):
        return _run(getattr(ufunc, method), False, *args, **kwargs)

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("tolist", "item", "tobytes"):
            return getattr(self.get(), name)
        found = getattr(self.data, name)
        if name == "T":
            return DeviceArray(found)
        return partial(_run, found, name == "take") if callable(found) else found

    def __getitem__(self, key):
        return _run(self.data.__getitem__, True, key)

    def __setitem__(self, key, value):
        _run(self.data.__setitem__, False, _Key(_unwrap(key, True)), value)

    def __len__(self):
        return len(self.data)

    def __bool__(self):
        return bool(self.get())

    def __float__(self):
        return float(self.get())

    def __int__(self):
        return int(self.get())


class _Key(DeviceArray):
    """An index that is already on the device."""

    def __init__(self, data):
        self.data = data


class _Module:
    """NumPy's functions on device arrays."""

    ndarray, save = DeviceArray, staticmethod(np.save)

    def __init__(self, module):
        self._module = module

    def __call__(self, *args, **kwargs):
        return _run(self._module, False, *args, **kwargs)

    def __getattr__(self, name):
        found = getattr(self._module, name)
        return _Module(found) if name in ("random", "linalg") or callable(found) else found

    def asarray(self, values, **kwargs):
        return _run(np.array, True, values, **kwargs)


class MockOps(Ops):
    name, xp = "mock", _Module(np)

    def asarray(self, data, *, dtype=None):
        return self.xp.asarray(data, dtype=dtype)

    def to_numpy(self, data, *, byte_order=None):
        return super().to_numpy(to_host(data), byte_order=byte_order)


class _KernelScan:
    """The CPU's recurrence, counted as the one launch that it is on a GPU."""

    def __init__(self, lengths):
        self.lengths = lengths

    def __call__(self, inputs, rows, W, is_train):
        def scan(inputs, rows, W):
            return Scan(self.lengths)(inputs, rows, W, is_train)

        H, backprop = _run(scan, True, inputs, rows, W)
        return H, partial(_run, backprop, False)


@contextmanager
def mock_gpu():
    """Models that are built inside run on the mock. Gives `usage`."""
    before = get_current_ops()
    set_current_ops(MockOps("gpu"))
    try:
        with (
            patch.multiple("thinc.util", has_cupy=True, cupy=MockOps.xp),
            patch("thinc.backends.CupyOps", partial(MockOps, "gpu")),
            patch("spacy_srl.layers.bilstm.fastest_scan", lambda lengths, W: _KernelScan(lengths)),
        ):
            yield usage
    finally:
        set_current_ops(before)
