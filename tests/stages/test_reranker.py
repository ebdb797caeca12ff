"""N-best lists, the reranker in one component, held-out training, and the ensemble."""

from itertools import product
from statistics import geometric_mean

import numpy as np
import pytest
import spacy
from gradients import check_gradients, randomize
from parsed import fit, gold_pairs, labelled, parsed, parsed_examples, small_config, trained
from thinc.api import Adam
from toy import small_model, toy_examples, toy_pipeline

from spacy_srl.batch.gold import read_gold
from spacy_srl.batch.pairs import Rules, with_roles
from spacy_srl.decoding.n_best import best_structures, n_best
from spacy_srl.features.keys import key, slots
from spacy_srl.frames.records import get_propositions, set_propositions
from spacy_srl.layers.bilstm import BiLSTM
from spacy_srl.layers.embed import WordEmbed
from spacy_srl.layers.naming import named_layers
from spacy_srl.layers.syntax_embed import SyntaxEmbed
from spacy_srl.pipeline.loading import load_pipeline
from spacy_srl.stages.arguments import decode
from spacy_srl.stages.labeler import gold_roles
from spacy_srl.stages.reranker import NBestLists, build_reranker

RERANKER = {"@architectures": "spacy_srl.Reranker.v1"}
RULES = ["product", "paper"]


def top(options, n, value):
    return sorted((o for o in options if value(o) > -np.inf), key=value, reverse=True)[:n]


@pytest.mark.parametrize(
    "slots, options, n", [(1, 2, 4), (5, 3, 4), (3, 6, 5), (4, 1, 2), (3, 3, 1)]
)
def test_n_best_matches_brute_force(slots, options, n):
    random = np.random.default_rng(0)
    scores = random.normal(size=(20, slots, options))
    scores[:, :, 1:][random.random((20, slots, options - 1)) < 0.3] = -np.inf
    for table, found in zip(scores, n_best(scores, n)):
        ways = product(range(options), repeat=slots)
        expected = top(ways, n, lambda way, table=table: table[range(slots), way].sum())
        assert list(map(tuple, found)) == expected + [(-1,) * slots] * (n - len(expected))


def test_structures_match_brute_force():
    predicate = np.array([0, 2, 2, 2, 2, 3, 3])
    probabilities = np.random.default_rng(0).dirichlet([3, 1, 1, 1], size=len(predicate))
    for members, found in zip(*best_structures(probabilities, predicate, 3, 2)):
        own = probabilities[members[members >= 0]]
        rows, expected = range(len(own)), []
        presence = np.stack([own[:, 0], 1 - own[:, 0]], axis=1)
        sets = product([0, 1], repeat=len(own))
        for chosen in top(sets, 3, lambda way, p=presence, r=rows: p[r, way].prod()):
            ways = product(*([1, 2, 3] if present else [0] for present in chosen))
            expected += top(ways, 2, lambda way, p=own, r=rows: p[r, way].prod())
        assert [tuple(roles[: len(own)]) for roles in found if roles[0] >= 0] == expected


def doubtful_pairs():
    """Gold arguments whose right role is only the second likeliest, and the right roles."""
    pairs = gold_pairs().annotated()
    names = pairs.batch.inventory.labels["role"]
    right = gold_roles(pairs.batch, pairs.match(pairs.batch.arguments))
    probabilities = np.eye(len(names), dtype="f")[right] * 0.9
    doubted = right == names.index["ARG0"]
    probabilities[doubted] /= 3
    probabilities[doubted, names.index["ARG1"]] = 0.6
    probabilities[:, 0] = 0.1
    pairs.hidden = (np.random.default_rng(0).normal(size=(len(pairs), 3)).astype("f"),)
    return with_roles(pairs, probabilities, Rules(np.zeros(len(names), dtype=bool), 0.3)), right


@pytest.mark.parametrize("rule", RULES)
def test_gradients(rule):
    pairs, _ = doubtful_pairs()
    scorer = build_reranker(rule=rule, rows=53).scorer.initialize()
    structures = NBestLists(pairs, 4, 4).structures
    scorer(structures, True)
    check_gradients(scorer, structures)


def test_syntax_embed_gradients():
    batch = gold_pairs(1).batch
    check_gradients(BiLSTM(SyntaxEmbed(WordEmbed(4, 31), 37), 3, 1).initialize(X=batch), batch)


def test_it_starts_from_the_local_answer_and_learns_to_overrule_it():
    (pairs, right), reranker, optimizer = doubtful_pairs(), build_reranker(), Adam(0.02)
    batch = pairs.batch
    reranker.reset()

    def reranked():
        return reranker.predict(pairs).roles

    assert (reranked().argmax(axis=1) == pairs.roles.argmax(axis=1)).all()
    np.testing.assert_allclose(reranked().max(axis=1), pairs.roles.max(axis=1), atol=1e-4)
    for _ in range(30):
        reranker.learn(pairs, batch)
        reranker.finish_update(optimizer)
    assert reranked().argmax(axis=1).tolist() == right.tolist()
    assert ((reranked().sum(axis=1) > 0.3) & (reranked().sum(axis=1) <= 1)).all()


def test_the_papers_rule_learns_to_overrule_the_local_answer():
    (pairs, right), reranker, optimizer = doubtful_pairs(), build_reranker(rule="paper"), Adam(0.02)
    reranker.reset()
    assert reranker.predict(pairs).roles.argmax(axis=1).tolist() != right.tolist()
    for _ in range(60):
        reranker.learn(pairs, pairs.batch)
        reranker.finish_update(optimizer)
    assert reranker.predict(pairs).roles.argmax(axis=1).tolist() == right.tolist()


def test_the_papers_winner_has_the_highest_mean_of_the_regression_and_its_arguments():
    pairs, random = gold_pairs(), np.random.default_rng(0)
    names = pairs.batch.inventory.labels["role"].names
    own = random.dirichlet(np.full(len(names), 0.3), size=len(pairs))
    # Half of the predicates have only candidates that the other rule would prune.
    own[pairs.predicate % 2 == 0, 1:] *= 0.005
    own[:, 0] = 1 - own[:, 1:].sum(axis=1)
    pairs = with_roles(pairs, own, Rules(np.arange(len(names)) > 0, 0.9))
    reranker = build_reranker(rule="paper", rows=53)
    randomize(reranker.scorer.initialize(), scale=2)
    no_core_role = slots(key("sequence", np.zeros(1, dtype=int)), 53)
    reranker.scorer.get_param("w")[no_core_role] = -10
    X, best = NBestLists(pairs, 4, 4).structures, {}
    for i, logit in enumerate(reranker.scorer.predict(X)):
        arguments = list(zip(X.pair[X.structure == i], X.role[X.structure == i]))
        mean = geometric_mean([1 / (1 + np.exp(-logit)), *(own[cell] for cell in arguments)])
        best[X.predicate[i]] = max(best.get(X.predicate[i], (0, [])), (mean, arguments))
    cells = sorted(cell for _, arguments in best.values() for cell in arguments)
    found = decode(reranker.predict(pairs))
    expected = [(pairs.predicate[pair], pairs.token[pair], names[role]) for pair, role in cells]
    assert list(zip(found.predicate, found.head, found.role)) == expected
    assert found.score.tolist() == [own[cell] for cell in cells]
    # Neither pruning nor the labeler's rules have touched the winners.
    assert found.score.min() < 0.01
    assert len(set(zip(found.predicate, found.role))) < len(found)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("column", ["LEMMA", "TAG"])
def test_only_the_product_rule_reads_the_predicates_lemma_and_tag(rule, column):
    (pairs, _), scorer = doubtful_pairs(), build_reranker(rule=rule, rows=53).scorer
    randomize(scorer.initialize())
    structures = NBestLists(pairs, 4, 4).structures
    before = scorer.predict(structures)
    pairs.batch.columns[column] = pairs.batch.columns[column] + np.uint64(1)
    assert (scorer.predict(structures) == before).all() == (rule == "paper")


def test_the_papers_rule_overfits_as_a_component_and_reloads(tmp_path):
    setting = {"components__srl_reranker__model__reranker__rule": "paper"}
    nlp, examples = trained(small_config("pathlstm", **setting), 25)
    assert nlp.evaluate(examples)["srl_head_f"] > 0.95
    nlp.to_disk(tmp_path)
    assert labelled(spacy.load(tmp_path), examples) == labelled(nlp, examples)


def test_an_unknown_rule_is_refused():
    with pytest.raises(ValueError, match="'mean'. Choose from .'product', 'paper'"):
        build_reranker(rule="mean")


def parameters(model):
    nodes = [layer for path, layer in named_layers(model) if not path.startswith("reranker")]
    return [node.get_param(name).tobytes() for node in nodes for name in node.param_names]


def test_a_reranker_joins_trained_stages_which_stay_frozen(tmp_path):
    local, _ = toy_pipeline(60)
    local.get_pipe("srl").to_disk(tmp_path / "local")
    nlp = spacy.blank("en")
    model = small_model() | {"reranker": RERANKER, "held_out": 1.0}
    component, examples = (
        nlp.add_pipe("srl", config={"model": model}),
        toy_examples(nlp.vocab, seed=1),
    )
    component.initialize(lambda: examples, local_weights=str(tmp_path / "local"))
    assert fit(nlp, examples, 3)["srl"] > 0
    assert parameters(component.model) == parameters(local.get_pipe("srl").model)
    assert component.model.reranker.scorer.get_param("W").any()
    assert nlp.evaluate(examples)["srl_span_f"] > 0.95
    nlp.to_disk(tmp_path / "all")
    text = "The cook opened the door."
    assert get_propositions(spacy.load(tmp_path / "all")(text)) == get_propositions(nlp(text))


def test_each_doc_trains_either_the_reranker_or_the_rest_until_they_take_all():
    config = small_config("combined")
    config["components"]["srl"]["model"] |= {"held_out": 0.5, "held_out_steps": 1000}
    nlp, examples = trained(config, 0)
    component = nlp.get_pipe("srl")
    examples = [eg for eg in examples if get_propositions(eg.reference)]

    def who_learns(example):
        gold = read_gold([example], component.inventory)
        return set(component.learn(component.read([example.predicted]), gold))

    learners = [who_learns(example) for example in examples]
    assert learners == [who_learns(example) for example in examples]
    assert all(found == {"reranker"} or "reranker" not in found for found in learners)
    assert 0.2 < learners.count({"reranker"}) / len(learners) < 0.8
    component.model.held_out.steps = 1
    assert all("roles" in found and "reranker" not in found for found in map(who_learns, examples))


def test_the_combined_config_overfits_and_reloads(tmp_path):
    nlp, examples = trained(small_config("combined"), 30)
    assert nlp.evaluate(examples)["srl_head_f"] == 1
    nlp.to_disk(tmp_path)
    assert labelled(spacy.load(tmp_path), examples) == labelled(nlp, examples)
    vectors, roles = nlp.get_pipe("srl").path_embeddings(eg.reference for eg in examples)
    assert vectors.shape == (len(roles), 16) and vectors.std(axis=0).all()


def test_the_combined_config_starts_from_a_pipelines_vectors(tmp_path):
    source = spacy.blank("en")
    for word, vector in {"door": [1, 0, 0], "crate": [1, 0, 0], "Monday": [0, 1, 0]}.items():
        source.vocab.set_vector(word, np.array(vector, dtype="f"))
    source.to_disk(tmp_path)
    component = trained(small_config("combined", paths__vectors=str(tmp_path)), 0)[0].get_pipe(
        "srl"
    )
    (embed,) = (node for node in component.model.walk() if node.name == "word_embed")
    table = embed.layers[0].get_param("E")[embed.get_dim("rows") :, :3]
    index = component.inventory.vocabulary.index
    door, crate, monday, the = (table[index[word]] for word in ("door", "crate", "monday", "the"))
    assert door.tolist() == crate.tolist() != monday.tolist() != the.tolist()


def test_an_ensemble_outvotes_a_wrong_member(tmp_path):
    def swapped(vocab):
        examples, other = parsed_examples(vocab), {"ARG0": "ARG1", "ARG1": "ARG0"}
        for example in examples:
            set_propositions(
                example.reference,
                [
                    p._replace(args=[a._replace(role=other.get(a.role, a.role)) for a in p.args])
                    for p in get_propositions(example.reference)
                ],
            )
        return examples

    for name, corpus in ("right", parsed_examples), ("wrong", swapped):
        trained(small_config("tensor"), 6, corpus)[0].to_disk(tmp_path / name)
    nlp = spacy.blank("en")
    ensemble, examples = nlp.add_pipe("srl_ensemble"), parsed_examples(nlp.vocab)
    with pytest.raises(ValueError, match="has no members"):
        nlp(parsed(examples[0].reference))
    for members, is_right in ("wrong right right", True), ("right wrong wrong", False):
        ensemble.initialize(list, pipelines=[tmp_path / name for name in members.split()])
        nlp.to_disk(tmp_path / "ensemble")
        loaded = load_pipeline(tmp_path / "ensemble")
        assert loaded.pipe_names == ["srl_ensemble"]
        score = loaded.evaluate(examples)["srl_head_f"]
        assert score == 1 if is_right else score < 0.3
    assert labelled(nlp, examples[:1])[0][0].score == 1
    for doc in parsed(examples[0].reference, marked=False), nlp.make_doc(""):
        assert not nlp(doc)._.srl_frames
    ensemble.threshold = 1.0
    assert not any(p.args for found in labelled(nlp, examples) for p in found)
