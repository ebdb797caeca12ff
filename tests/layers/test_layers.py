import numpy as np
import pytest
from gradients import check_gradients, randomize
from thinc.api import set_dropout_rate
from toy import toy_descriptions, toy_pipeline

from spacy_srl.batch.gold import read_gold
from spacy_srl.batch.pairs import Pairs
from spacy_srl.batch.paths import find_paths
from spacy_srl.batch.senses import Senses
from spacy_srl.kernels.scan import Scan
from spacy_srl.kernels.vectors import Vectors
from spacy_srl.layers.arcs import Arcs
from spacy_srl.layers.bilstm import BiLSTM
from spacy_srl.layers.described_roles import DescribedRoles
from spacy_srl.layers.edges import Edges
from spacy_srl.layers.embed import WordEmbed
from spacy_srl.layers.losses import binary_cross_entropy, cross_entropy
from spacy_srl.layers.pair_mlp import PairMLP
from spacy_srl.layers.pair_sum import PairSum
from spacy_srl.layers.path_lstm import PathLSTM
from spacy_srl.layers.relations import Relations
from spacy_srl.layers.sense_embed import SenseEmbed
from spacy_srl.layers.senses import SenseScorer
from spacy_srl.layers.tensor import LowRankTensor
from spacy_srl.layers.token_scorer import TokenScorer
from spacy_srl.layers.tree_mixer import TreeMixer
from spacy_srl.vocabulary.inventory import Inventory


@pytest.fixture
def batch():
    nlp, examples = toy_pipeline()
    batch = read_gold(examples[:3], nlp.get_pipe("srl").inventory)
    batch.inventory = Inventory(batch.inventory.to_dict() | {"descriptions": toy_descriptions()})
    return batch.with_vectors(Vectors(np.random.default_rng(0).normal(size=(len(batch), 7))))


@pytest.fixture
def pairs(batch):
    paths = find_paths(batch.tree, batch.relations, batch.predicates.token, up=7, down=3)
    pairs = Pairs.of(batch, paths)
    pairs.identified = np.random.default_rng(0).random(len(pairs))
    return pairs.select(np.arange(0, len(pairs), 2))


def check(model, X, batch, Y=None):
    model.initialize(X=X, Y=Y)
    set_dropout_rate(model, 0.2)
    check_gradients(model, X, [batch.vectors] if batch else [])


@pytest.mark.parametrize("vocabulary", [True, False])
def test_bilstm_gradients(batch, vocabulary):
    check(BiLSTM(WordEmbed(5, 53, vocabulary, word_dropout=0.3), 4, 3), batch, None)


@pytest.mark.parametrize("layer", [Arcs, TokenScorer, TreeMixer])
def test_token_layer_gradients(batch, layer):
    check(layer(6), batch, batch)


def test_long_sentences_get_the_same_arcs_without_padding_the_others(batch, monkeypatch):
    model = Arcs(6).initialize(X=batch)
    randomize(model)
    together = model.predict(batch)
    monkeypatch.setattr("spacy_srl.layers.arcs._LONG", 6)
    assert batch.lengths.min() <= 6 < batch.lengths.max()
    np.testing.assert_allclose(model.predict(batch), together)
    check_gradients(model, batch, [batch.vectors])


def test_relation_gradients(batch):
    check(Relations(6), (batch, batch.heads), batch)


def test_sense_gradients(batch):
    check(SenseScorer(6, 5, 31, particles=True, descriptions=True), Senses.of(batch), batch)


def test_word_class_gradients(batch):
    check(TokenScorer(6, classes=True), batch, batch)


def test_path_lstm_gradients(pairs):
    check(PathLSTM(5), pairs, pairs.batch)


def test_edge_gradients(pairs):
    check(Edges(6, 4), pairs, pairs.batch)


def test_pair_scorer_gradients(pairs):
    model = PairSum(
        mlp=PairMLP(6, path=True, sense=True, other_candidates=True),
        tensor=LowRankTensor(5),
        path=PathLSTM(4),
        sense=SenseEmbed(3, 31, descriptions=True),
        described=DescribedRoles(5),
    )
    check(
        model,
        pairs,
        pairs.batch,
        Y=np.zeros((len(pairs), len(pairs.batch.inventory.labels["role"]))),
    )


@pytest.mark.parametrize("loss, classes", [(cross_entropy, 3), (binary_cross_entropy, 1)])
def test_loss_gradients(loss, classes):
    random = np.random.default_rng(0)
    scores, step = random.normal(size=(2, 5, classes))
    truth = np.array([1, 0, -1, 1, 0])
    _, gradient = loss(scores, truth)
    change = loss(scores + 1e-6 * step, truth)[0] - loss(scores - 1e-6 * step, truth)[0]
    assert (gradient * step).sum() == pytest.approx(change / 2e-6)
    assert not gradient[2].any()


def test_packed_scan_equals_a_plain_loop():
    random, width, lengths = np.random.default_rng(0), 3, np.array([2, 5, 1, 5, 3])
    inputs, W = random.normal(size=(16, 6 * width)), random.normal(size=(2, width, 3 * width))
    expected = np.zeros((16, 2, width))
    for tokens in np.split(np.arange(16), lengths.cumsum()[:-1]):
        for direction, order in enumerate([tokens, tokens[::-1]]):
            h = c = np.zeros(width)
            for token in order:
                f, o, g = (inputs[token].reshape(2, -1)[direction] + h @ W[direction]).reshape(
                    3, -1
                )
                f, o = 1 / (1 + np.exp(-2 * f)), 1 / (1 + np.exp(-2 * o))
                c = f * c + (1 - f) * g
                h = expected[token, direction] = o * np.tanh(c)
    found, _ = Scan(lengths)(inputs, None, W, False)
    np.testing.assert_allclose(found, expected.reshape(16, -1))


def test_the_encoder_predicts_what_it_trains_on(batch):
    model = BiLSTM(WordEmbed(5, 53, word_dropout=0.0), 4, 2).initialize(X=batch)
    randomize(model)
    np.testing.assert_allclose(model.predict(batch), model(batch, is_train=True)[0])
