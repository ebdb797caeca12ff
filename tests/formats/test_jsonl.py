import gzip
import json

import pytest
from user_helpers import ENGLISH, story, with_frames

from spacy_srl import read_jsonl, to_json
from spacy_srl.formats.jsonl import json_line
from spacy_srl.frames.coverage import is_partial, set_covered_kinds
from spacy_srl.frames.records import Arg, Proposition, get_propositions

OFFSETS = ("start", "end", "start_char", "end_char")


@pytest.fixture
def read(tmp_path):
    def read(record):
        path = tmp_path / "fixed.jsonl"
        path.write_text("\n" + json_line(record), encoding="utf-8")
        (doc,) = read_jsonl(path, ENGLISH.vocab)
        return doc

    return read


def with_bike(**changes):
    """The story, with changes to the argument "her red bike". None deletes a field."""
    record = to_json(story())
    arguments = record["frames"][0]["arguments"]
    arguments[3] = {k: v for k, v in {**arguments[3], **changes}.items() if v is not None}
    return record


def test_an_object_has_token_and_character_offsets():
    record = to_json(story())
    assert record["sentences"] == [[0, 9], [9, 13], [13, 20]]
    assert record["frames"][0]["arguments"][3] == {
        "role": "ARG1",
        "text": "her red bike",
        "start": 5,
        "end": 8,
        "start_char": 23,
        "end_char": 35,
        "head": 7,
        "score": 0.75,
    }


def test_a_doc_comes_back_whole(read):
    doc = story()
    doc.user_data.update(id=7, offset=500)
    back = read(to_json(doc))
    assert (back.text, get_propositions(back)) == (doc.text, get_propositions(doc))
    assert [sentence.start for sentence in back.sents] == [0, 9, 13]
    assert to_json(back) == to_json(doc)
    assert is_partial(back) and not is_partial(read(to_json(doc, partial=False)))


@pytest.mark.parametrize("text", ["", " ", "  a  b   c \r\n\u2028 d\xa0e\x85 ", "a\n \n  b"])
def test_whitespace_comes_back(read, text):
    record = to_json(ENGLISH(text))
    assert len(json_line(record).splitlines()) == 1
    assert read(record).text == text


def test_a_noun_can_be_its_own_argument_and_a_particle_can_stand_apart(read):
    frames = [
        Proposition(0, "pick_up.04", [Arg("ARG1", 1, 2, 1), Arg("C-V", 2, 3, 2)], (0, 3)),
        Proposition(1, "teach.01", [Arg("ARG0", 1, 2, 1)], (0, 3)),
    ]
    assert get_propositions(read(to_json(with_frames("Pick teachers up", *frames)))) == frames


@pytest.mark.parametrize(
    "given",
    [{"text": " red  bike"}, {"start": 6, "end": 8.0}, {"start_char": 26, "end_char": 35}],
)
def test_any_one_way_to_name_a_span_is_enough(read, given):
    record = with_bike(**{**dict.fromkeys([*OFFSETS, "text", "score"]), **given, "role": "ARG2 "})
    assert get_propositions(read(record))[0].args[-1] == Arg("ARG2", 6, 8, 7, 1.0)


def test_a_head_outside_the_new_span_is_dropped(read):
    record = with_bike(**dict.fromkeys(OFFSETS), text="her red")
    assert get_propositions(read(record))[0].args[-1] == Arg("ARG1", 5, 7, None, 0.75)


def test_frames_can_be_deleted_and_added(read):
    record = to_json(story())
    added = {
        "predicate": "rose",
        "roleset": "rise.01",
        "arguments": [{"role": "ARG1", "text": "Prices"}],
    }
    record["frames"][0] = added
    assert repr(read(record)._.srl_frames[1]) == "rise.01('rose', ARG1='Prices')"


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"text": "bike"}, "start and end give 'her red bike'.* text is 'bike'. Keep the right"),
        ({"start": 6, "text": None}, "start and end give 'red bike', start_char"),
        ({"end": 99}, "within the 20 tokens"),
        ({"start": "5"}, '"start" must be a whole number'),
        ({"end": None}, '"end" is missing'),
        ({"role": None}, '"role" is missing'),
        ({"start_char": 24}, "not whole tokens"),
        ({**dict.fromkeys(OFFSETS), "text": "her car"}, "no tokens of the sentence spell"),
        ({**dict.fromkeys(OFFSETS), "text": "Ada might"}, "ARG0 and ARG1 overlap at 'Ada'"),
    ],
)
def test_a_broken_correction_gets_its_place_and_cause(read, changes, cause):
    with pytest.raises(ValueError, match=rf"fixed.jsonl, line 2: frame 1 \(lend.01\): .*{cause}"):
        read(with_bike(**changes))


@pytest.mark.parametrize("by_text", [False, True])
def test_a_correction_across_a_boundary_joins_the_sentences(read, by_text):
    span = {"text": story()[5:11].text} if by_text else {"text": None, "start": 5, "end": 11}
    doc = read(with_bike(**{**dict.fromkeys(OFFSETS), **span}))
    assert [(sentence.start, sentence.end) for sentence in doc.sents] == [(0, 13), (13, 20)]
    lend, other = get_propositions(doc)
    assert lend.args[-1][:3] == ("ARG1", 5, 11)
    assert (lend.sentence, other.sentence) == ((0, 13), (13, 20))


def test_a_span_is_a_record_of_its_own(read):
    doc = story()
    doc.user_data.update(id="a", offset=100)
    set_covered_kinds(doc, ["verb"])
    record, (_, whole) = to_json(doc[13:]), to_json(doc)["frames"]
    assert (record["id"], record["text"].strip()) == ("a", doc[13:].text)
    assert record["covered"] == ["verb"]
    (frame,) = record["frames"]
    assert frame["predicate"]["start"] == whole["predicate"]["start"] - 13
    assert frame["predicate"]["start_char"] == whole["predicate"]["start_char"]
    assert repr(read(record)._.srl_frames) == repr(doc[13:]._.srl_frames)
    cut = to_json(doc[1:7])["frames"][0]["arguments"]
    assert [a["text"] for a in cut] == [
        a["text"] for a in to_json(doc)["frames"][0]["arguments"][1:3]
    ]
    assert to_json(doc[3:3])["tokens"] == []
    with pytest.raises(TypeError, match="Doc or a Span, not str"):
        to_json("Ada left.")


def test_an_ambiguous_text_lists_the_choices(read):
    frame = {
        "predicate": "eat",
        "roleset": "eat.01",
        "arguments": [{"role": "ARG0", "text": "fish"}],
    }
    with pytest.raises(ValueError, match='"start": 0, "end": 1 or "start": 2, "end": 3'):
        read({"tokens": ["fish", "eat", "fish"], "frames": [frame]})


def test_edited_text_must_match_the_tokens(read):
    record = to_json(story())
    with pytest.raises(ValueError, match="token 0 is 'Ada'"):
        read({**record, "text": record["text"].replace("Ada", "Eve")})


def test_files_as_they_get_saved(tmp_path):
    line = json.dumps(to_json(story()))
    path = tmp_path / "fixed.jsonl.gz"
    indented = json.dumps(to_json(story()), indent=2)
    path.write_bytes(gzip.compress(f"\ufeff{line}\r\n\r\n{indented}\n{line}".encode()))
    assert [len(doc._.srl_frames) for doc in read_jsonl(path, ENGLISH.vocab)] == [2, 2, 2]
    for content, cause in (b"{", "line 1: not JSON"), (b'{"text": "\xe9"}', "line 1: not UTF-8"):
        path.write_bytes(gzip.compress(content))
        with pytest.raises(ValueError, match=cause):
            list(read_jsonl(path, ENGLISH.vocab))
