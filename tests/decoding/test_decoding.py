from itertools import product

import numpy as np
import pytest

from spacy_srl.batch.paths import find_paths
from spacy_srl.batch.trees import Tree
from spacy_srl.decoding.spans import best_spans, subtree_spans
from spacy_srl.decoding.trees import best_forest, best_heads
from spacy_srl.kernels.arrays import distance_bucket, offsets, windows

SEEDS = range(40)


def ancestors(heads, token):
    chain = [token]
    while heads[chain[-1]] != chain[-1] and len(chain) <= len(heads):
        chain.append(heads[chain[-1]])
    return chain


def is_forest(heads):
    return all(len(ancestors(heads, token)) <= len(heads) for token in range(len(heads)))


def random_tree(random, size):
    order, heads = random.permutation(size), np.arange(size)
    for i in range(1, size):
        heads[order[i]] = order[random.integers(max(0, i - 3), i)]
    return Tree(heads, np.zeros(size, dtype=int))


def test_best_forest_against_brute_force():
    forests = {
        n: np.array(list(filter(is_forest, product(range(n), repeat=n)))) for n in range(1, 6)
    }
    for seed in range(300):
        size = seed % 5 + 1
        scores = np.random.default_rng(seed).normal(size=(size, size)) - 3 * np.eye(size)
        best = forests[size][scores[np.arange(size), forests[size]].sum(axis=1).argmax()]
        assert best_forest(scores).tolist() == best.tolist()


def test_a_batch_decodes_like_its_sentences():
    random = np.random.default_rng(0)
    lengths = random.integers(1, 30, size=40)
    starts = offsets(lengths)
    scores = random.normal(size=(lengths.sum(), 30))
    scores[np.arange(30) >= lengths.repeat(lengths)[:, None]] = -1e9
    greedy = scores.argmax(axis=1) + starts.repeat(lengths)
    heads = best_heads(greedy, starts, lengths, scores.__getitem__)
    assert is_forest(heads) and not is_forest(greedy)
    for start, size in zip(starts, lengths):
        rows = slice(start, start + size)
        assert (heads[rows] - start).tolist() == best_forest(scores[rows, :size]).tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_trees_and_paths_against_walking(seed):
    random = np.random.default_rng(seed)
    tree = random_tree(random, size := int(random.integers(1, 25)))
    chains = [ancestors(tree.heads, token) for token in range(size)]
    below = [[t for t in range(size) if token in chains[t]] for token in range(size)]
    assert tree.depth.tolist() == [len(chain) - 1 for chain in chains]
    assert tree.left.tolist() == list(map(min, below))
    assert tree.right.tolist() == list(map(max, below))

    expected = set()
    for predicate, token in product(range(size), repeat=2):
        top = next(t for t in chains[predicate] if t in chains[token])
        ups, downs = chains[predicate].index(top), chains[token].index(top)
        if ups <= 3 and downs <= 2:
            expected.add((predicate, token, ups, downs))
    paths = find_paths(tree, random.integers(5, size=size), np.arange(size), up=3, down=2)
    found = list(zip(paths.predicate, paths.token, paths.ups, paths.downs))
    assert sorted(found) == sorted(expected)

    rows = np.arange(len(paths))[::3]
    kept, moved = paths.prefixes(rows)
    while len(rows):
        assert kept.token[moved].tolist() == paths.token[rows].tolist()
        rows, moved = paths.parent[rows], kept.parent[moved]
        rows, moved = rows[rows >= 0], moved[moved >= 0]


def test_further_roots_hang_on_the_first_of_their_sentence():
    tree = Tree(np.array([1, 1, 2, 3, 4]), np.array([0, 0, 0, 1, 1]))
    assert tree.heads.tolist() == [1, 1, 1, 3, 3]


@pytest.mark.parametrize("seed", SEEDS)
def test_spans_are_apart_and_the_strongest_keeps_its_best(seed):
    random = np.random.default_rng(seed)
    head, strength = np.sort(random.choice(np.arange(4, 24), 6, replace=False)), random.random(6)
    edges = random.dirichlet(np.full(5, 0.5), size=(6, 2))
    start, end, chance = best_spans(edges, np.zeros(6, dtype=int), head, strength)
    kept = chance.nonzero()[0]
    assert (end[kept][:-1] <= start[kept][1:]).all()
    for i in kept:
        assert chance[i] == edges[i, 0, head[i] - start[i]] * edges[i, 1, end[i] - 1 - head[i]]
    free = edges.max(axis=2).prod(axis=1)
    assert chance[(free * strength).argmax()] == free[(free * strength).argmax()]
    assert best_spans(edges, np.arange(6), head, strength)[2].tolist() == free.tolist()


@pytest.mark.parametrize("seed", SEEDS)
def test_subtree_spans_are_apart_and_leave_the_predicate_out(seed):
    random = np.random.default_rng(seed)
    tree, predicate = random_tree(random, 12), random.integers(12)
    head = np.sort(random.choice(12, 5, replace=False))
    start, end = subtree_spans(tree, np.full(5, predicate), head)
    assert ((start <= head) & (head < end)).all() and (end[:-1] <= start[1:]).all()
    holds = (start <= predicate) & (predicate < end)
    assert (end - start)[holds].tolist() == [1] * (predicate in head)


def test_a_subtree_loses_the_branch_of_its_predicate():
    # the old man who left early
    tree = Tree(np.array([2, 2, 2, 4, 2, 4]), np.zeros(6, dtype=int))
    start, end = subtree_spans(tree, np.array([4, 4, 4]), np.array([2, 3, 5]))
    assert list(zip(start, end)) == [(0, 3), (3, 4), (5, 6)]


def test_windows_cover_their_ranges():
    starts, lengths = windows(np.array([0, 3, 28]), np.array([3, 25, 10]), 10)
    assert list(zip(starts, lengths)) == [(0, 3), (3, 8), (11, 8), (19, 9), (28, 10)]


def test_distances_keep_the_classes_that_stored_weights_rely_on():
    distance = np.arange(-300, 300)
    opening = [-20, -12, -7, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 8, 13, 21]
    assert (distance_bucket(distance) == (distance[:, None] >= opening).sum(axis=1)).all()
