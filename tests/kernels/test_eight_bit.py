"""The 8-bit products and the fused scan, against the float ones."""

import gc
import pickle

import numpy as np
import pytest
import spacy
from thinc.api import Adam
from toy import small_model, summary, toy_pipeline

from spacy_srl.kernels import eight_bit
from spacy_srl.kernels.eight_bit_scan import EightBitScan
from spacy_srl.kernels.products import project
from spacy_srl.kernels.scan import Scan

TEXTS = [
    "Mary sold the car.",
    "After the storm had passed, the crew that stayed on board began to repair the torn sails.",
    "Go!",
    "Nobody expected the committee to reject a plan which its own chair had written. It did.",
]


def product(X, W):
    return eight_bit.products(X, W)[0]


def normal(seed, *shape, scale=1.0):
    return np.random.default_rng(seed).normal(0, scale, shape).astype(np.float32)


@pytest.mark.parametrize("rows", [0, 1, 17, 2100])
def test_a_product_is_near_the_float_one_at_any_scale(rows):
    X, W = normal(0, rows, 200), normal(1, 200, 90) * np.logspace(-3, 3, 90, dtype="f")
    X *= np.logspace(-4, 4, rows, dtype="f")[:, None]
    usual = np.linalg.norm(X, axis=1)[:, None] * W.std(axis=0)
    found = product(X, W)
    assert found.shape == (rows, 90) and (abs(found - X @ W) <= 0.1 * usual).all()


def test_a_row_does_not_depend_on_the_others():
    X, W = normal(0, 300, 200), normal(1, 200, 90)
    X[5], X[6] = 0, 1e6
    alone = np.concatenate([product(row[None], W) for row in X])
    assert np.array_equal(product(X, W), alone) and not alone[5].any()


def test_products_made_together_equal_those_made_apart():
    X, weights = normal(0, 7, 200), [normal(seed, 200, 80 + seed) for seed in (1, 2, 3)]
    for W, found in zip(weights, eight_bit.products(X, *weights), strict=True):
        assert np.array_equal(found, product(X, W))
    weights[2] *= -1
    assert np.array_equal(eight_bit.products(X, *weights)[2], product(X, weights[2]))


def test_the_largest_values_do_not_saturate():
    X, W = np.ones((3, 256), "f"), np.ones((256, 96), "f")
    np.testing.assert_allclose(product(X, W), 256, rtol=1e-5)


def test_only_a_block_that_asks_for_it_is_rounded():
    X, W = normal(0, 5, 200), normal(1, 200, 90)
    with eight_bit.turned(True):
        assert np.array_equal(project(X, W), product(X, W))
    assert np.array_equal(project(X, W), X @ W)


def test_weights_that_change_in_place_are_rounded_again_and_dead_ones_forgotten():
    X, W = normal(0, 5, 200), normal(1, 200, 90)
    before, key = product(X, W), (id(W), 1)
    W *= -1
    np.testing.assert_allclose(product(X, W), -before)
    del W
    gc.collect()
    assert key not in eight_bit._prepared


@pytest.mark.parametrize("seed", range(5))
def test_the_fused_scan_equals_ours(seed):
    random = np.random.default_rng(seed)
    lengths = np.append(random.integers(1, 30, 80), 900)
    inputs, W = normal(seed, 50, 6 * 24), normal(seed + 1, 2, 24, 3 * 24, scale=0.2)
    rows = random.integers(50, size=lengths.sum())
    expected, found = (scan(lengths)(inputs, rows, W, False)[0] for scan in (Scan, EightBitScan))
    error = abs(found - expected)
    assert error.max() < 0.05 and error.mean() < 0.015 * abs(expected).mean()


def test_a_sentence_has_the_same_states_in_any_batch():
    lengths, W = np.array([1, 9, 30, 8, 9, 2]), normal(1, 2, 24, 3 * 24, scale=0.2)
    inputs = normal(0, lengths.sum(), 6 * 24)
    inputs[0], inputs[12] = 0, 100
    parts = np.split(inputs, lengths.cumsum()[:-1])
    alone = [EightBitScan(np.array([len(part)]))(part, None, W, False)[0] for part in parts]
    assert np.array_equal(EightBitScan(lengths)(inputs, None, W, False)[0], np.concatenate(alone))


def scores(doc):
    return [a.score for frame in doc._.srl_frames for a in frame.arguments]


def test_the_bundled_model_gives_a_doc_the_same_frames_alone_and_nearly_those_of_floats():
    rounded, exact = spacy.blank("en"), spacy.blank("en")
    rounded.add_pipe("srl")
    exact.add_pipe("srl", config={"eight_bits": False})
    for text, doc in zip(TEXTS, rounded.pipe(TEXTS)):
        assert summary(rounded(text)) == summary(doc) == summary(exact(text))
        assert scores(rounded(text)) == pytest.approx(scores(doc), abs=2e-3)
    assert scores(rounded(TEXTS[1])) != scores(exact(TEXTS[1]))
    assert scores(pickle.loads(pickle.dumps(rounded))(TEXTS[1])) == scores(rounded(TEXTS[1]))


def test_prediction_follows_further_training():
    nlp, examples = toy_pipeline(15, small_model(96))
    text = examples[0].reference.text
    before = scores(nlp(text))
    nlp.update(examples, sgd=Adam(0.01))
    assert before != scores(nlp(text)) == scores(pickle.loads(pickle.dumps(nlp))(text))
