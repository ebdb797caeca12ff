"""The matcher's interface, and its patterns as dicts."""

import pickle

import pytest
import spacy
from spacy.tokens import Span
from user_helpers import LEND, with_frames

from spacy_srl import FrameMatcher, FramesNotDownloaded, match_records, triples
from spacy_srl.formats.download import import_frames
from spacy_srl.frames.records import Arg, Proposition
from spacy_srl.frames.rolesets import CACHE_VARIABLE


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    return nlp


def loans():
    first = [Arg("ARG0", 0, 1, 0), Arg("ARG1", 2, 4, 3), Arg("ARGM-TMP", 4, 6, 5)]
    second = [Arg("ARG0", 7, 8, 7), Arg("ARGM-NEG", 8, 9, 8), Arg("ARG1", 10, 11, 10)]
    doc = with_frames(
        "Ada lent two bikes on Monday. Bo never lent money.",
        Proposition(1, "lend.01", first, (0, 7), "verb", 0.6),
        Proposition(9, "lend.01", second, (7, 12), "verb"),
    )
    doc.ents = [Span(doc, 0, 1, "PERSON")]
    return doc


def found(*patterns, doc=None):
    matcher = FrameMatcher()
    matcher.add("loan", patterns)
    return [{k: span.text for k, span in m.slots.items()} for m in matcher(doc or loans())]


@pytest.mark.parametrize(
    "pattern, who",
    [
        ({"rolesets": ["lend.01"]}, ["Ada"]),
        ({"rolesets": "lend.02"}, []),
        ({"lemmas": "Lend", "kinds": "verb", "min_score": 0.5}, ["Ada"]),
        ({"lemmas": "give"}, []),
        ({"kinds": "noun"}, []),
        ({"min_score": 0.7, "status": ["asserted", "negated"]}, ["Bo"]),
    ],
)
def test_a_dict_selects_frames(pattern, who):
    assert [slots["who"] for slots in found(pattern | {"slots": {"who": "ARG0"}})] == who


@pytest.mark.parametrize(
    "slot, wanted",
    [
        (["ARG2", "ARG1"], [{"x": "two bikes"}]),
        ("ARG2", [{}]),
        ({"role": "ARG2", "required": True}, []),
        ({"role": "ARG0", "entities": ["PERSON"]}, [{"x": "Ada"}]),
        ({"role": "ARG0", "entities": ["ORG"]}, []),
        ({"role": "ARG1", "words": ["Bike"]}, [{"x": "two bikes"}]),
        ({"role": "ARG1", "words": ["car"]}, []),
        ({"role": "ARG1", "words": ["car"], "required": False}, [{}]),
    ],
)
def test_slots(slot, wanted):
    assert found({"slots": {"x": slot}}) == wanted


def test_classes_and_frames_need_the_frame_files(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))
    with pytest.raises(FramesNotDownloaded):
        found({"framenet": "Loans"})
    (tmp_path / "lend.xml").write_text(LEND)
    import_frames(tmp_path)
    assert found({"framenet": "Loans"}) == found({"verbnet": "lending-1"}) == [{}]
    assert found({"framenet": "Hiring"}) == found({"verbnet": "lending-11"}) == []


def test_a_labels_patterns_share_only_their_modifiers_and_match_once():
    other = {"rolesets": "give.01", "slots": {"gift": "ARG1", "when": "ARGM-TMP"}}
    own = {"rolesets": "lend.01", "slots": {"who": "ARG0"}}
    assert found(other, own, own) == [{"who": "Ada", "when": "Monday"}]


def test_a_span_gives_its_own_matches():
    pattern = {"status": ["asserted", "negated"], "slots": {"who": "ARG0"}}
    assert found(pattern, doc=loans()[7:]) == [{"who": "Bo"}]


def test_add_remove_and_pickle():
    matcher = FrameMatcher()
    matcher.add("a", [{"lemmas": "give"}])
    assert matcher(loans()) == []
    matcher.add("a", [{"lemmas": "lend"}])
    matcher.add("b", matcher.patterns["a"])
    assert [m.label for m in pickle.loads(pickle.dumps(matcher))(loans())] == ["a", "b"]
    matcher.remove("a")
    assert (len(matcher), "a" in matcher, "b" in matcher) == (1, False, True)
    assert [(m.label, m.frame.predicate.text) for m in matcher(loans())] == [("b", "lent")]
    with pytest.raises(ValueError, match="no label 'a'"):
        matcher.remove("a")


@pytest.mark.parametrize(
    "pattern, message",
    [
        ({"roleset": "buy.01"}, "unknown key 'roleset'"),
        ({"rolesets": "buy"}, "not a roleset"),
        ({"rolesets": []}, "a list of some"),
        ({"status": "true"}, "Choose from asserted"),
        ({"min_score": 50}, "between 0 and 1"),
        ({"slots": {"x": "arg0"}}, "needs a role"),
        ({"slots": {"x": {"role": "ARG0", "entity": "ORG"}}}, "unknown key 'entity'"),
        (5, "an example or a dict"),
        ("The bank bought it.", "Mark each slot"),
        ("[x: Ann] met [x: Bo].", "marks 'x' twice"),
        ("The [size: big] bank bought [x: it].", r"(?s)model found:.*buy\.01"),
    ],
)
def test_a_wrong_pattern_adds_nothing(nlp, pattern, message):
    matcher = FrameMatcher(nlp)
    with pytest.raises(ValueError, match=message):
        matcher.add("a", [{"lemmas": "lend"}, pattern])
    assert len(matcher) == 0


def test_a_noun_is_read_off_the_tree(nlp):
    matcher = FrameMatcher(nlp)
    matcher.add("suit", [{"nouns": "lawsuit", "slots": {"by": "ARG0", "of": "against"}}])
    (match,) = matcher(nlp("The union may file two lawsuits against the airline."))
    assert {k: span.text for k, span in match.slots.items()} == {
        "by": "The union",
        "of": "the airline",
    }
    assert (match.frame.lemma, match.frame.status) == ("lawsuit", "possible")


def test_records_take_a_context():
    matcher = FrameMatcher()
    matcher.add("loan", [{"slots": {"date": "ARGM-TMP"}}])
    (row,) = match_records(matcher, [(loans(), {"date": 1990, "speaker": "Cy"})])
    assert (row["date"], row["input_date"], row["speaker"]) == ("Monday", 1990, "Cy")
    assert [row["context"] for row in triples([(loans(), 7)])] == [7, 7]


def test_asking_for_entities_that_nothing_has_set_gives_a_warning(nlp):
    with pytest.warns(UserWarning, match="asks for entities"):
        assert (
            found({"slots": {"x": {"role": "ARG0", "entities": "ORG"}}}, doc=nlp("Bo left.")) == []
        )
