"""JSON records as people write them, with only text and frames."""

import json

import pytest
from format_samples import cells, output, saved
from spacy.vocab import Vocab
from user_helpers import ENGLISH

from spacy_srl.formats import read_docs

SOLD = "Mary sold the car."


def frame(predicate, roleset="x.01", **arguments):
    return {"predicate": predicate, "roleset": roleset, "arguments": arguments}


@pytest.fixture
def read(tmp_path):
    def read(text, *frames):
        record = json.dumps({"text": text, "frames": frames})
        (doc,) = read_docs(saved(tmp_path, "a.jsonl", record), Vocab())
        assert doc.text == text
        return doc

    return read


@pytest.mark.parametrize(
    "predicate, car",
    [
        ("sold", "the car"),
        ({"text": "sold"}, {"start_char": 10, "end_char": 17}),
        ({"start": 5, "end": 9}, {"start": 10, "end": 17, "text": "the car"}),
        ({"start": 1, "end": 2}, {"start": 2, "end": 4}),
        ("sold", {"start": 2, "end": 4, "start_char": 10, "end_char": 17}),
    ],
)
def test_words_by_text_or_by_offsets(read, predicate, car):
    doc = read(SOLD, frame(predicate, "sell.01", ARG0="Mary", ARG1=car))
    assert repr(doc._.srl_frames) == "[sell.01('sold', ARG0='Mary', ARG1='the car')]"


@pytest.mark.parametrize("text", ["", " ", " a  b \r\n c ", "a\xa0b"])
def test_whitespace_is_kept(read, text):
    assert [token.text for token in read(text)] == [token.text for token in ENGLISH(text)]


def test_the_roleset_can_be_left_out(read):
    doc = read(SOLD, {"predicate": "sold", "arguments": [{"role": "SELLER", "text": "Mary"}]})
    assert repr(doc._.srl_frames) == "[('sold', SELLER='Mary')]"


@pytest.mark.parametrize("named", ["vitamin B", {"start_char": 5, "end_char": 14}])
def test_a_token_is_split_where_a_span_ends_in_it(read, named):
    doc = read("Take vitamin B. Then rest.", frame("Take", ARG1=named))
    assert doc._.srl_frames[0].text_of("ARG1") == "vitamin B"
    assert [sentence.text for sentence in doc.sents] == ["Take vitamin B.", "Then rest."]


@pytest.mark.parametrize("named", ["re-admitted", {"start": 10, "end": 21}])
def test_a_hyphenated_predicate_is_one_token(read, named):
    doc = read("He wasn't re-admitted. ", frame(named, NEG={"start": 6, "end": 9}))
    assert repr(doc._.srl_frames) == """[x.01('re-admitted', NEG="n't")]"""


def test_sentences_are_found_and_joined_by_frames(read):
    text = 'Dr. Li left. "Go home. Rest," she said.\n\nNo fever'
    assert [s.text.strip() for s in read(text).sents] == [
        "Dr. Li left.",
        '"Go home.',
        'Rest," she said.',
        "No fever",
    ]
    doc = read(text, frame("Go"), frame("said", ARG1="Go home. Rest"))
    assert [sentence[0].text for sentence in doc.sents] == ["Dr.", '"', "No"]
    assert {f.sentence.text.strip() for f in doc._.srl_frames} == {'"Go home. Rest," she said.'}


def test_repeated_words_are_told_apart_by_the_rest_of_the_frame(read):
    text = "Al said that Al left. Bo said no."
    doc = read(text, frame("said", ARG0="Bo"), frame("said", ARG0="Al", ARG1="that Al left"))
    found = [(f.predicate.i, f.get("ARG0").span.start) for f in doc._.srl_frames]
    assert found == [(1, 0), (7, 6)]


def test_a_predicate_with_the_particle_of_its_roleset(read):
    (found,) = read("Al gave up.", frame("gave up", "give_up.07"))._.srl_frames
    assert (found.predicate.text, [token.text for token in found.particles]) == ("gave", ["up"])


@pytest.mark.parametrize(
    "text, written, cause",
    [
        (SOLD, frame("sold", ARG0="Mar"), "ARG0: no tokens of the sentence spell 'Mar'"),
        (SOLD, frame("sold", ARG0={"start_char": 0, "end_char": 3}), "not whole tokens"),
        (
            SOLD,
            frame({"start": 5, "end": 9}, A={"start": 0, "end": 3}, B={"start": 10, "end": 17}),
            "A: characters 0 to 3 are not whole tokens",
        ),
        ("Zoe\u0308 ran", frame("ran", ARG0="Zoe"), "no tokens of the sentence spell"),
        (SOLD, frame("Mary sold"), "must be one token"),
        (SOLD, {"predicate": "sold", "args": []}, '"arguments" is missing'),
        ("Fish eat fish or fish", frame("eat", ARG1="fish"), '"start_char": 9, "end_char": 13 or'),
        ("Al ran. Al ran.", frame("ran", ARG0="Al"), "'ran' occurs 2 times"),
    ],
)
def test_a_record_that_is_wrong_or_ambiguous(read, text, written, cause):
    with pytest.raises(ValueError, match=f"a.jsonl, line 1: frame 1.*{cause}"):
        read(text, written)


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.txt"])
@pytest.mark.parametrize(
    "save",
    [
        lambda records: "\ufeff" + "\r\n".join(map(json.dumps, records)),
        lambda records: "\n".join(json.dumps(r).replace(", ", ",\n ") for r in records),
        lambda records: json.dumps(records, indent=2),
        json.dumps,
    ],
)
def test_convert_recognises_such_files(tmp_path, name, save):
    records = [{"text": 'Hi "{', "frames": []}, {"text": SOLD, "frames": [frame("sold")]}]
    written = output("convert", saved(tmp_path, name, save(records)), "-", "--to", "conll09")
    assert cells(written, 13, 14) == ["_", "_", "_", "_", "x.01", "_", "_", "_"]
