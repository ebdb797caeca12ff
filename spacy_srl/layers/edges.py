"""Scores for how far an argument's span reaches on each side of its head."""

from collections.abc import Callable

import numpy as np
from thinc.api import Model

from ..batch.pairs import Pairs
from ..kernels.arrays import N_DISTANCES, Array, distance_bucket, offsets, ragged
from ..kernels.functions import IMPOSSIBLE, gather, sum_rows, to_device_of
from ..kernels.products import row_dots
from ..kernels.vectors import Rows
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children
from .pair_mlp import pair_feature_rows, pair_features

_FLAGS = 32


def Edges(hidden: int, width: int) -> Model[Pairs, Array]:
    """Build a layer that scores how far each pair's span reaches to the left and to the right.

    It returns (2 * pairs, widest): a pair's left side, then its right. Column k reaches k tokens.
    The pair's query meets the key of each token that could be the edge, and that token's features
    in the tree. No edge passes the predicate or the end of the sentence.

    hidden: the size of the hidden layer that the query comes from.
    width: the size of queries and keys.
    """
    layers = children(
        hidden=Join(hidden, 2, features=True), query=Dense(), keys=Join(2 * width, 1, linear=True)
    )
    return Model("edges", _forward, init=_init, **layers, dims={"width": width})


def _init(model: Model, X: Pairs, Y: None = None) -> None:
    hidden, query, keys = model.layers
    size = X.batch.vectors.width
    init_join(hidden, [size, size], pair_feature_rows(X))
    features = _FLAGS + N_DISTANCES + 2 * len(X.batch.inventory.labels["DEP"])
    init_dense(query, hidden.get_dim("nO"), 2 * (model.get_dim("width") + features), scale=0.1)
    init_join(keys, [size])


def _choices(pairs: Pairs) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return, for every possible edge, its side's row, reach, token and (4, edges) features."""
    batch, tree, head, predicate = pairs.batch, pairs.batch.tree, pairs.token, pairs.predicate_token
    sentence = batch.sentence[head]
    first = np.where(predicate <= head, np.minimum(predicate + 1, head), batch.starts[sentence])
    last = batch.starts[sentence] + batch.lengths[sentence] - 1
    last = np.where(predicate >= head, np.maximum(predicate - 1, head), last)
    counts = np.array([head - first, last - head]).T.ravel() + 1
    row, reach = ragged(0, counts)
    token = head[row >> 1] + reach * (2 * (row & 1) - 1)
    subtree = np.array([head - tree.left[head], tree.right[head] - head]).T.ravel()[row]
    flags = (reach == subtree) + 2 * (reach < subtree) + 4 * (reach == counts[row] - 1)

    # An edge may close one child's subtree, and may stop just short of the next child's.
    owner, child = tree.children(head)
    is_right = child > head[owner]
    child_row, at = 2 * owner + is_right, head[owner]
    left, right = tree.left[child], tree.right[child]
    outer = np.where(is_right, right - at, at - left)
    inner = np.where(is_right, left - at, at - right) - 1
    holds_predicate = (left <= predicate[owner]) & (predicate[owner] <= right)
    start, limit, relation = offsets(counts)[child_row], counts[child_row], batch.relations[child]
    closed, next_out = np.zeros((2, len(row)), dtype=np.int64)
    valid = outer < limit
    closed[(start + outer)[valid]] = relation[valid]
    valid = (inner >= 0) & (inner < limit)
    next_out[(start + inner)[valid]] = relation[valid]
    flags[(start + inner)[valid & holds_predicate]] += 8
    flags += 16 * (np.where(row & 1, tree.right[token], tree.left[token]) == token)

    closed += _FLAGS + N_DISTANCES
    next_out += _FLAGS + N_DISTANCES + len(batch.inventory.labels["DEP"])
    return row, reach, token, np.array([flags, _FLAGS + distance_bucket(reach), closed, next_out])


def _forward(model: Model, pairs: Pairs, is_train: bool) -> tuple[Array, Callable]:
    width, batch = model.get_dim("width"), pairs.batch
    sources = (
        Rows(batch.vectors, pairs.token),
        Rows(batch.vectors, batch.predicates.token, pairs.predicate),
    )
    hidden, backprop_hidden = model.layers[0]((sources, pair_features(pairs)), is_train)
    queries, backprop_queries = model.layers[1](hidden, is_train)
    keys, backprop_keys = model.layers[2](([Rows(batch.vectors)], None), is_train)
    queries, keys = queries.reshape(2 * len(pairs), -1), keys.reshape(-1, width)

    row, reach, token, features = _choices(pairs)
    widest = int(reach.max()) + 1
    row, reach, token, features = (
        to_device_of(keys, index) for index in (row, reach, token, features)
    )
    key, slots = 2 * token + (row & 1), row * widest + reach
    cells = features + (row * queries.shape[1] + width)
    Q, K = gather(model.ops.xp.ascontiguousarray(queries[:, :width]), row), gather(keys, key)
    scores = model.ops.xp.full(len(queries) * widest, IMPOSSIBLE, dtype=keys.dtype)
    scores[slots] = row_dots(Q, K) + queries.take(cells).sum(axis=0)

    def backprop(dY: Array) -> None:
        d_edges = dY.take(slots)
        repeated = model.ops.xp.concatenate([d_edges] * len(cells))
        d_queries = sum_rows(repeated, cells.reshape(-1), queries.size).reshape(queries.shape)
        d_queries[:, :width] = sum_rows(K * d_edges[:, None], row, len(queries))
        backprop_hidden(backprop_queries(d_queries.reshape(len(pairs), -1)))
        backprop_keys(sum_rows(Q * d_edges[:, None], key, len(keys)).reshape(len(batch), -1))

    return scores.reshape(-1, widest), backprop
