"""Runs `Scan` as one CUDA kernel a pass, since a launch for each operation leaves the GPU idle.

A block takes one direction of GROUP sentences through all their steps, with a thread a unit.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import cupy
import numpy as np

from .arrays import Array, offsets

GROUP = 4
MAX_WIDTH = 512

_SOURCE = r"""
#define EACH(s) _Pragma("unroll") for (int s = 0; s < 4; s++)
#define SETUP \
    const int j = threadIdx.x, direction = blockIdx.y; \
    long long first[4]; int length[4]; \
    EACH(s) { first[s] = starts[blockIdx.x * 4 + s]; length[s] = lengths[blockIdx.x * 4 + s]; } \
    W += direction * 3 * WIDTH * WIDTH + j;
#define TOKEN(s) (first[s] + (direction ? length[s] - 1 - t : t))
#define ADD(sums, weight, v) { const float u = weight; \
    sums[0] += u * v.x; sums[1] += u * v.y; sums[2] += u * v.z; sums[3] += u * v.w; }

extern "C" __global__ void __launch_bounds__(WIDTH) scan(
        const float* __restrict__ inputs, const long long* __restrict__ rows,
        const float* __restrict__ W, const long long* starts, const long long* lengths,
        float* H, float* gates, float* C, int keep) {
    __shared__ float4 before[WIDTH];
    SETUP
    float c[4] = {0, 0, 0, 0}, h[4] = {0, 0, 0, 0};
    for (int t = 0; t < length[0]; t++) {
        float f[4] = {0, 0, 0, 0}, o[4] = {0, 0, 0, 0}, g[4] = {0, 0, 0, 0};
        EACH(s) if (t < length[s]) {
            const float* z = inputs + (rows[TOKEN(s)] * 2 + direction) * 3 * WIDTH + j;
            f[s] = z[0]; o[s] = z[WIDTH]; g[s] = z[2 * WIDTH];
        }
        before[j] = make_float4(h[0], h[1], h[2], h[3]);
        __syncthreads();
        #pragma unroll 16
        for (int k = 0; k < WIDTH; k++) {
            const float4 v = before[k];
            const float* w = W + k * 3 * WIDTH;
            ADD(f, w[0], v) ADD(o, w[WIDTH], v) ADD(g, w[2 * WIDTH], v)
        }
        __syncthreads();
        EACH(s) if (t < length[s]) {
            const long long at = TOKEN(s) * 2 + direction;
            f[s] = 0.5f + 0.5f * tanhf(f[s]);
            o[s] = 0.5f + 0.5f * tanhf(o[s]);
            c[s] = g[s] + f[s] * (c[s] - g[s]);
            H[at * WIDTH + j] = h[s] = o[s] * tanhf(c[s]);
            if (keep) {
                float* z = gates + at * 3 * WIDTH + j;
                z[0] = f[s]; z[WIDTH] = o[s]; z[2 * WIDTH] = g[s];
                C[at * WIDTH + j] = c[s];
            }
        }
    }
}

extern "C" __global__ void __launch_bounds__(WIDTH) scan_back(
        const float* __restrict__ dH, const float* __restrict__ gates, const float* __restrict__ C,
        const float* __restrict__ W, const long long* starts, const long long* lengths,
        float* dZ) {
    __shared__ float4 after[3 * WIDTH];
    SETUP
    float dh[4] = {0, 0, 0, 0}, dc[4] = {0, 0, 0, 0};
    for (int t = length[0] - 1; t >= 0; t--) {
        float df[4] = {0, 0, 0, 0}, dout[4] = {0, 0, 0, 0}, dg[4] = {0, 0, 0, 0};
        EACH(s) if (t < length[s]) {
            const long long at = TOKEN(s) * 2 + direction;
            const float* z = gates + at * 3 * WIDTH + j;
            const float f = z[0], o = z[WIDTH], g = z[2 * WIDTH], c = C[at * WIDTH + j];
            const float squashed = tanhf(c), d = (dh[s] + dH[at * WIDTH + j]) * o;
            dc[s] += d * (1 - squashed * squashed);
            float* dz = dZ + at * 3 * WIDTH + j;
            dz[2 * WIDTH] = dg[s] = dc[s] * (1 - f);
            dz[WIDTH] = dout[s] = 2 * d * squashed * (1 - o);
            dz[0] = df[s] = 2 * dg[s] * (c - g);
            dc[s] *= f;
        }
        after[j] = make_float4(df[0], df[1], df[2], df[3]);
        after[WIDTH + j] = make_float4(dout[0], dout[1], dout[2], dout[3]);
        after[2 * WIDTH + j] = make_float4(dg[0], dg[1], dg[2], dg[3]);
        __syncthreads();
        EACH(s) dh[s] = 0;
        #pragma unroll 32
        for (int k = 0; k < 3 * WIDTH; k++) { const float4 v = after[k]; ADD(dh, W[k * WIDTH], v) }
        __syncthreads();
    }
}
"""


@cache
def _kernel(name: str, width: int) -> Any:
    return cupy.RawKernel(f"#define WIDTH {width}\n{_SOURCE}", name)


class KernelScan:
    """A `Scan` for the GPU, in float32 and for a width of at most MAX_WIDTH."""

    def __init__(self, lengths: np.ndarray) -> None:
        order = (-lengths).argsort(kind="stable")
        table = np.zeros((2, -(-len(order) // GROUP) * GROUP), dtype=np.int64)
        table[:, : len(order)] = offsets(lengths)[order], lengths[order]
        self.sentences = tuple(cupy.asarray(table))
        self.grid = table.shape[1] // GROUP, 2
        self.size = int(lengths.sum())

    def __call__(
        self, inputs: Array, rows: np.ndarray | None, W: Array, is_train: bool
    ) -> tuple[Array, Callable[[Array], Array]]:
        width, kept = W.shape[1], self.size if is_train else 1
        source = cupy.asarray(np.arange(self.size) if rows is None else rows, dtype="int64")
        H = cupy.empty((self.size, 2 * width), dtype="float32")
        gates, C = (cupy.empty((kept, n * width), dtype="float32") for n in (6, 2))
        arguments = inputs, source, W, *self.sentences, H, gates, C, np.int32(is_train)
        _kernel("scan", width)(self.grid, (width,), arguments)

        def backprop(dY: Array) -> Array:
            dZ = cupy.empty_like(gates)
            dY, back = map(cupy.ascontiguousarray, (dY, W.transpose(0, 2, 1)))
            arguments = dY, gates, C, back, *self.sentences, dZ
            _kernel("scan_back", width)(self.grid, (width,), arguments)
            return dZ

        return H, backprop
