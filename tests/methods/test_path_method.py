"""The path LSTM method's layers and features."""

from itertools import product

import numpy as np
import pytest
from gradients import check_gradients, randomize
from parsed import gold_pairs, small_config, trained, weights
from thinc.api import Adam

from spacy_srl.features.keys import key, key_numbers
from spacy_srl.layers.corpus_features import collect_features
from spacy_srl.layers.senses import Senses
from spacy_srl.methods.pathlstm.by_kind import ByKind
from spacy_srl.methods.pathlstm.logistic import LogisticDetector, LogisticSenses
from spacy_srl.methods.pathlstm.path_cell import PathCell
from spacy_srl.methods.pathlstm.path_features import candidate_features, relation_features
from spacy_srl.methods.pathlstm.path_network import PathNetwork
from spacy_srl.stages.kinds import make_kinds
from spacy_srl.training.lazy_adam import make_lazy_adam

OPTIONS = list(product([False, True], repeat=2))


@pytest.fixture(scope="module")
def pairs():
    return gold_pairs()


def started(model, pairs):
    collect_features(model, [pairs])
    return model.initialize(X=pairs, Y=np.zeros((0, 3)))


def items_on_path(batch, predicate, argument):
    """The (template, value) items, by walking the tree."""
    heads, columns = batch.heads, batch.columns
    up, down = [predicate], [argument]
    for line in up, down:
        while heads[line[-1]] != line[-1]:
            line.append(heads[line[-1]])
    top = next(token for token in up if token in down)
    tokens = up[: up.index(top) + 1] + down[: down.index(top)][::-1]
    for before, token in zip([None, *tokens], tokens):
        if before is not None:
            rises = heads[before] == token
            yield ("up", columns["DEP"][before]) if rises else ("down", columns["DEP"][token])
        yield from (("tag", columns["TAG"][token]), ("word", columns["ORTH"][token]))


@pytest.mark.parametrize("forgets, reads_memory", OPTIONS)
def test_the_cell_follows_the_papers_equations(pairs, forgets, reads_memory):
    model = started(PathCell(2, forget_gate=forgets, memory_to_gates=reads_memory), pairs)
    randomize(model)
    table, b = model.layers[0], model.get_param("b").reshape(-1, 2)
    W_gates = model.get_param("W_gates") if reads_memory else np.zeros((2, 4))
    W_out = model.get_param("W_out") if reads_memory else np.zeros((2, 2))

    def σ(x):
        return 1 / (1 + np.exp(-x))

    found = model.predict(pairs)[pairs.rows]
    for e, predicate, argument in zip(found, pairs.predicate_token, pairs.token):
        m = np.zeros(2)
        for name, value in items_on_path(pairs.batch, predicate, argument):
            (row,) = key_numbers(table.attrs["keys"], key(name, np.array([value])))
            x = table.get_param("E")[row].reshape(-1, 2) * (row > 0)
            i = σ(m @ W_gates[:, :2] + x[2] + b[2])
            f = σ(m @ W_gates[:, 2:] + x[3] + b[3]) if forgets else 1
            m = i * x[0] + f * m + b[0]
        np.testing.assert_allclose(e, σ(m @ W_out + x[1] + b[1]) * σ(m))


@pytest.mark.parametrize("forgets, reads_memory", OPTIONS)
def test_network_gradients(pairs, forgets, reads_memory):
    model = PathNetwork(
        3, 5, forget_gate=forgets, memory_to_gates=reads_memory, dropout=0.3, sense=True
    )
    check_gradients(started(model, pairs), pairs)


def test_gradients_by_kind(pairs):
    kinds = make_kinds(relations={"conj": "adjective", "aux*": "noun"})
    networks = (
        PathNetwork(3, 5, forget_gate=True, memory_to_gates=False, dropout=0.3),
        PathNetwork(2, 4, forget_gate=False, memory_to_gates=True, dropout=0, features=False),
    )
    model = started(ByKind(*networks, kinds=kinds), pairs)
    check_gradients(model, pairs)
    verbs, nouns = model.predict(pairs).hidden
    is_nominal = kinds(pairs.batch, pairs.predicate_token) != "verb"
    assert (nouns.any(axis=1) == is_nominal).all() and (verbs.any(axis=1) != is_nominal).all()


def test_logistic_gradients(pairs):
    check_gradients(started(LogisticDetector(), pairs), pairs.batch)
    check_gradients(started(LogisticSenses(), pairs), Senses.of(pairs.batch))


def test_the_tags_between_are_one_feature(pairs):
    tags = pairs.batch.columns["TAG"].tolist()
    ends = np.sort([pairs.token, pairs.predicate_token], axis=0).T
    between = [tuple(tags[first + 1 : last]) for first, last in ends]
    keys = relation_features(pairs).keys[-len(pairs) :].tolist()
    assert len(set(between)) == len(set(keys)) == len(set(zip(between, keys)))


def test_a_candidate_has_features_of_its_children_and_siblings(pairs):
    bags, heads = candidate_features(pairs), pairs.batch.heads
    children = np.bincount(heads[heads != np.arange(len(heads))], minlength=len(heads))
    siblings = np.where(pairs.batch.tree.is_root, 0, children[heads] - 1)
    expected = 4 + 3 * (children + siblings)[pairs.token]
    assert np.bincount(bags.item)[bags.repeat].tolist() == expected.tolist()


@pytest.mark.parametrize("without", ["path", "features"])
def test_the_ablations_learn(without):
    nlp, examples = trained(small_config("pathlstm", **{f"pathlstm__{without}": False}), 40)
    assert nlp.evaluate(examples)["srl_head_f"] > 0.9
    names = {node.name for node in nlp.get_pipe("srl_labeler").model.walk()}
    assert ("path_cell" in names) == (without != "path")
    if without == "path":
        with pytest.raises(ValueError, match="no path LSTM"):
            nlp.get_pipe("srl_labeler").path_embeddings([eg.reference for eg in examples])


def test_a_network_has_its_own_learning_rate():
    option = "components__srl_identifier__model__identifier__scorer__verbs__rate_scale"
    config = small_config("pathlstm", **{option: 0.0})
    before, after = (trained(config, steps)[0] for steps in (0, 1))
    for name, same in ("srl_identifier", True), ("srl_labeler", False):
        assert (weights(before.get_pipe(name)) == weights(after.get_pipe(name))) == same


def test_lazy_adam_is_adam_on_the_rows_with_a_gradient():
    random = np.random.default_rng(0)
    start = random.normal(size=(5000, 2)).astype("f")
    lazy, table = make_lazy_adam(0.1), start.copy()
    adam, rows = Adam(0.1, beta2=0.98, L2=0.0, grad_clip=0.0, use_averages=False), start[:3].copy()
    for _ in range(4):
        gradient = np.zeros_like(table)
        gradient[:3] = random.normal(size=(3, 2))
        rows, _ = adam((0, "E"), rows, gradient[:3].copy())
        table, gradient = lazy((0, "E"), table, gradient)
        assert not gradient.any()
    np.testing.assert_allclose(table, np.vstack([rows, start[3:]]), atol=1e-5)
