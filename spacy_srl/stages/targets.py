"""Puts gold arguments on heads in a tree, which is what the identifier and the labeler learn."""

import numpy as np

from ..batch.batch import Arguments, Batch
from ..batch.trees import Tree


def one_head_each(arguments: Arguments, tree: Tree) -> Arguments:
    """Return the arguments with each span's token nearest the root as its head.

    A model of spans learns from these.
    """
    arguments = arguments[np.arange(len(arguments))]
    spans = arguments.start >= 0
    arguments.head[spans] = tree.top_heads(arguments.start[spans], arguments.end[spans])
    return arguments


def all_heads(gold: Batch, tree: Tree) -> Arguments:
    """Return the gold arguments with one for each head, which a model of heads learns from.

    A span without a head gives its role to each of its tokens that is attached outside it, in the
    gold tree or, if there is none, in `tree`.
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
