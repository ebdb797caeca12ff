"""Indicators that tell whether a word is a predicate, and in which sense."""

import numpy as np

from ...batch.batch import Batch
from ...batch.senses import Senses
from ...features.keys import Bags, key, keys_by_name, token_values
from ...kernels.arrays import ragged


def _context(batch: Batch, tokens: np.ndarray) -> Bags:
    """Return the features of each token, of its head and of its children."""
    values, tree = token_values(batch), batch.tree
    owner, child = tree.children(tokens)
    own = {name: column[tokens] for name, column in values.items()}
    frame = np.zeros(len(tokens), dtype=np.uint64)
    np.add.at(frame, owner, key("frame", values["relation"][child]))
    single = [
        key("1", np.zeros(len(tokens), dtype=bool)),
        key("tag and relation", own["tag"], own["relation"]),
        key("lemma and tag", own["lemma"], own["tag"]),
        key("children's relations", frame),
        *keys_by_name("own", own),
        *(key(f"head {name}", values[name][tree.heads[tokens]]) for name in ("lemma", "tag")),
    ]
    children = [key(f"child {name}", values[name][child]) for name in ("lemma", "tag", "relation")]
    children.append(key("child and relation", values["lemma"][child], values["relation"][child]))
    return Bags.of(single, *((owner, keys) for keys in children))


def detection_features(batch: Batch) -> Bags:
    """Return the features that tell whether each token is a predicate."""
    return _context(batch, np.arange(len(batch)))


def sense_features(senses: Senses) -> Bags:
    """Return each choice's features: the roleset's own, and the predicate's joined with it."""
    context = _context(senses.batch, senses.batch.predicates.token)
    order, counts = context.item.argsort(kind="stable"), np.bincount(context.item)
    # A predicate with one sense has nothing to learn.
    counts *= np.bincount(senses.predicate) > 1
    first = context.item[order].searchsorted(senses.predicate)
    choice, feature = ragged(first, counts[senses.predicate])
    own = senses.features[:, senses.entry]
    joined = key("sense", own[0, choice], context.keys[order[feature]])
    return Bags.of([key("roleset", feature) for feature in own], (choice, joined))
