"""AnCora's XML as words, a tree and frames."""

import gzip
import json
from pathlib import Path

import pytest
from ancora_sample import FILE
from user_helpers import srl

from spacy_srl.formats import ancora, ancora_corpus, read_sentences

SHARED = Path(__file__).parents[3] / "shared"


def text_of(sentence, start=0, end=None):
    words = zip(sentence.words[start:end], sentence.spaces[start:end])
    return "".join(word + " " * space for word, space in words).strip()


@pytest.fixture
def sentence():
    return next(ancora.read(FILE.encode(), "a"))


def test_words_are_those_of_a_text(sentence):
    assert text_of(sentence) == (
        "Ana Ruiz y Luis no pueden llevar a cabo la compra de la casa, que es grande, porque llegó."
    )


def test_frames(sentence):
    found = [
        (p.roleset, p.kind, {a.role: text_of(sentence, a.start, a.end) for a in p.args})
        for p in sentence.propositions
    ]
    bought = "la compra de la casa, que es grande"
    roles = {"ARG0": "Ana Ruiz y Luis", "ARG1": bought, "ARGM-CAU": "porque llegó", "V": "a cabo"}
    assert found == [
        ("llevar_a_cabo.a2", "verb", roles),
        ("compra.n1", "noun", {"ARG1": bought.removeprefix("la compra ")}),
        ("ser.c2", "verb", {"ARG1": "que", "ARG2": "grande"}),
        ("llegar.b1", "verb", {}),
    ]


def test_content_words_are_the_heads(sentence):
    arcs = zip(sentence.words, sentence.deps, sentence.heads)
    found = {f"{word}/{dep}/{sentence.words[head]}" for word, dep, head in arcs}
    expected = (
        "Ana/nsubj/llevar Ruiz/flat/Ana y/cc/Luis Luis/conj/Ana no/advmod/llevar pueden/aux/llevar "
        "llevar/root/llevar compra/obj/llevar de/case/casa casa/nmod/compra que/nsubj/grande "
        "es/cop/grande grande/acl:relcl/casa porque/mark/llegó llegó/advcl/llevar"
    )
    assert found >= set(expected.split())
    assert (sentence.pos[5], sentence.tags[5], sentence.tags[-2]) == ("AUX", "vmod", "vis")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "iso-8859-1", "utf-16"])
def test_a_file_reads_in_the_encoding_that_it_declares(tmp_path, sentence, encoding):
    text = FILE.replace("UTF-8", encoding.removesuffix("-sig")).replace("\n", "\r\n")
    (tmp_path / "a.tbf.xml").write_bytes(text.encode(encoding))
    (found,) = read_sentences(tmp_path / "a.tbf.xml")
    assert (found.words, found.propositions) == (sentence.words, sentence.propositions)


def test_a_broken_file_is_named_with_its_line(tmp_path):
    (tmp_path / "a.tbf.xml").write_text(FILE.replace("</neg>", ""), encoding="utf-8")
    result = srl("convert", tmp_path / "a.tbf.xml", tmp_path / "a.spacy")
    assert result.exit_code and "a.tbf.xml, line " in result.stderr


def test_a_folder_is_prepared(tmp_path):
    (tmp_path / "xml").mkdir()
    for i in range(10):
        (tmp_path / f"xml/{i}.tbf.xml").write_text(FILE, encoding="utf-8")
    result = srl("prepare-spanish", tmp_path / "xml", tmp_path / "out")
    assert "train: 8 sentences, 24 verbs, 8 nouns" in result.stdout
    assert [s.document for s in read_sentences(tmp_path / "out/dev.spacy")] == ["xml/8.tbf.xml"]
    assert json.loads((tmp_path / "out/roles.json").read_text())["c2"]["ARG2"] == "atr"


def test_the_verbs_of_dev_equal_the_reference():
    archives = list(SHARED.glob("mirror/gastonbujia/*/tar.gz/*"))
    if not archives:
        pytest.skip("needs AnCora in ../shared")
    files = ancora_corpus.divide(ancora_corpus.read_files(archives[0]))["dev"]
    with gzip.open(SHARED / "reference/ancora-dev.jsonl.gz") as stream:
        records = [record for record in map(json.loads, stream) if record["text"]]
    sentences = [s for name, data in files.items() for s in ancora.read(data, name)]
    for record, own in zip(records, sentences, strict=True):
        expected = [
            (roleset, [(role, record["text"][a:b].replace(" ", "")) for role, a, b in args])
            for _, roleset, args in record["frames"]
        ]
        assert expected == [
            (p.roleset, [(r, "".join(own.words[a:b])) for r, a, b, *_ in p.args if r != "V"])
            for p in own.propositions
            if p.kind == "verb"
        ]
