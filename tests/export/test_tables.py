import csv
import io

import pytest
from spacy.tokens import Doc, DocBin
from user_helpers import ENGLISH, story, with_frames

from spacy_srl import argument_records, frame_records, to_spans
from spacy_srl.export.terminal import terminal_table
from spacy_srl.export.writers import Writer
from spacy_srl.frames.records import Arg, Proposition, get_propositions, set_propositions


def written(format, *batches):
    writer, stream = Writer(format), io.BytesIO()
    writer.write(map(writer.body, batches), stream)
    return stream.getvalue()


def sheet(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_record_for_each_argument():
    records = argument_records([ENGLISH(""), story()])
    assert len(records) == 7
    assert records[3] == {
        "doc_id": 1,
        "predicate": "lend",
        "particles": "out",
        "roleset": "lend.01",
        "kind": "verb",
        "negated": True,
        "modal": "might",
        "frame_score": 0.5,
        "predicate_start_char": 14,
        "predicate_end_char": 18,
        "sentence_start_char": 0,
        "sentence": "Ada might not lend out her red bike.",
        "role": "ARG1",
        "text": "her red bike",
        "head": "bike",
        "score": 0.75,
        "start_char": 23,
        "end_char": 35,
        "head_start_char": 31,
    }


def test_a_record_for_each_frame_with_the_documents_id_and_offsets():
    doc = story()
    doc.user_data.update(id="tale", offset=1000)
    lend, say = frame_records(doc)
    assert (lend["doc_id"], lend["ARG1_head"], lend["ARG1_start_char"]) == ("tale", "bike", 1023)
    assert (say["ARG0"], say["ARG1"]) == ("Bo", "Prices rose")


def test_a_wrapped_line_is_joined_for_a_frame_and_exact_for_an_argument():
    doc = with_frames(
        "Mrs. \r\nBo left", Proposition(3, "leave.11", [Arg("ARG0", 0, 3, 2)], (0, 4))
    )
    assert frame_records(doc)[0]["ARG0"] == doc._.srl_frames[0].text_of("ARG0") == "Mrs. Bo"
    assert argument_records(doc)[0]["text"] == "Mrs. \r\nBo"


def test_no_role_is_lost_from_the_columns():
    args = [Arg("ARGM-TMP", 0, 1, 0), Arg("R-ARG0", 1, 2, 1), Arg("ARGM-TMP", 3, 4, 3)]
    doc = with_frames("Now who goes daily", Proposition(2, "go.01", args, (0, 4)))
    (row,) = sheet(written("csv-frames", [doc]))
    assert (row["ARGM-TMP"], row["other_roles"], row["ARG0"]) == ("Now | daily", "R-ARG0: who", "")


@pytest.mark.parametrize("word", ["=1+1", "+1", "-2", "@SUM(A1)"])
@pytest.mark.parametrize("format", ["csv", "csv-frames"])
def test_text_stays_text_in_a_spreadsheet(format, word):
    doc = Doc(ENGLISH.vocab, words=[word, "is", 'café,\n"x"'])
    set_propositions(doc, [Proposition(1, "be.01", [Arg("ARG1", 0, 1, 0)], (0, 3))])
    doc.user_data["id"] = f"\t{word}"
    data = written(format, [doc], [doc])
    assert data.startswith(b"\xef\xbb\xbfdoc_id,") and data.endswith(b"\r\n")
    first, second = sheet(data)
    assert first == second
    assert first["sentence"] == f'\'{word} is café,\n"x"'
    assert not [cell for cell in first.values() if cell.strip().startswith(word)]


def test_spans_survive_serializing():
    doc = story()
    to_spans(doc)
    to_spans(doc)
    copy = Doc(ENGLISH.vocab).from_bytes(doc.to_bytes())
    group = copy.spans["srl"]
    assert [(s.label_, s.text, s.kb_id_) for s in group if s.id_ == "16"] == [
        ("V", "said", "say.01"),
        ("ARG1", "Prices", "say.01"),
        ("ARG0", "Bo", "say.01"),
        ("C-ARG1", "rose", "say.01"),
    ]
    assert len(group) == len(group.attrs["scores"]) == 10


def test_the_spacy_format_has_frames_and_sentences():
    docs = list(DocBin().from_bytes(written("spacy", [story()], [story()])).get_docs(ENGLISH.vocab))
    assert [get_propositions(doc) for doc in docs] == [get_propositions(story())] * 2
    assert [sentence.start for sentence in docs[0].sents] == [0, 9, 13]


def test_the_terminal_table():
    assert terminal_table(story()).splitlines()[:6] == [
        "Ada might not lend out her red bike.",
        "  lend.01               0.50  lend out",
        "    ARG0                0.90  Ada",
        "    ARGM-MOD  modal     1.00  might",
        "    ARGM-NEG  negation  1.00  not",
        "    ARG1                0.75  her red bike",
    ]
    assert "\x1b[34m  ARG0" in terminal_table(story(), colour=True)
    assert "\x1b" not in terminal_table(
        with_frames("\x1b[2J go", Proposition(0, "\x1b", [], (0, 1)))
    )


@pytest.mark.parametrize(
    "format", "table jsonl csv csv-frames triples allennlp spacy spans arcs".split()
)
def test_output_grows_linearly_with_a_sentence(format):
    def size(n):
        frames = [
            Proposition(i + 1, "go.01", [Arg("ARG0", i, i + 1, i)], (0, n)) for i in range(0, n, 2)
        ]
        return len(written(format, [with_frames("we go " * (n // 2), *frames)]))

    assert size(2400) < 5 * size(600)


def test_the_tables_derive_what_a_frame_derives():
    modal = [Arg("ARGM-MOD", 0, 1, 0), Arg("C-ARGM-MOD", 2, 3, 2), Arg("V", 4, 5, 4)]
    doc = with_frames("Ought we to give up", Proposition(3, "give_up.07", modal, (0, 5)))
    for particles in "up", "":
        (frame,), (record,) = doc._.srl_frames, frame_records(doc)
        assert record["modal"] == frame.modal == "Ought to"
        assert record["particles"] == " ".join(t.text for t in frame.particles) == particles
        assert terminal_table(doc).splitlines()[1].endswith("1.00  give up")
        with doc.retokenize() as retokenizer:
            retokenizer.merge(doc[3:5])


@pytest.mark.parametrize("records", [argument_records, frame_records])
def test_spans_give_the_records_of_their_predicates(records):
    first, second = story(), story()
    spans = [first[:9], first[9:9], first[9:], second[:]]
    assert records(spans) == records([first, second])
    assert {record["predicate"] for record in records(first[16:17])} == {"said"}
    first.user_data["offset"] = 100
    assert records(first[:9])[0]["predicate_start_char"] == 114


def test_a_span_fills_its_docs_group():
    doc = story()
    assert [span.text for span in to_spans(doc[13:])] == ["said", "Prices", "Bo", "rose"]
    assert len(doc.spans["srl"]) == 4


@pytest.mark.parametrize("export", [argument_records, frame_records, to_spans, terminal_table])
@pytest.mark.parametrize("wrong", ["Go home.", ["Go home."]])
def test_what_is_no_doc_is_named(export, wrong):
    with pytest.raises(TypeError, match="Doc or (a )?Span, not (str|list)"):
        export(wrong)
