"""The LSTM of Roth and Lapata (2016), over the tags, words and relations of a path."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model, glorot_uniform_init

from ...batch.pairs import Pairs
from ...kernels.arrays import Array
from ...kernels.functions import add_rows, gather, sigmoid, sum_rows, zeros
from ...kernels.products import multiply, project
from ...layers.naming import children
from .indicators import Indicators
from .path_features import path_items, path_steps


def PathCell(
    width: int, *, forget_gate: bool, memory_to_gates: bool, dropout: float = 0.0
) -> Model[Pairs, Array]:
    """Build the LSTM of Roth and Lapata (2016), which embeds each path as (paths, width).

    The embedding is the output e after reading tag, word, relation, tag, word, and so on:

        i = σ([W_mi m'] + W_xi x + b_i)      m' is the memory before
        f = σ([W_mf m'] + W_xf x + b_f)      or 1, without a forget gate
        m = i ⊙ (W_xm x) + f ⊙ m' + b_m
        o = σ([W_mo m] + W_xo x + b_o)
        e = o ⊙ σ(m)

    The terms in brackets are the memory-to-gate connections. Paths share their prefixes, and all
    paths of one length take a step at once.

    dropout: how often training reads an item as unknown.
    """
    # The columns are those of W_xm, W_xo, W_xi and W_xf.
    inputs = Indicators((3 + forget_gate) * width, path_items, dropout=dropout, scale=0.3)
    params = dict.fromkeys(["b", *["W_gates", "W_out"] * memory_to_gates])
    return Model(
        "path_cell",
        _forward,
        init=_init,
        dims={"nO": width},
        params=params,
        **children(inputs=inputs),
    )


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    width, size = model.get_dim("nO"), model.layers[0].initialize().get_dim("nO")
    model.set_param("b", model.ops.alloc1f(size))
    if "W_out" in model.param_names:
        model.set_param("W_gates", glorot_uniform_init(model.ops, (width, size - 2 * width)))
        model.set_param("W_out", glorot_uniform_init(model.ops, (width, width)))


def _step(model: Model, X: Array, before: Array) -> tuple[Array, Callable]:
    """Return the next memory. The backward pass gives the gradients of `X` and of `before`."""
    width, b = model.get_dim("nO"), model.get_param("b")
    reads_memory = "W_gates" in model.param_names
    Z = X[:, 2 * width :] + b[2 * width :]
    gates = sigmoid(Z + project(before, model.get_param("W_gates")) if reads_memory else Z)
    forgets = gates.shape[1] > width
    i, f = gates[:, :width], gates[:, width:] if forgets else 1
    content = X[:, :width]

    def backprop(dm: Array) -> tuple[Array, Array]:
        dX = zeros(X, *X.shape)
        dX[:, :width], dZ, d_before = dm * i, dX[:, 2 * width :], dm * f
        dZ[:, :width] = dm * content
        if forgets:
            dZ[:, width:] = dm * before
        dZ *= gates * (1 - gates)
        db = dX.sum(axis=0)
        db[:width] = dm.sum(axis=0)
        model.inc_grad("b", db)
        if reads_memory:
            model.inc_grad("W_gates", multiply(before.T, dZ))
            d_before += multiply(dZ, model.get_param("W_gates").T)
        return dX, d_before

    return i * content + f * before + b[:width], backprop


def _output(model: Model, X: Array, memory: Array) -> tuple[Array, Callable]:
    """Return e, from the last item's `W_xo x`. The backward pass gives both inputs' gradients."""
    width, b = model.get_dim("nO"), model.get_param("b")
    reads_memory = "W_out" in model.param_names
    Z = X + b[width : 2 * width]
    o = sigmoid(Z + project(memory, model.get_param("W_out")) if reads_memory else Z)
    squashed = sigmoid(memory)
    e = o * squashed

    def backprop(de: Array) -> tuple[Array, Array]:
        dZ, dm, db = de * e * (1 - o), de * e * (1 - squashed), zeros(b, len(b))
        db[width : 2 * width] = dZ.sum(axis=0)
        model.inc_grad("b", db)
        if reads_memory:
            model.inc_grad("W_out", multiply(memory.T, dZ))
            dm += multiply(dZ, model.get_param("W_out").T)
        return dZ, dm

    return e, backprop


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    paths, steps, width = pairs.paths, path_steps(pairs), model.get_dim("nO")
    items, backprop_items = model.layers[0](pairs, is_train)
    # The last row stays zero: the memory before the first step.
    M = zeros(items, len(paths) + 1, width)
    parent, tape = paths.parent % len(M), []
    for level in paths.levels():
        memory, callbacks = gather(M, parent[level]), []
        for read in steps[0 if level.start else 1 :, level]:  # no relation leads to the predicate
            memory, callback = _step(model, gather(items, read), memory)
            callbacks.append((read, callback))
        M[level] = memory
        tape.append((level, callbacks))
    Y, backprop_output = _output(model, gather(items, steps[-1])[:, width : 2 * width], M[:-1])

    def backprop(dY: Array) -> None:
        d_items, dM = zeros(items, *items.shape), zeros(M, *M.shape)
        d_last, dM[:-1] = backprop_output(dY)
        d_items[:, width : 2 * width] = sum_rows(d_last, steps[-1], len(items))
        for level, callbacks in reversed(tape):
            dm = dM[level]
            for read, callback in reversed(callbacks):
                dX, dm = callback(dm)
                add_rows(d_items, read, dX)
            add_rows(dM, parent[level], dm)
        backprop_items(d_items)

    return Y, backprop
