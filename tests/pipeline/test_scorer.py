import pickle

import pytest
from spacy import registry
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from spacy_srl.frames.coverage import set_covered_kinds
from spacy_srl.frames.records import KINDS, Arg, Proposition, get_propositions, set_propositions

score = pickle.loads(pickle.dumps(registry.scorers.get("spacy_srl.Scorer.v1")()))
WORDS = ["New", "York", "wants", "to", "grow"]
TREE = {"heads": [2, 2, 2, 4, 2], "deps": ["a", "b", "root", "c", "d"]}


def labelled(frames, words=WORDS, **columns):
    doc = Doc(Vocab(), words, **columns)
    whole = (0, len(doc))
    set_propositions(
        doc, [Proposition(i, r, [Arg(*a) for a in args], whole) for i, r, args in frames]
    )
    return doc


def gold(**columns):
    return labelled([(2, "want.01", [("A0", 0, 2, None), ("A1", 3, 5, None)])], **columns)


def system():
    wants = (2, "want.02", [("A0", 0, 2, 1), ("A2", 3, 5, 4)])
    return labelled([wants, (4, "grow.01", [("A1", 0, 2, 1)])])


def test_scores():
    scores = score([Example(system(), gold(**TREE))])
    assert scores.pop("srl_per_role")["A0"] == {"p": 1, "r": 1, "f": 1}
    expected = {"predicate": (1 / 2, 1, 2 / 3), "span": (1 / 3, 1 / 2, 0.4), "head": [1 / 3] * 3}
    assert scores == pytest.approx(
        {f"srl_{name}_{k}": v for name, values in expected.items() for k, v in zip("prf", values)}
        | {"srl_sense_acc": 0, "srl_unlabeled_f": 2 / 3}
    )


def test_a_partial_doc_scores_only_its_predicates():
    reference = gold()
    set_covered_kinds(reference, ())
    scores = score([Example(system(), reference)])
    assert (scores["srl_predicate_p"], scores["srl_span_p"]) == (1, 0.5)


def test_what_gold_cannot_tell_is_none():
    assert score([Example(system(), gold())])["srl_head_f"] is None
    scores = score([Example(system(), labelled([(2, "", [("A0", None, None, 1)])]))])
    assert (scores["srl_span_f"], scores["srl_sense_acc"], scores["srl_head_r"]) == (None, None, 1)
    assert set(score([Example(labelled([]), labelled([]))]).values()) == {None}


def test_a_reference_without_annotation_does_not_count():
    annotated = Example(system(), gold(**TREE))
    assert score([Example(system(), labelled([])), annotated]) == score([annotated])
    empty = labelled([])
    set_covered_kinds(empty, KINDS)
    assert score([Example(system(), empty), annotated])["srl_predicate_p"] == 1 / 4


@pytest.mark.parametrize("kind, precision", [("verb", 1 / 2), ("noun", 1), ("", 1)])
def test_only_a_covered_kind_can_be_wrong(kind, precision):
    predicted, reference = system(), gold()
    set_propositions(predicted, [p._replace(kind=kind) for p in get_propositions(predicted)])
    set_covered_kinds(reference, ["verb"])
    assert score([Example(predicted, reference)])["srl_predicate_p"] == precision


def test_heads_are_not_scored_on_the_few_references_that_have_them():
    frames = [(2, "want.01", [("A0", 1, 2, 1)])]
    scores = score([Example(labelled(frames), labelled(frames)), Example(system(), gold())])
    assert (scores["srl_head_f"], scores["srl_unlabeled_f"]) == (None, None)
    assert scores["srl_span_r"] == pytest.approx(2 / 3)


def test_a_system_without_senses_has_no_sense_score():
    assert score([Example(labelled([(2, "", [])]), gold())])["srl_sense_acc"] is None


def test_other_tokens_match_by_character():
    frames = [(1, "want.01", [("A0", 0, 1, 0), ("A1", 2, 4, 3)])]
    scores = score([Example(labelled(frames, ["New York", *WORDS[2:]]), gold(**TREE))])
    assert (scores["srl_span_f"], scores["srl_sense_acc"], scores["srl_head_p"]) == (1, 1, 1)
