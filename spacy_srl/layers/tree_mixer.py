"""Lets each token's vector see its place in the tree."""

from collections.abc import Callable

from thinc.api import Model

from ..batch.batch import EncodedBatch
from ..kernels.arrays import Array
from ..kernels.functions import gather, sum_rows
from ..kernels.vectors import Rows
from .dense import Dense, init_dense
from .join import Join, init_join
from .naming import children


def TreeMixer(width: int) -> Model[EncodedBatch, Array]:
    """Build a layer that adds to each token's vector what its head and its children pass to it.

        x + W [message from the head; sum of the messages from the children]

    Each message is a hidden layer of size `width`, over the sender's vector and the arc's relation
    and side. The output has the shape of the encoder's.
    """
    down, up = Join(width, 1, features=True), Join(width, 1, features=True)
    return Model("tree_mixer", _forward, init=_init, **children(down=down, up=up, output=Dense()))


def _init(model: Model, X: EncodedBatch, Y: None = None) -> None:
    down, up, output = model.layers
    for message in (down, up):
        init_join(message, [X.vectors.width], 2 * len(X.inventory.labels["DEP"]))
    init_dense(output, 2 * up.get_dim("nO"), X.vectors.width, scale=0.3)


def _forward(model: Model, batch: EncodedBatch, is_train: bool) -> tuple[Array, Callable]:
    down, up, output = model.layers
    vectors, tree, size, width = batch.vectors, batch.tree, len(batch), up.get_dim("nO")
    arcs = (2 * batch.relations + (tree.heads > tree.tokens))[None]
    # A root sends to a spare row.
    receivers = tree.heads + (size - tree.heads) * tree.is_root
    from_head, backprop_down = down(([Rows(vectors, repeat=tree.heads)], arcs), is_train)
    to_head, backprop_up = up(([Rows(vectors)], arcs), is_train)
    from_children = sum_rows(to_head, receivers, size + 1)[:size]
    messages = model.ops.xp.concatenate([from_head, from_children], axis=1)
    Y, backprop_output = output(messages, is_train)
    Y += vectors.data

    def backprop(dY: Array) -> None:
        vectors.add_gradient(dY)
        d_messages = backprop_output(dY)
        backprop_down(d_messages[:, :width])
        d_children = gather(d_messages[:, width:], tree.heads)
        backprop_up(d_children * model.ops.asarray(~tree.is_root[:, None]))

    return Y, backprop
