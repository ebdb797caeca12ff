"""The four stages as components: alone, together, frozen, sourced and on a shared tok2vec."""

import pickle

import pytest
import spacy
from parsed import SEPARATE, fit, labelled, parsed, parsed_examples, small_config, trained, weights
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_srl import mark_predicates
from spacy_srl.frames.coverage import set_covered_kinds
from spacy_srl.frames.records import KINDS, Arg, get_propositions, set_propositions

DOC_TREE = {"@architectures": "spacy_srl.DocTree.v1"}
TOK2VEC = {
    "@architectures": "spacy.HashEmbedCNN.v2",
    "width": 16,
    "depth": 1,
    "embed_size": 200,
    "window_size": 1,
    "maxout_pieces": 2,
    "subword_features": False,
    "pretrained_vectors": None,
}
LISTENER = {"@architectures": "spacy.Tok2VecListener.v1", "width": 16, "upstream": "*"}
MLP = {"@architectures": "spacy_srl.PairMLP.v1", "width": 32}
NEURAL = {
    "predicates": {
        "@architectures": "spacy_srl.Predicates.v1",
        "detector": {"@architectures": "spacy_srl.TokenScorer.v1", "width": 16},
        "senses": {
            "@architectures": "spacy_srl.SenseScorer.v1",
            "hidden": 16,
            "width": 8,
            "rows": 211,
        },
    },
    "identifier": {"@architectures": "spacy_srl.Identifier.v1", "scorer": MLP},
    "labeler": {"@architectures": "spacy_srl.Labeler.v1", "scorer": MLP},
}


def neural(stage, tok2vec, **options):
    encoder = {"@architectures": "spacy_srl.Tok2VecEncoder.v1", "tok2vec": tok2vec}
    model = {"@architectures": "spacy_srl.Stages.v1", "tree": DOC_TREE, "encoder": encoder}
    return {"model": model | {stage: NEURAL[stage] | options}}


def started(*components):
    """A pipeline of names or of (name, config), initialized on the toy corpus."""
    fix_random_seed(0)
    nlp = spacy.blank("en")
    for component in components:
        name, config = (component, {}) if isinstance(component, str) else component
        nlp.add_pipe(name, config=config)
    examples = parsed_examples(nlp.vocab)
    nlp.initialize(lambda: examples)
    return nlp, examples


def with_frames(examples):
    return next(eg for eg in examples if get_propositions(eg.reference))


@pytest.fixture(scope="module")
def four():
    return trained(small_config("pathlstm"), 25)


def test_four_components_overfit_and_reload(four, tmp_path):
    nlp, examples = four
    assert nlp.evaluate(examples)["srl_head_f"] == 1
    nlp.to_disk(tmp_path)
    expected = labelled(nlp, examples)
    loaded = spacy.load(tmp_path)
    assert labelled(loaded, examples) == expected
    assert labelled(pickle.loads(pickle.dumps(loaded)), examples) == expected


def test_a_doc_can_be_stored_between_any_two_components(four):
    nlp, examples = four
    example = with_frames(examples)
    doc = parsed(example.reference)
    for _, component in nlp.pipeline:
        doc = component(Doc(nlp.vocab).from_bytes(doc.to_bytes()))
    assert [get_propositions(doc)] == labelled(nlp, [example])
    assert "srl_handover" not in doc.user_data
    assert [get_propositions(nlp(doc))] == labelled(nlp, [example])


def test_docs_without_words_or_predicates(four):
    nlp, examples = four
    bare = parsed(examples[0].reference, marked=False)
    docs = [Doc(nlp.vocab, []), Doc(nlp.vocab, ["\n"]), bare]
    assert [doc._.srl_frames for doc in map(nlp, docs)] == [doc._.srl_frames for doc in docs]
    found = list(nlp.pipe([*docs, parsed(with_frames(examples).reference)]))
    assert [bool(doc._.srl_frames) for doc in found] == [False, False, False, True]


@pytest.mark.parametrize(
    "name, missing",
    [
        ("srl_identifier", "srl_predicates"),
        ("srl_labeler", "srl_identifier"),
        ("srl_reranker", "srl_labeler"),
    ],
)
def test_a_missing_input_names_the_component_before(four, name, missing):
    nlp, examples = four
    with pytest.raises(ValueError, match=f"Put {missing} before it"):
        nlp.get_pipe(name)(parsed(examples[0].reference, marked=False))


@pytest.mark.parametrize("name", SEPARATE[:2])
def test_a_doc_without_a_parse_is_refused(four, name):
    nlp, examples = four
    doc = nlp.make_doc("The cook opened the door.")
    mark_predicates(doc, [2])
    with pytest.raises(ValueError, match="Put a parser before it"):
        nlp.get_pipe(name)(doc)


@pytest.mark.parametrize(
    "name, options, score",
    [
        ("srl_predicates", {}, "srl_predicate_f"),
        ("srl_predicates", {}, "srl_sense_acc"),
        ("srl_identifier", {"given": True}, "srl_unlabeled_f"),
        ("srl_labeler", {"given": True}, "srl_head_f"),
    ],
)
def test_a_default_component_learns_alone(name, options, score):
    nlp, examples = started((name, options))
    # The identifier cannot tell a particle from an argument, and the score counts none.
    examples = [eg for eg in examples if " up " not in eg.reference.text]
    fit(nlp, examples, 15)
    assert nlp.evaluate(examples)[score] == 1


def test_a_labeler_that_learned_after_an_identifier_needs_one():
    nlp, examples = started("srl_identifier", "srl_labeler")
    fit(nlp, examples, 1, annotates=["srl_identifier"])
    nlp.from_bytes(nlp.to_bytes())
    with pytest.raises(ValueError, match="Put srl_identifier before it"):
        nlp.get_pipe("srl_labeler")(parsed(examples[0].reference))


def test_a_reranker_learns_after_sourced_and_frozen_components(four):
    source, _ = four
    nlp = spacy.blank("en")
    for name in SEPARATE[:3]:
        nlp.add_pipe(name, source=source)
    reranker, examples = nlp.add_pipe("srl_reranker"), parsed_examples(nlp.vocab)
    # Its corpus lacks some of the labeler's roles, and has one that the labeler lacks.
    odd = parsed(with_frames(examples).reference)
    first = get_propositions(with_frames(examples).reference)[0]
    set_propositions(odd, [first._replace(args=[Arg("ARG9", None, None, first.predicate + 1)])])
    own = [Example(parsed(odd), odd), *examples]
    reranker.initialize(lambda: [own[0], *(Example(eg.x, eg.x) for eg in examples)])
    before = [weights(component) for _, component in nlp.pipeline]
    with pytest.raises(ValueError, match="annotating_components"):
        fit(nlp, examples, 1, exclude=SEPARATE[:3])
    fit(nlp, own, 3, exclude=SEPARATE[:3], annotates=SEPARATE[:3])
    same = [weights(component) == old for (_, component), old in zip(nlp.pipeline, before)]
    assert same == [True, True, True, False]
    assert nlp.evaluate(examples)["srl_head_f"] == 1


@pytest.fixture(scope="module")
def listening():
    edges = {"@architectures": "spacy_srl.Edges.v1", "hidden": 16, "width": 8}
    nlp, examples = started(
        ("tok2vec", {"model": TOK2VEC}),
        ("srl_predicates", neural("predicates", LISTENER) | {"predicates": "given"}),
        ("srl_identifier", neural("identifier", LISTENER)),
        ("srl_labeler", neural("labeler", LISTENER, edges=edges)),
        "srl_reranker",
    )
    before = weights(nlp.get_pipe("tok2vec"))
    fit(nlp, examples, 30, annotates=["tok2vec", *SEPARATE[1:3]])
    assert weights(nlp.get_pipe("tok2vec")) != before
    return nlp, examples


def test_listeners_share_a_tok2vec_and_spans_reach_the_reranker(listening):
    nlp, examples = listening
    assert nlp.get_pipe("tok2vec").listening_components == SEPARATE[:3]
    assert nlp.evaluate(examples)["srl_span_f"] == 1


def test_a_listener_without_its_tok2vec_is_refused(listening):
    nlp, examples = listening
    with nlp.select_pipes(disable="tok2vec"), pytest.raises(ValueError, match="tok2vec before it"):
        nlp(parsed(examples[0].reference))


@pytest.mark.parametrize("held_out", [0.0, 0.999])
def test_the_last_listener_answers_when_it_has_nothing_to_learn(held_out):
    last = neural("labeler", LISTENER)
    last["model"]["held_out"] = held_out
    nlp, _ = started(
        ("tok2vec", {"model": TOK2VEC}),
        ("srl_predicates", neural("predicates", LISTENER)),
        ("srl_labeler", last),
    )
    doc = Doc(nlp.vocab, ["Good", "Monday"], heads=[1, 1], deps=["amod", "root"])
    set_covered_kinds(doc, KINDS)
    before = weights(nlp.get_pipe("tok2vec"))
    nlp.update([Example(parsed(doc), doc)], sgd=False)
    nlp.get_pipe("tok2vec").finish_update(nlp.create_optimizer())
    assert weights(nlp.get_pipe("tok2vec")) != before


def test_a_component_with_its_own_tok2vec_learns_on_other_tokens():
    nlp, examples = started(("srl_labeler", neural("labeler", TOK2VEC) | {"given": True}))
    merged = parsed(examples[0].reference)
    with merged.retokenize() as retokenizer:
        retokenizer.merge(merged[:2])
    fit(nlp, [*examples, Example(merged, examples[0].reference)], 30)
    assert nlp.evaluate(examples)["srl_head_f"] == 1


def test_a_model_of_another_stage_is_refused():
    with pytest.raises(ValueError, match="must have a `identifier` block"):
        spacy.blank("en").add_pipe("srl_identifier", config=neural("labeler", TOK2VEC))


def test_path_embeddings_are_the_same_for_the_same_path(four):
    nlp, examples = four
    docs = [with_frames(examples).reference] * 2
    vectors, roles = nlp.get_pipe("srl_labeler").path_embeddings(docs)
    expected = [arg.role for p in get_propositions(docs[0]) for arg in p.args]
    assert roles == expected * 2
    first, second = vectors.reshape(2, len(expected), -1)
    assert first == pytest.approx(second, abs=1e-5)
    assert abs(first[0] - first[1]).max() > 0.01
