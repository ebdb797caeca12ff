import re
import sys

import pytest
import spacy
from mock_gpu import mock_gpu
from thinc.api import get_current_ops, set_current_ops
from user_helpers import objects, srl, story, with_frames

import spacy_srl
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
    assert predictor.predict_tokenized(SOLD["words"]) == SOLD
    line = predictor.dump_line(
        predictor.predict_json(predictor.load_line(f'{{"sentence": "{text}"}}'))
    )
    assert line.endswith("}\n") and objects(line) == [SOLD]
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
    assert lend["tags"][:6] == ["B-ARG0", "B-ARGM-MOD", "B-ARGM-NEG", "B-V", "O", "B-ARG1"]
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


def test_every_given_token_gets_a_tag(predictor):
    words = ["Mary", "sold", "", "the", " ", "car", ".", "\n"]
    result = predictor.predict_tokenized(words)
    assert result["words"] == words
    assert result["verbs"][0]["tags"] == "B-ARG0 B-V O B-ARG1 I-ARG1 I-ARG1 O O".split()
    assert predictor.predict_tokenized([""]) == {"verbs": [], "words": [""]}


def test_the_input_is_one_sentence(predictor):
    (verb,) = predictor.predict("Nora hugged Simon.")["verbs"]
    assert verb["description"] == "[ARG0: Nora] [V: hugged] [ARG1: Simon] ."
    (verb,) = predictor.predict("We sold the car.\n\nTo John.")["verbs"]
    assert verb["tags"][5:7] == ["B-ARG2", "I-ARG2"]


def test_make_srl_string():
    tags = ["I-ARG0", "B-V", "B-ARG1", "I-ARG1", "O", "I-ARG2"]
    assert Predictor.make_srl_string(list("abcdef"), tags) == "[a] [V: b] [ARG1: c d] e [f]"


@pytest.mark.parametrize(
    "path",
    [
        "structured-prediction-srl-bert.2020.12.15.tar.gz",
        "models/bert-base-srl-2020.03.24.tar.gz",
        "https://models.invalid/openie-model.2020.03.26.tar.gz",
    ],
)
def test_allennlps_archives_give_the_bundled_model(path, caplog, monkeypatch):
    """The import and the calls are those of relatio."""
    module = "allennlp_models.structured_prediction.predictors"
    monkeypatch.setitem(sys.modules, module, spacy_srl.allennlp)
    from allennlp_models.structured_prediction.predictors import SemanticRoleLabelerPredictor

    predictor = SemanticRoleLabelerPredictor.from_path(path, cuda_device=-1)
    assert predictor.predict_batch_json([{"sentence": "Mary sold the car."}]) == [SOLD]
    (notice,) = caplog.messages
    assert "bundled model in place of" in notice and "\n" not in notice


def test_from_path_loads_a_pipeline_and_refuses_other_archives(tmp_path, caplog):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.to_disk(tmp_path / "srl-model")
    predictor = Predictor.from_path(archive_path=tmp_path / "srl-model", frozen=True, language="en")
    assert predictor.nlp.pipe_names == ["sentencizer", "srl"] and not caplog.messages
    for path in "srl-model/model.tar.gz", "coref-spanbert.tar.gz", "":
        with pytest.raises(ValueError, match="neither a spaCy pipeline"):
            Predictor.from_path(path)


def test_cuda_device_moves_this_predictor_alone(monkeypatch):
    host, asked = get_current_ops(), []
    with mock_gpu():
        device = get_current_ops()
        set_current_ops(host)
        monkeypatch.setattr(
            "spacy.require_gpu", lambda n: (asked.append(n), set_current_ops(device))
        )
        predictor = Predictor.from_path("srl-model-2018.05.25.tar.gz", None, 1)
        assert predictor.predict("Mary sold the car.") == SOLD
        assert {node.ops for node in predictor.nlp.get_pipe("srl").model.walk()} == {device}
        assert (asked, get_current_ops()) == ([1], host)


def test_a_light_verb_has_its_roles_everywhere(predictor):
    text, expected = "The farmers made a deal", "[ARG0: The farmers] [V: made] [ARG1: a deal]"
    result = predictor.predict(text)
    assert [verb["description"] for verb in result["verbs"]] == [expected]
    for options in [], ["--kinds", "verb"]:
        printed = srl("label", "--text", text, "--format", "allennlp", *options).stdout
        assert objects(printed) == [result]


def frame_of(marked, kind):
    """Make a frame from words with brackets, in which V marks the predicate."""
    args, size = [], 0
    for role, inside in re.findall(r"\[(\S+): (.*?)\]|\S+", marked):
        start, size = size, size + (len(inside.split()) or 1)
        args += [Arg(role, start, size, size - 1)] if role else []
    (verb,) = [arg for arg in args if arg.role == "V"]
    args.remove(verb)
    return Proposition(verb.start, "", args, (0, size), kind)


def described(marked, *frames):
    text = re.sub(r"\[\S+: |\]", "", marked)
    return [verb["description"] for verb in to_allennlp(with_frames(text, *frames))["verbs"]]


@pytest.mark.parametrize("links", ["both", "verb", "noun"])
@pytest.mark.parametrize(
    "noun, expected",
    [
        (
            "[ARG0: We] did [ARGM-NEG: not] [ARGM-LVB: make] a [ARGM-ADJ: quick] [V: deal] "
            "[ARG1: with Bo] [ARGM-TMP: today]",
            "[ARG0: We] did [ARGM-NEG: not] [V: make] [ARG1: a quick deal with Bo] "
            "[ARGM-TMP: today]",
        ),
        (
            "[ARG1: Plans] [R-ARG1: that] [ARGM-LVB: make] [V: sense]",
            "[ARG0: Plans] [R-ARG0: that] [V: make] [ARG1: sense]",
        ),
        (
            "[ARG0: Ada] [ARGM-LVB: gave] [ARG1: the vet] a [V: call]",
            "[ARG0: Ada] [V: gave] [ARG2: the vet] [ARG1: a call]",
        ),
        ("[ARGM-LVB: Make] [ARG0: your] [V: choice]", "[V: Make] [ARG1: your choice]"),
        (
            "So , a final [V: decision] [ARG1: on pay] was [ARGM-LVB: made] [ARG0: by Bo]",
            "So , [ARG1: a final decision on pay] was [V: made] [ARG0: by Bo]",
        ),
        (
            "See every [V: move] [ARG0: Bo] [ARGM-LVB: makes]",
            "See [ARG1: every move] [ARG0: Bo] [V: makes]",
        ),
    ],
)
def test_light_verbs(noun, expected, links):
    frame = frame_of(noun, "noun")
    (link,) = [arg for arg in frame.args if arg.role == "ARGM-LVB"]
    at = frame.predicate
    verb = Proposition(link.head, "", [Arg("ARGM-PRR", at, at + 1, at)], frame.sentence, "verb")
    if links == "verb":
        frame.args.remove(link)
    assert described(noun, frame, *[verb] * (links != "noun")) == [expected]


@pytest.mark.parametrize(
    "marked, expected",
    [
        ("[V: Take] a [ARGM-PRR: walk]", "[V: Take] [ARG1: a walk]"),
        ("[V: Give] [ARG1: it] [C-V: up]", "[V: Give] [ARG1: it] up"),
        (
            "[ARG1-DSP: Go] [V: said] [C-ARG1-DSP: now] [ARGM-CXN: so]",
            "[ARG1: Go] [V: said] [C-ARG1: now] [ARGM-EXT: so]",
        ),
    ],
)
def test_labels_are_those_of_ontonotes(marked, expected):
    assert described(marked, frame_of(marked, "verb")) == [expected]


def test_a_verb_with_roles_of_its_own_keeps_them():
    verb = "[ARG0: Bo] [V: took] [ARG1: the report] [ARGM-DIR: home]"
    noun = frame_of("[ARG0: Bo] [ARGM-LVB: took] the [V: report] [ARG1: home]", "noun")
    assert described(verb, frame_of(verb, "verb"), noun) == [verb]
