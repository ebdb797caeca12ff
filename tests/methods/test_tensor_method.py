"""The tensor method: its score, decoder, power method and passive-aggressive training."""

import pickle
from itertools import product

import numpy as np
import pytest
import spacy
from gradients import check_gradients, randomize
from parsed import fit, gold_pairs, labelled, parsed, parsed_examples, small_config, trained
from spacy.tokens import Doc

from spacy_srl import mark_predicates
from spacy_srl.batch.documents import read_batch
from spacy_srl.decoding.assignment import best_assignment, role_costs
from spacy_srl.layers.corpus_features import collect_features
from spacy_srl.methods.tensor.passive_aggressive import AveragedWeights, PassiveAggressive
from spacy_srl.methods.tensor.power_method import power_method
from spacy_srl.methods.tensor.scorer import ScoreFunction, build_sparse_tensor
from spacy_srl.methods.tensor.voice import make_voice
from spacy_srl.stages.labeler import gold_roles
from spacy_srl.vocabulary.inventory import Inventory


def give_vectors(vocab):
    random = np.random.default_rng(0)
    for word in ["cook", "pilot", "door", "crate", "opened", "lifted"]:
        vocab.set_vector(word, random.normal(size=3).astype("f"))


def started(pairs, **options):
    give_vectors(pairs.batch.docs[0].vocab)
    model = build_sparse_tensor(**{"gamma": 0.3, "rank": 3, "rows": 2**18} | options)
    collect_features(model, [pairs])
    return model.initialize(X=pairs, Y=np.zeros((0, len(pairs.batch.inventory.labels["role"]))))


def answers(pairs):
    """The gold roles, and that no role repeats."""
    gold = pairs.batch
    unique = np.arange(len(gold.inventory.labels["role"])) > 0
    return gold_roles(gold, pairs.match(gold.arguments)), unique


@pytest.mark.parametrize("ways", [3, 4])
def test_the_score_is_that_of_the_dense_tensor(ways):
    pairs = gold_pairs(2)
    model = started(pairs, ways=ways)
    randomize(model)
    F, w, first_role = model.get_param("F"), model.get_param("w"), model.blocks()["role"].start
    X, scores = model.features(pairs), model.predict(pairs).scores
    assert not scores[:, 0].any()
    for pair, role in product(range(0, len(pairs), 5), range(1, scores.shape[1])):
        rest = [X.path[pair], [first_role, first_role + role]]
        if ways == 3:
            rest = [[*X.path[pair], first_role + role, X.path_and_role[pair, role]]]
        # The part of the full tensor in which all the pair's indicators are 1.
        factors = [F[rows] for rows in (X.predicate[pair], X.argument[pair], *rest)]
        dense = np.einsum("ar,br,cr,dr->abcd" if ways == 4 else "ar,br,cr->abc", *factors)
        sparse = w[X.templates[pair]].sum() + w[X.templates[pair] + role].sum()
        assert scores[pair, role] == pytest.approx(0.3 * sparse + 0.7 * dense.sum())


@pytest.mark.parametrize("ways, vectors", list(product([3, 4], [False, True])))
def test_gradients(ways, vectors, monkeypatch):
    pairs = gold_pairs(2)
    model = started(pairs, ways=ways, vectors=vectors, rows=101)
    # The row of unknown atoms is no parameter, so give every atom a row that is.
    X = model.features(pairs)
    X.path_and_role = np.maximum(X.path_and_role, 1)
    monkeypatch.setattr(model, "features", lambda _: X)
    check_gradients(model, pairs)


def test_cost_augmented_decoding_matches_brute_force():
    random, unique = np.random.default_rng(0), np.array([False, True, True, False])
    predicate = np.array([0, 0, 0, 0, 3, 5, 5, 5])
    for _ in range(40):
        scores = random.normal(size=(8, 4)) * [0, 2, 2, 1]
        gold = random.integers(4, size=8)
        found = best_assignment(scores + role_costs(gold, 4), predicate, unique)

        def value(rows, roles, scores=scores, gold=gold):
            wrong = [(r, g) for r, g in zip(roles, gold[rows]) if r != g]
            return scores[rows, roles].sum() + sum(
                2 if not r else 0.5 if g else 1 for r, g in wrong
            )

        for rows in (np.flatnonzero(predicate == p) for p in (0, 3, 5)):
            allowed = [
                r for r in product(range(4), repeat=len(rows)) if r.count(1) < 2 > r.count(2)
            ]
            assert tuple(found[rows]) == max(allowed, key=lambda roles: value(rows, roles))


@pytest.mark.parametrize("ways", [3, 4])
def test_the_power_method_recovers_a_planted_tensor(ways):
    np.random.seed(0)
    planted = [np.linalg.qr(np.random.normal(size=(size, 3)))[0].T for size in (6, 5, 7, 4)[:ways]]
    planted[-1] *= np.array([[5], [3], [1]])
    formula = "ra,rb,rc,rd->abcd" if ways == 4 else "ra,rb,rc->abc"
    dense = np.einsum(formula, *planted)
    found = power_method(dense.nonzero(), dense[dense.nonzero()], 3, tolerance=1e-12)
    np.testing.assert_allclose(np.einsum(formula, *found), dense, atol=1e-5)
    np.testing.assert_allclose(np.linalg.norm(found[0], axis=1), 1)
    np.testing.assert_allclose(sorted(np.linalg.norm(found[-1], axis=1)), [1, 3, 5], atol=1e-5)


@pytest.mark.parametrize("ways", [3, 4])
def test_the_initial_tensor_scores_like_the_sparse_model(ways):
    pairs = gold_pairs(2)
    model, (gold, unique) = started(pairs, ways=ways, rank=60), answers(pairs)
    np.random.seed(0)
    run = AveragedWeights(model, gamma=1.0, C=1.0)
    list(run.learn_by_sentence(pairs, gold, unique))
    sparse = ScoreFunction(model, {"w": run.current["w"] - run.lag["w"] / run.steps, "F": 0}, 1.0)
    np.random.seed(0)
    PassiveAggressive(1.0, "power").start(model, [(pairs, gold)], unique)
    assert not model.get_param("w").any()
    expected, found = sparse(model.features(pairs))[0], model.predict(pairs).scores
    assert np.corrcoef(expected.ravel(), found.ravel())[0, 1] > 0.95


@pytest.mark.parametrize("C", [100, 1e-3])
def test_a_step_just_closes_the_margin_unless_c_limits_it(C):
    pairs = gold_pairs()
    pairs = pairs.select(np.flatnonzero(pairs.predicate == pairs.batch.arguments.predicate[0]))
    model, (gold, unique) = started(pairs, gamma=1.0), answers(pairs)
    costs, rows = role_costs(gold, len(unique)), np.arange(len(pairs))
    rival = best_assignment(costs, pairs.predicate, unique)
    run = AveragedWeights(model, gamma=1.0, C=C)
    ((loss, _, _),) = run.learn_by_sentence(pairs, gold, unique)
    assert loss == costs[rows, rival].sum()
    scores = run.scorer(model.features(pairs))[0]
    margin = (scores[rows, gold] - scores[rows, rival]).sum()
    if C == 100:
        assert margin == pytest.approx(loss, rel=1e-4)
    else:
        assert margin == pytest.approx((run.current["w"] ** 2).sum() / C, rel=1e-4)
        assert 0 < margin < loss


def test_the_model_holds_the_uniform_average():
    pairs = gold_pairs()
    sentence = pairs.batch.sentence[pairs.token]
    model, learner, history = started(pairs, rows=101), PassiveAggressive(1.0, "random"), []
    for number in np.unique(sentence):
        one = pairs.select(np.flatnonzero(sentence == number))
        learner.learn(model, one, *answers(one))
        history.append({name: X.copy() for name, X in learner.weights.current.items()})
    for name in "wF":
        expected = np.mean([params[name] for params in history], axis=0)
        np.testing.assert_allclose(model.get_param(name), expected, atol=1e-5)
        assert abs(expected - history[-1][name]).max() > 1e-3


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"ways": 3},
        {"initialization": "random"},
        {"gamma": 1.0},
        {"vectors": True},
        {"lemmas": False},
    ],
    ids=str,
)
def test_overfit_and_reload(options, tmp_path):
    def examples(vocab):
        give_vectors(vocab)
        return parsed_examples(vocab)

    config = small_config("tensor", **{f"tensor__{key}": value for key, value in options.items()})
    nlp, examples = trained(config, 4, examples)
    assert nlp.evaluate(examples)["srl_head_f"] == 1
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    assert labelled(loaded, examples) == labelled(nlp, examples)
    fit(loaded, examples, 1)
    component = pickle.loads(pickle.dumps(loaded.get_pipe("srl_labeler")))
    assert component.to_bytes() == loaded.get_pipe("srl_labeler").to_bytes()
    assert loaded.evaluate(examples)["srl_head_f"] == 1
    assert not loaded(parsed(examples[0].reference, marked=False))._.srl_frames
    alone = Doc(loaded.vocab, ["was"], heads=[0], deps=["root"])
    mark_predicates(alone, [0])
    assert [frame.arguments for frame in loaded(alone)._.srl_frames] == [()]


@pytest.mark.parametrize("lemmas, shared", [(False, 10), (True, 16)])
def test_two_forms_of_a_predicate_share_the_templates_without_its_word(lemmas, shared):
    pairs = gold_pairs().annotated()
    model, first = started(pairs, lemmas=lemmas), pairs.predicate_token[0]
    before = model.features(pairs).templates[0]
    pairs.batch.columns["ORTH"][first] += 1
    assert (model.features(pairs).templates[0] == before).sum() == shared


def test_missing_word_vectors_are_refused():
    with pytest.raises(ValueError, match="initialize. vectors"):
        trained(small_config("tensor", tensor__vectors=True), 0)


@pytest.mark.parametrize(
    "tokens, options, passive",
    [
        ("was/VBD/1/aux:pass sold/VBN/1/root", {}, True),
        ("has/VBZ/2/aux been/VBN/2/aux:pass sold/VBN/2/root", {}, True),
        ("has/VBZ/1/aux sold/VBN/1/root", {}, False),
        ("cars/NNS/0/root sold/VBN/0/acl", {}, True),
        ("she/PRP/1/nsubj sold/VBD/1/root", {}, False),
        ("have/VBP/0/ROOT sold/VBN/0/VC", {"active_heads": ["have"]}, False),
        ("be/VB/0/ROOT sold/VBN/0/VC", {"active_heads": ["have"]}, True),
    ],
)
def test_voice(tokens, options, passive):
    words, tags, heads, deps = map(list, zip(*(token.split("/") for token in tokens.split())))
    morphs = ["Tense=Past|VerbForm=Part" if tag == "VBN" else "" for tag in tags]
    syntax = {"tags": tags, "heads": list(map(int, heads)), "deps": deps, "morphs": morphs}
    doc = Doc(spacy.blank("en").vocab, words, lemmas=words, **syntax)
    batch = read_batch([doc], Inventory(), syntax=True)
    for voice in make_voice(**options), make_voice(participles=["VBN"], column="TAG", **options):
        assert voice(batch)[-1] == passive
