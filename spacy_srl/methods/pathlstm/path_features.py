"""The features of Roth and Lapata (2016): the steps of a path, and the binary features."""

import numpy as np
from spacy.strings import get_string_id

from ...batch.batch import Batch
from ...batch.pairs import Pairs
from ...features.keys import Bags, key, keys_by_name, token_values

_BASE = np.uint64(0x100000001B3)
_INVERSE = np.uint64(pow(int(_BASE), -1, 2**64))


def path_items(pairs: Pairs) -> Bags:
    """Return the items that a path can read, in four blocks with a row for each token.

    The blocks are its tag, its word, its relation downward and its relation upward.
    """
    values = token_values(pairs.batch)
    names = {"tag": "tag", "word": "word", "down": "relation", "up": "relation"}
    return Bags.of([np.concatenate([key(item, values[name]) for item, name in names.items()])])


def path_steps(pairs: Pairs) -> np.ndarray:
    """Return the (3, paths) `path_items` that each path adds to its parent: relation, tag, word."""
    paths, size = pairs.paths, len(pairs.batch)
    is_up = (paths.downs == 0) & (paths.parent >= 0)
    relation = np.where(is_up, 3 * size + paths.token[paths.parent], 2 * size + paths.token)
    return np.stack([relation, paths.token, size + paths.token])


def _in_the_tree(batch: Batch, tokens: np.ndarray) -> Bags:
    """Return word, lemma, tag and relation, and all but the lemma of children and siblings."""
    values, tree = token_values(batch), batch.tree
    distinct, repeat = np.unique(tokens, return_inverse=True)
    owner, sibling = tree.children(tree.heads[distinct])
    is_other = (sibling != distinct[owner]) & ~tree.is_root[distinct[owner]]
    relatives = {"child": tree.children(distinct), "sibling": (owner[is_other], sibling[is_other])}
    several = [
        (item, key(f"{relative} {name}", values[name][token]))
        for relative, (item, token) in relatives.items()
        for name in ("word", "tag", "relation")
    ]
    own = keys_by_name("own", {name: column[distinct] for name, column in values.items()})
    return Bags.of(own, *several)._replace(repeat=repeat)


def predicate_features(pairs: Pairs) -> Bags:
    """Return the features of each pair's predicate, and of its children and siblings."""
    return _in_the_tree(pairs.batch, pairs.predicate_token)


def roleset_features(pairs: Pairs) -> Bags:
    """Return the roleset of each pair's predicate as a feature."""
    chosen, repeat = np.unique(pairs.predicate, return_inverse=True)
    rolesets = pairs.batch.predicates.roleset[chosen].tolist()
    hashes = np.array(list(map(get_string_id, rolesets)), dtype=np.uint64)
    return Bags.of([key("roleset", hashes)])._replace(repeat=repeat)


def candidate_features(pairs: Pairs) -> Bags:
    """Return the features of each pair's candidate, and of its children and siblings."""
    return _in_the_tree(pairs.batch, pairs.token)


def relation_features(pairs: Pairs) -> Bags:
    """Return each pair's whole path, its side (left, self or right) and the tags in between."""
    tags, ends = token_values(pairs.batch)["tag"], (pairs.token, pairs.predicate_token)
    # A polynomial hash, of which any range is a difference of two prefixes.
    powers, inverses = (np.full(len(tags), base).cumprod() for base in (_BASE, _INVERSE))
    prefixes, first, last = (tags * powers).cumsum(), np.minimum(*ends), np.maximum(*ends)
    between = (prefixes[np.maximum(last - 1, first)] - prefixes[first]) * inverses[first]
    side = np.sign(pairs.token - pairs.predicate_token)
    values = {"path": pairs.paths.key[pairs.rows], "side": side, "between": between}
    return Bags.of(keys_by_name("pair", values))
