"""Gold arguments as heads in a tree, which is what the identifier and the labeler learn."""

import numpy as np

from ..batch.batch import Arguments, Batch
from ..batch.trees import Tree


def one_head_each(arguments: Arguments, tree: Tree) -> Arguments:
    """For a model of spans: each span goes to its token nearest the root."""
    arguments = arguments[np.arange(len(arguments))]
    spans = arguments.start >= 0
    arguments.head[spans] = tree.top_heads(arguments.start[spans], arguments.end[spans])
    return arguments


def all_heads(gold: Batch, tree: Tree) -> Arguments:
    """For a model of heads: a span without one gives its role to each token attached outside it.

    `tree` serves where the gold batch has none.
    """
    arguments = gold.arguments
    if (gold.heads >= 0).all():
        tree = gold.tree
    given = arguments.head >= 0
    owner, heads = tree.span_heads(
        np.where(given, arguments.head, arguments.start),
        np.where(given, arguments.head + 1, arguments.end),
    )
    arguments = arguments[owner]
    arguments.head = heads
    return arguments
