"""A model survives training beside other components, `initialize`, and new roles."""

import pytest
import spacy
from parsed import fit, labelled, parsed_examples, small_config, trained, weights
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam
from toy import summary, toy_examples, toy_pipeline

from spacy_srl.frames.coverage import set_covered_kinds
from spacy_srl.frames.records import KINDS, Arg, Proposition, get_propositions, set_propositions

TEXT = "Mary sold the car."
SOLD = [("sold", "sell.01", [("ARG0", "Mary", "Mary"), ("ARG1", "the car", "car")])]
TOY = "The cook opened the door."


def bundled(*others):
    nlp = spacy.blank("en")
    for name in "srl", *others:
        nlp.add_pipe(name)
    return nlp


def renamed(examples, old, new):
    for example in examples:
        frames = get_propositions(example.reference)
        set_propositions(
            example.reference,
            [
                p._replace(args=[a._replace(role=new) if a.role == old else a for a in p.args])
                for p in frames
            ],
        )
    return examples


@pytest.mark.parametrize(
    "name, annotation",
    [("textcat", {"cats": {"yes": 1, "no": 0}}), ("ner", {"entities": [(0, 4, "PERSON")]})],
)
def test_examples_for_another_component_teach_nothing(name, annotation):
    nlp = bundled(name)
    examples = [Example.from_dict(nlp.make_doc(TEXT), annotation)]
    optimizer = nlp.initialize(lambda: examples)
    assert summary(nlp(TEXT)) == SOLD
    before = weights(nlp.get_pipe("srl"))
    for _ in range(5):
        losses = nlp.update(examples, sgd=optimizer)
    assert losses["srl"] == 0 and weights(nlp.get_pipe("srl")) == before
    with nlp.use_params(optimizer.averages):
        assert summary(nlp(TEXT)) == SOLD


def test_unannotated_examples_change_nothing_in_a_mixed_batch():
    def gradient(with_unannotated):
        nlp, examples = toy_pipeline()
        nlp.get_pipe("srl").model.run_ons = 0
        plain = [Example(nlp.make_doc(TOY), nlp.make_doc(TOY))] * with_unannotated
        nlp.update([*examples[:3], *plain], sgd=False)
        return nlp.get_pipe("srl").model.predicates.detector.layers[1].get_grad("W")

    assert gradient(True) == pytest.approx(gradient(False)) and gradient(True).any()


@pytest.mark.parametrize("kinds, is_wrong", [(KINDS, True), (["verb"], True), (["noun"], False)])
def test_a_missing_frame_teaches_only_where_its_kind_is_covered(kinds, is_wrong):
    nlp, _ = toy_pipeline(40)
    reference = nlp.make_doc(TOY)
    set_covered_kinds(reference, kinds)
    assert summary(nlp(TOY))
    loss = nlp.update([Example(nlp.make_doc(TOY), reference)], sgd=False)["srl"]
    assert loss > 2 if is_wrong else 0 < loss < 0.2


def test_initialize_keeps_trained_and_loaded_weights(tmp_path):
    nlp = bundled()
    doc = nlp.make_doc(TEXT)
    set_propositions(doc, [Proposition(1, "sell.01", [Arg("ARG2", 2, 4, None)], (0, 5))])
    examples = [Example(nlp.make_doc(TEXT), doc)]
    nlp.update(examples, sgd=Adam(0.001))
    tuned = weights(nlp.get_pipe("srl"))
    nlp.to_disk(tmp_path)
    for pipeline in nlp, spacy.load(tmp_path):
        pipeline.initialize()
        pipeline.initialize(lambda: examples)
        assert weights(pipeline.get_pipe("srl")) == tuned


def test_the_config_can_ask_for_a_new_model():
    nlp, examples = toy_pipeline(40)
    nlp.config["initialize"]["components"] = {"srl": {"keep_weights": False}}
    nlp.initialize(lambda: examples)
    assert nlp.evaluate(examples)["srl_span_f"] < 0.3
    nlp.update(examples)
    updated = weights(nlp.get_pipe("srl"))
    nlp.initialize(lambda: examples)
    assert weights(nlp.get_pipe("srl")) == updated


def test_untouched_bundled_weights_start_afresh_and_say_so():
    nlp = bundled()
    assert summary(nlp(TEXT)) == SOLD
    with pytest.warns(UserWarning, match="random weights.*keep_weights = true"):
        nlp.initialize(lambda: toy_examples(nlp.vocab))
    assert nlp.get_pipe("srl").labels == ("ARG0", "ARG1", "ARGM-TMP")


@pytest.mark.parametrize("is_used", [False, True])
def test_a_failed_initialize_leaves_the_component_working(is_used):
    nlp = bundled()
    if is_used:
        nlp(TEXT)
    # Without spans, it fails at the last stage, when the others have new weights.
    examples = toy_examples(nlp.vocab)
    for example in examples:
        frames = get_propositions(example.reference)
        heads = [[a._replace(start=None, end=None, head=a.start) for a in p.args] for p in frames]
        set_propositions(example.reference, [p._replace(args=a) for p, a in zip(frames, heads)])
    with pytest.raises(ValueError, match="only heads"):
        nlp.get_pipe("srl").initialize(lambda: examples, keep_weights=False)
    assert summary(nlp(TEXT)) == SOLD


def test_a_new_role_changes_no_frame_until_it_is_learned(tmp_path):
    nlp, examples = toy_pipeline(40)
    component, optimizer = nlp.get_pipe("srl"), Adam(0.01)
    nlp.update(examples, sgd=optimizer)
    before = summary(nlp(TOY))
    assert [component.add_label(role) for role in ("DOER", "DOER", "ARG1")] == [1, 0, 0]
    assert component.labels[-1] == "DOER" and summary(nlp(TOY)) == before
    examples = renamed(examples, "ARG0", "DOER")
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(TOY)._.srl_frames[0].text_of("DOER") == "The cook"


@pytest.mark.parametrize("name", ["tensor", "pathlstm", "combined"])
def test_initialize_adds_new_roles_to_the_papers_models(name):
    nlp, examples = trained(small_config(name), 8)
    examples = renamed(parsed_examples(nlp.vocab), "ARG0", "DOER")
    nlp.config["initialize"]["components"] = {}
    nlp.initialize(lambda: examples)
    fit(nlp, examples, 25, annotates=nlp.config["training"]["annotating_components"])
    roles = {a.role for found in labelled(nlp, examples) for p in found for a in p.args}
    assert "DOER" in roles and "ARG0" not in roles


def test_docs_of_different_vocabs_share_a_stream():
    nlp = bundled()
    texts = [TEXT, "Zorblat quibbled with Xanthe."]
    docs = nlp.pipe(spacy.blank("en").make_doc(text) for text in texts)
    assert [summary(doc) for doc in docs] == [summary(nlp(text)) for text in texts]


def test_a_span_is_refused_by_name():
    nlp = bundled()
    with pytest.raises(TypeError, match="not a Span"):
        list(nlp.get_pipe("srl").pipe([Doc(nlp.vocab, TEXT.split())[:2]]))
