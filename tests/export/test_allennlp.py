import pytest
from user_helpers import objects, srl, story, with_frames

from spacy_srl.allennlp import Predictor
from spacy_srl.export.allennlp import allennlp_objects, to_allennlp
from spacy_srl.frames.records import Arg, Proposition, get_propositions

SOLD = {
    "verbs": [
        {
            "verb": "sold",
            "description": "[ARG0: Mary] [V: sold] [ARG1: the car] .",
            "tags": ["B-ARG0", "B-V", "B-ARG1", "I-ARG1", "O"],
        }
    ],
    "words": ["Mary", "sold", "the", "car", "."],
}


@pytest.fixture(scope="module")
def predictor():
    return Predictor()


def test_every_way_to_ask_gives_the_same_object(predictor):
    text, nothing = "Mary sold the car.", {"verbs": [], "words": []}
    assert predictor.predict(sentence=text) == SOLD
    assert predictor.predict_json({"sentence": "Mary  sold the\ncar."}) == SOLD
    assert predictor.predict_tokenized(["Mary", "sold", "", "the", " ", "car", "."]) == SOLD
    batch = [{"sentence": sentence} for sentence in ("", text, " ")]
    assert predictor.predict_batch_json(batch) == [nothing, SOLD, nothing]
    assert objects(srl("label", "--text", text, "--format", "allennlp").stdout) == [SOLD]


def test_auxiliaries_count_and_nouns_do_not(predictor):
    verbs = predictor.predict("She has approved the decision.")["verbs"]
    assert [verb["verb"] for verb in verbs] == ["has", "approved"]


def test_what_the_format_cannot_hold_is_refused(predictor):
    with pytest.raises(ValueError, match="5,000"):
        predictor.predict("go " * 5001)
    with pytest.raises(TypeError, match="list of words"):
        predictor.predict_tokenized("Go home")


def test_particles_and_pieces():
    lend, say = to_allennlp(story())["verbs"]
    assert lend["tags"][:6] == ["B-ARG0", "B-ARGM-MOD", "B-ARGM-NEG", "B-V", "I-V", "B-ARG1"]
    assert say["description"].endswith("[ARG1: Prices] , [ARG0: Bo] [V: said] , [C-ARG1: rose] .")


def test_tags_stay_valid_where_merged_tokens_make_spans_overlap():
    doc = story()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[0:2])
        retokenizer.merge(doc[3:6])
    tags = to_allennlp(doc)["verbs"][0]["tags"]
    assert tags[:6] == ["B-ARG0", "B-ARGM-NEG", "B-V", "B-ARG1", "I-ARG1", "O"]


def test_a_long_document_gives_an_object_a_sentence():
    frames = [
        Proposition(i + 1, "go.01", [Arg("ARG0", i, i + 1, i)], (i, i + 3))
        for i in range(0, 600, 5)
    ]
    doc = with_frames("We go. Fine. " * 120, *frames)
    found = list(allennlp_objects(doc))
    assert [item["words"] for item in found] == [["We", "go", "."], ["Fine", "."]] * 120
    assert sum(len(item["verbs"]) for item in found) == len(get_propositions(doc))
    assert found[-2]["verbs"][0]["tags"] == ["B-ARG0", "B-V", "O"]
