"""What an annotation covers survives every format, or the conversion is refused."""

import io

import pytest
from format_samples import SAMPLES, UP1_EN, cells, failure, output, saved
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_srl import read_jsonl, to_json
from spacy_srl.formats import read_docs, read_sentences, write_docs
from spacy_srl.formats.jsonl import json_line
from spacy_srl.frames.coverage import covered_kinds, set_covered_kinds
from spacy_srl.frames.records import KINDS, Arg, Proposition, set_propositions

SOME = ("verb", "noun")
KEEPING = ["spacy", "up1", "up1-en", "up2", "conllup", "fipb", "gold_conll"]


def barking(*, frames=True):
    doc = Doc(Vocab(), ["Dogs", "bark"])
    set_propositions(doc, [Proposition(1, "bark.01", [Arg("ARG0", 0, 1, 0)], (0, 2))] * frames)
    return doc


def draft(folder, *cases):
    """A JSONL file with a Doc for each pair of covered kinds and whether it has a frame."""
    docs = [barking(frames=frames) for _, frames in cases]
    for doc, (kinds, _) in zip(docs, cases):
        set_covered_kinds(doc, kinds)
    return saved(folder, "draft.jsonl", "".join(json_line(to_json(doc)) for doc in docs))


def test_what_a_doc_covers():
    doc = barking()
    assert (covered_kinds(doc), covered_kinds(barking(frames=False))) == (KINDS, ())
    set_covered_kinds(doc, ["noun", "verb"])
    assert covered_kinds(doc) == covered_kinds(doc[:1]) == SOME
    with pytest.raises(ValueError, match="'verbs' is not a kind"):
        set_covered_kinds(doc, ["verbs"])
    with pytest.raises(TypeError, match="not a Span"):
        set_covered_kinds(doc[:1], SOME)


@pytest.mark.parametrize("format", KEEPING)
def test_covered_kinds_survive(tmp_path, format):
    cases = [(kinds, frames) for frames in (True, False) for kinds in (SOME, (), KINDS)]
    source, options = draft(tmp_path, *cases), []
    if format == "up2":
        output("convert", source, tmp_path / "treebank", "--to", "conllu")
        options = ["--treebank", tmp_path / "treebank"]
    target = tmp_path / f"a.{format}"
    output("convert", source, target, "--to", format)
    output("convert", target, tmp_path / "b.spacy", *options)
    docs = read_docs(tmp_path / "b.spacy", Vocab())
    assert [(covered_kinds(doc), bool(doc._.srl_frames)) for doc in docs] == cases
    assert output("convert", tmp_path / "b.spacy", "-", "--to", "conllup").count("srl_covered") == 4


@pytest.mark.parametrize("format", ["conll09", "props"])
def test_formats_without_comments_refuse(tmp_path, format):
    arguments = "convert", draft(tmp_path, (SOME, True)), tmp_path / f"a.{format}"
    assert "may be missing (adjective, auxiliary)" in failure(*arguments)
    assert not arguments[2].exists()
    output(*arguments, "--allow-partial")
    assert [len(sentence.propositions) for sentence in read_sentences(arguments[2])] == [1]


def test_an_unannotated_sentence_does_not_become_one_without_predicates(tmp_path):
    source = saved(tmp_path, "a", UP1_EN.replace("# text = Oh!", "# propbank = no-up"))
    text = output("convert", source, "-", "--to", "conll09")
    assert cells(text, 12)[-2:] == ["? _", "? _"]
    assert [s.covered for s in read_sentences(saved(tmp_path, "b", text))] == [KINDS, ()]
    assert "line 15: predicates may be missing" in failure("convert", source, tmp_path / "c.props")


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "conllu"])
def test_an_annotated_sentence_without_predicates_covers_all_kinds(tmp_path, name):
    treebank = saved(tmp_path, "conllu") if name == "up2" else None
    _, doc = read_docs(saved(tmp_path, name), Vocab(), treebank=treebank, sentences_per_doc=1)
    assert (doc._.srl_frames, covered_kinds(doc)) == ([], KINDS)


@pytest.mark.parametrize("format", ["conll09", "props"])
def test_a_treebank_that_was_labelled_in_python_can_be_written(tmp_path, format):
    docs = list(read_docs(saved(tmp_path, "conllu"), Vocab(), sentences_per_doc=1))
    assert list(map(covered_kinds, docs)) == [(), ()]
    set_propositions(docs[0], [Proposition(1, "try.01", [Arg("ARG0", 0, 1, 0)], (0, 7))])
    write_docs(docs, stream := io.BytesIO(), format)
    assert "ARG0" in stream.getvalue().decode()


def test_docs_stored_by_0_1_0_keep_their_meaning(tmp_path):
    docs = [barking(frames=frames) for frames in (True, False, True, False)]
    for doc in docs[2:]:
        doc.user_data["srl_partial"] = True
    assert covered_kinds(docs[2]) == ()
    DocBin(store_user_data=True, docs=docs).to_disk(tmp_path / "a.spacy")
    output("convert", tmp_path / "a.spacy", tmp_path / "a.conllu")
    expected = [KINDS, KINDS, (), ()]
    assert list(map(covered_kinds, read_docs(tmp_path / "a.spacy", Vocab()))) == expected
    assert [sentence.covered for sentence in read_sentences(tmp_path / "a.conllu")] == expected


def test_a_file_saved_without_user_data_is_unannotated(tmp_path):
    DocBin(docs=[barking()]).to_disk(tmp_path / "a.spacy")
    assert list(map(covered_kinds, read_docs(tmp_path / "a.spacy", Vocab()))) == [()]


@pytest.mark.parametrize(
    "fields, expected",
    [
        ({}, KINDS),
        ({"partial": True}, ()),
        ({"covered": ["noun", "verb"]}, SOME),
        ({"partial": True, "covered": ["verb", "noun"]}, SOME),
        ({"partial": False, "covered": ["verb"]}, KINDS),
    ],
)
def test_the_fields_of_a_record(tmp_path, fields, expected):
    path = saved(tmp_path, "a.jsonl", json_line({"tokens": ["Hi"], "frames": [], **fields}))
    assert list(map(covered_kinds, read_jsonl(path, Vocab()))) == [expected]


def test_the_partial_argument():
    doc = barking()
    assert to_json(doc)["partial"]
    set_covered_kinds(doc, SOME)
    found = [to_json(doc, partial=partial) for partial in (None, True, False)]
    assert [(record["partial"], record.get("covered")) for record in found] == [
        (True, list(SOME)),
        (True, None),
        (False, None),
    ]
