import gzip
import io
import re

import pytest
from format_samples import CONLL09, PROPS, SAMPLES, UP1_EN, cells, failure, output, saved, tabbed
from spacy.tokens import Doc
from spacy.vocab import Vocab

from spacy_srl.formats import detect_format, read_docs, read_sentences, write_docs
from spacy_srl.formats.annotation import doc_tree, span_heads
from spacy_srl.formats.docs import to_sentences
from spacy_srl.formats.jsonl import json_line, to_json
from spacy_srl.frames.coverage import is_partial
from spacy_srl.frames.records import (
    Arg,
    Proposition,
    get_propositions,
    marked_predicates,
    set_propositions,
)

ANNOTATED = [name for name in SAMPLES if name != "conllu"]
HEADS_ONLY = ("conll09", "up1", "up1-en", "fipb")


def options(folder, name):
    return ["--treebank", saved(folder, "conllu")] if name == "up2" else []


def docs_of(folder, name, text=None, **keywords):
    if name == "up2":
        keywords["treebank"] = saved(folder, "conllu")
    return list(read_docs(saved(folder, name, text), Vocab(), **keywords))


def written(docs, format):
    stream = io.BytesIO()
    write_docs(docs, stream, format)
    return stream.getvalue().decode()


@pytest.mark.parametrize("name", ANNOTATED)
def test_every_format_gives_the_same_frames(tmp_path, name):
    (doc,) = docs_of(tmp_path, name)
    assert detect_format(tmp_path / name) == name.replace("ontonotes", "gold_conll")
    assert [len(sentence) for sentence in doc.sents] == [7, 2]
    assert marked_predicates(doc) == [1, 3] and not is_partial(doc)
    tried, look = doc._.srl_frames
    assert (tried.roleset, look.roleset) == (
        ("", "") if name == "props" else ("try.01", "look_up.05")
    )
    assert [(a.role, a.span.start) for a in look.arguments] == [("ARG0", 0), ("ARG1", 4)]
    assert [token.i for token in look.particles] == [5]
    span = tried.get("ARG1").span
    assert (span.start, span.end) == ((3, 4) if name in HEADS_ONLY else (2, 6))


@pytest.mark.parametrize("name", ANNOTATED)
@pytest.mark.parametrize("between", ["a.spacy", "a.spacy.gz"])
def test_to_spacy_and_back_changes_nothing(tmp_path, name, between):
    output("convert", saved(tmp_path, name), tmp_path / between, *options(tmp_path, name))
    output("convert", tmp_path / between, tmp_path / "back.gz")
    assert gzip.decompress((tmp_path / "back.gz").read_bytes()).decode() == SAMPLES[name]
    assert output("convert", tmp_path / "back.gz", "-", *options(tmp_path, name)) == SAMPLES[name]


@pytest.mark.parametrize("name", ANNOTATED)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("\t", "   "),
        lambda text: "\n" + text.replace("\n\n", "\n \n\n"),
        lambda text: text.replace("\n", "\t\t\n").rstrip(),
    ],
)
def test_a_resaved_file_reads_like_a_clean_one(tmp_path, name, resave):
    (tmp_path / "resaved").write_bytes(resave(SAMPLES[name]).encode())
    assert output("convert", tmp_path / "resaved", "-", *options(tmp_path, name)) == SAMPLES[name]


def test_between_formats(tmp_path):
    up2 = [saved(tmp_path, "up2"), "-", *options(tmp_path, "up2"), "--to"]
    assert output("convert", *up2, "up1-en") == UP1_EN
    assert output("convert", *up2, "conllu") == SAMPLES["conllu"]
    assert output("convert", *up2, "props") == PROPS
    assert cells(output("convert", *up2, "conll09"), 12) == cells(CONLL09, 12)
    assert cells(output("convert", *up2, "gold_conll"), 7) == cells(SAMPLES["gold_conll"], 7)
    heads_only = output("convert", saved(tmp_path, "conll09"), "-", "--to", "props")
    assert cells(heads_only, 1, 2)[:5] == ["(ARG0*)", "(V*)", "*", "(ARG1*)", "*"]


def test_a_conllu_name_keeps_the_layout(tmp_path):
    output("convert", saved(tmp_path, "up1"), tmp_path / "a.spacy")
    output("convert", tmp_path / "a.spacy", tmp_path / "a.conllu")
    assert (tmp_path / "a.conllu").read_text(encoding="utf-8") == SAMPLES["up1"]


def test_syntax_and_spacing(tmp_path):
    (doc,) = docs_of(tmp_path, "up1-en")
    assert doc.text == "Zoë tried to look it up. Oh! " and doc.user_data["id"] == "notes-a"
    token = doc[0]
    found = token.lemma_, token.pos_, token.tag_, str(token.morph), token.dep_, token.head.i
    assert found == ("Zoë", "PROPN", "NNP", "Number=Sing", "nsubj", 1)
    assert str(docs_of(tmp_path, "conll09")[0][0].morph) == "Feat=Sg"


def test_several_roots_are_one_sentence_and_come_back(tmp_path):
    (doc,) = docs_of(tmp_path, "conll09", syntax="predicted")
    assert (doc[0].lemma_, doc[0].tag_) == ("zoë", "NN")
    assert [len(sentence) for sentence in doc.sents] == [7, 2]
    assert (doc[3].head.i, doc[3].dep_) == (1, "root")
    assert cells(written([doc], "up1"), 6, 7)[:7] == list("2040444")
    assert written([doc], "conll09") == CONLL09


def test_a_root_is_its_own_head_and_heads_its_span(tmp_path):
    sentence = next(read_sentences(saved(tmp_path, "conll09"), syntax="predicted"))
    assert sentence.heads == [1, 1, 3, 3, 3, 3, 3]
    assert span_heads(sentence.heads, 0, 5) == [1, 3]
    doc = Doc(Vocab(), ["Go", "\n", "on", "now"], heads=[1, 1, 3, 1], deps=["dep"] * 4)
    assert doc_tree(doc) == [1, 1, 3, 1]
    # Without the whitespace that they hung on, two tokens are roots.
    assert [sentence.heads for sentence in to_sentences(doc)] == [[0, 2, 2]]


@pytest.mark.parametrize("tail", [[], ["_"]])
def test_blind_conll09(tmp_path, tail):
    def blind(row):
        kept = ["_" if k in (2, 4, 6, 8, 10) else cell for k, cell in enumerate(row[:13])]
        return "\t".join(kept + tail) if row[0] else ""

    text = "\n".join(blind(line.split("\t")) for line in CONLL09.split("\n"))
    docs = docs_of(tmp_path, "blind", text)
    doc = docs[0]
    assert marked_predicates(doc) == [1, 3] and is_partial(doc) and not get_propositions(doc)
    assert (doc[0].tag_, doc[6].head.i) == ("NN", 3)
    assert cells(written(docs, "conll09"), 12)[:2] == ["_ _", "Y _"]
    set_propositions(doc, [Proposition(i, "", [Arg("A0", 0, 1, 0)], (0, 7)) for i in (1, 3)])
    labelled = written(docs, "conll09")
    assert cells(labelled, 0, 13) == cells(text, 0, 13)
    assert cells(labelled, 13)[:2] == ["_ A0 A0", "try.XX _ _"]


def test_blind_props_and_their_words(tmp_path):
    words = saved(tmp_path, "words", "#\ntried\nto\nlook\nit\nup\n.\n\nOh\n!\n")
    blind = re.sub(r"\t.*", "", PROPS)
    doc, _ = docs_of(tmp_path, "blind", blind, treebank=words, need_words=True)
    assert doc.text == "# tried to look it up . " and marked_predicates(doc) == [1, 3]
    with pytest.raises(ValueError, match="has no words.*--treebank"):
        docs_of(tmp_path, "props", need_words=True)


def test_props_with_columns_in_front(tmp_path):
    text = tabbed("Dogs NNS (S(NP*) - (A0*)\nbark VBP (VP*)) bark (V*)\n\nOh UH (X*) -")
    (doc,) = docs_of(tmp_path, "full", text)
    assert repr(doc._.srl_frames) == "[('bark', A0='Dogs')]"
    assert written([doc], "props") == text


@pytest.mark.parametrize("name", ANNOTATED)
def test_new_frames_replace_only_the_role_columns(tmp_path, name):
    (doc,) = docs_of(tmp_path, name)
    doc[0].tag_ = "changed by the host"
    set_propositions(doc, [Proposition(7, "oh.01", [Arg("A1", 8, 9, 8)], (7, 9))])
    text = written([doc], detect_format(tmp_path / name))
    keep = {"conll09": 12, "up1-en": 10, "up1": 8, "up2": 1, "props": 0, "conllup": 5}.get(name, 6)
    assert cells(text, 0, keep) == cells(SAMPLES[name], 0, keep)
    (frame,) = docs_of(tmp_path, name, text)[0]._.srl_frames
    assert (frame.predicate.i, frame.get("A1").span.start) == (7, 8)


@pytest.mark.parametrize("head, expected", [(None, ["A1", "A1"]), (5, ["_", "A1"])])
def test_a_span_has_all_its_heads_unless_it_names_one(tmp_path, head, expected):
    (doc,) = docs_of(tmp_path, "up1")
    set_propositions(doc, [Proposition(3, "look.01", [Arg("A1", 4, 6, head)], (0, 7))])
    assert cells(written([doc], "conll09"), 14)[4:6] == expected


@pytest.mark.parametrize(
    "column, args",
    [
        ("* (V* *)", [("V", 2, 3)]),
        ("(V* * *)", [("V", 0, 1), ("V", 2, 3)]),
        ("(V*) (C-V*) *", [("V", 0, 1), ("C-V", 1, 2)]),
        ("* (A0(V*)) *", [("A0", 1, 2)]),
    ],
)
def test_the_predicate_is_taken_out_of_v_and_put_back(tmp_path, column, args):
    text = tabbed("\n".join(map(" ".join, zip(["-", "go", "-"], column.split()))))
    (doc,) = docs_of(tmp_path, "props", text)
    assert [arg[:3] for arg in get_propositions(doc)[0].args] == args
    assert written([doc], "props") == text


def test_unannotated_sentences_are_docs_of_their_own(tmp_path):
    text = UP1_EN.replace("# sent_id = notes-a-0002", "# propbank = no-up\n# sent_id = b")
    docs = docs_of(tmp_path, "up", text)
    assert list(map(is_partial, docs)) == [False, True]
    assert written(docs, "up1-en") == text
    assert all(sentence.unannotated for sentence in read_sentences(saved(tmp_path, "conllu")))


def test_several_roles_on_one_head(tmp_path):
    text = CONLL09.replace("ARG0\tARG0", "ACT|PAT\tARG0")
    (doc,) = docs_of(tmp_path, "czech", text)
    assert [a.role for a in doc._.srl_frames[0].arguments] == ["ACT", "PAT", "ARG1"]
    assert written([doc], "conll09") == text


def test_docs_from_text_lose_their_whitespace(tmp_path):
    doc = Doc(Vocab(), ["\n", "Hi", "Dogs", "\t", "bark"], [False, True, False, False, False])
    set_propositions(doc, [Proposition(4, "bark.01", [Arg("ARG0", 2, 3, 2)], (2, 5))])
    path = saved(tmp_path, "labelled.jsonl", json_line(to_json(doc, partial=False)))
    assert output("convert", path, "-", "--to", "up1-en") == tabbed("""
# sent_id = 1
# text = Hi
1 Hi _ _ _ _ _ _ _ _ _

# sent_id = 2
# text = Dogs bark
1 Dogs _ _ _ _ _ _ _ _             _       ARG0
2 bark _ _ _ _ _ _ _ SpaceAfter=No bark.01 V
""")


@pytest.mark.parametrize(
    "name, old, new, message",
    [
        ("conll09", "\tobj\tobj\t_\t_\t_\tARG1", "", "line 5: the row is cut short"),
        ("conll09", "\t_\tC-V", "\t_", "line 6: the row has 1 role column.*2 predicate"),
        ("conll09", "0\t0\troot\troot\tY", "4\t4\troot\troot\tY", "line 2: the tree has a cycle"),
        ("conll09", "0\t0\troot\troot\tY", "2\t2\troot\troot\tY", "line 2: the tree has a cycle"),
        ("conll09", "4\t4\tobj", "9\t4\tobj", "line 5: the head '9' is not a number from 0 to 7"),
        ("conll09", "\n\n1", "\n1", "line 8: expected token 8.*blank line"),
        ("conll09", "\tTO\tTO", "\t\tTO", "line 3: column 5 is empty"),
        ("up1-en", "\tC-V", "\tC-V\t_", "line 10: the row has 3 role column"),
        ("up1", "\tY\ttry", "\tyes\ttry", "line 3: column 9 must be Y or _"),
        ("up2", "3-6", "3-9", "line 4: 'ARG1:3-9' does not lie in"),
        ("up2", "ARG1:4", "ARG1", "line 4: 'ARG1' is not an argument"),
        ("up2", "0002", "0003", "line 12: the treebank has no sentence notes-a-0003.*UD 2.9"),
        ("up2", "7\t_\t_\t_\n", "", "line 3: 6 tokens, but .* has 7"),
        ("conllup", "\tname", "", "line 3: the row has 8 columns, not the 9 of ID FORM"),
        ("conllup", "UP:PRED", "SENSE", "line 3: the column NOTE is not read"),
        ("fipb", "4:PBArg_1", "9:PBArg_1", "line 6: '9:PBArg_1' is not a role"),
        ("gold_conll", "\n\nnotes", "\nnotes", "line 8: expected token 7.*blank line"),
        ("up1-en", "# text = Oh!", "# srl_covered = verbs", "line 15: .*'verbs' is not a kind"),
        ("props", "\t*)", "\t*", r"line 3: the bracket \(ARG1 is never closed"),
        ("props", "(ARG1*\t", "*\t", "line 6: .* closes a bracket that is not open"),
        ("props", "\t(C-V*)", "", "line 6: the row has 1 role column"),
        ("props", "look_up", "-", "line 1: the row has 2 role column.*1 predicate"),
        ("props", "\n-\n-", "\n-\noh", "line 9: the sentence has predicates but no role columns"),
        ("gold_conll", "(C-V*)", "C-V", "line 6: 'C-V' is not a role cell"),
        ("gold_conll", "\t*))\t-\t-\n", "\n", "line 10: the row is cut short"),
        ("ontonotes", "\t(2)", "", "line 6: the row has 1 role column"),
    ],
)
def test_a_broken_file_is_named_and_nothing_is_written(tmp_path, name, old, new, message):
    assert old in SAMPLES[name]
    path = saved(tmp_path, name, SAMPLES[name].replace(old, new, 1))
    for target in ("out/a.spacy", "out/a.props"):
        error = failure("convert", path, tmp_path / target, *options(tmp_path, name))
        assert re.search(f"{re.escape(str(path))}, {message}", error), error
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.conll09", b"", "holds no sentences"),
        ("a.txt", b"Just some prose.\n", "Cannot tell the format"),
        ("a.txt", CONLL09.encode("latin-1"), "not UTF-8"),
        ("a.gz", gzip.compress(CONLL09.encode())[:-20], "not a complete gzip file"),
        ("a.spacy", b"text", "not a .spacy file"),
        ("a.txt", SAMPLES["up2"].encode(), "--treebank"),
        ("a.txt", PROPS.encode(), "no dependency tree"),
    ],
)
def test_unusable_files(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    assert message in failure("convert", tmp_path / name, tmp_path / "out.conll09")
    assert [path.name for path in tmp_path.iterdir()] == [name]


def test_a_stream_gets_nothing_of_a_broken_file(tmp_path):
    path, stream = saved(tmp_path, "a", CONLL09 * 4 + "1\tcut\n"), io.BytesIO()
    with pytest.raises(ValueError, match="line 45"):
        write_docs(read_docs(path, Vocab()), stream, "conll09")
    assert not stream.getvalue()
