"""The forms that real corpora take, none of which may lose its frames."""

import re

import pytest
from format_samples import (
    CONLL09,
    FIPB,
    ONTONOTES,
    SAMPLES,
    TREEBANK,
    UP1_EN,
    cells,
    failure,
    output,
    saved,
    tabbed,
)
from spacy.vocab import Vocab

from spacy_srl.formats import detect_format, output_format, read_docs, read_sentences, write_docs
from spacy_srl.formats.frame_files import parse_frame_files
from spacy_srl.frames.records import KINDS


def propositions(path, **options):
    return [sentence.propositions for sentence in read_sentences(path, **options)]


def merged(folder):
    up2 = saved(folder, "up2"), "-", "--treebank", saved(folder, "conllu")
    return output("convert", *up2, "--to", "conllup")


@pytest.mark.parametrize(
    "name", ["a.v4_gold_conll", "a.v9_auto_conll.gz", "a.gold_parse_conll", "A.GOLD_SKEL"]
)
def test_the_suffixes_of_ontonotes(name):
    assert output_format(name, "") == "gold_conll"


def test_label_takes_an_ontonotes_file_for_a_corpus(tmp_path):
    labelled = output("label", saved(tmp_path, "a.v4_gold_conll", ONTONOTES))
    assert cells(labelled, 0, 6) == cells(ONTONOTES, 0, 6)


def test_part_minus_one_keeps_its_frames_but_covers_nothing(tmp_path):
    text = ONTONOTES.replace("notes/a\t0", "notes/a\t-1")
    path = saved(tmp_path, "a", text)
    first, second = read_sentences(path)
    assert (len(first.propositions), first.covered, second.unannotated) == (2, (), True)
    assert output("convert", path, "-") == text
    labelled = output("label", saved(tmp_path, "a.gold_conll", text), "--predicates", "detect")
    assert set(cells(labelled, 1, 2)) == {"0"}


def test_gaps_in_token_numbers(tmp_path):
    text = re.sub(r"\t0\t(\d)\t", lambda found: f"\t0\t{2 * int(found[1]) + 1}\t", ONTONOTES)
    path = saved(tmp_path, "a", text)
    assert propositions(path) == propositions(saved(tmp_path, "ontonotes"))
    assert output("convert", path, "-") == text


def test_a_dash_is_an_empty_cell_in_conll09(tmp_path):
    text = re.sub(r"(?<=\t)_(?=\s)", "-", CONLL09).replace("!\t!\t!", "-\t-\t-")
    path = saved(tmp_path, "a", text)
    assert propositions(path) == propositions(saved(tmp_path, "conll09"))
    first, second = read_sentences(path)
    assert first.feats == ["Sg", *[""] * 6] and first.predicates == [1, 3]
    assert (second.words, second.lemmas, second.covered) == (["Oh", "-"], ["oh", "-"], KINDS)


@pytest.mark.parametrize("format", ["conll09", "gold_conll", "props"])
def test_no_cell_has_a_space_where_scorers_split_at_spaces(tmp_path, format):
    text = UP1_EN.replace("Zoë", "Zoë\xa0Li Na").replace("look_up", "look up")
    written = output("convert", saved(tmp_path, "a", text), "-", "--to", format)
    assert all(line.split() == line.split("\t") for line in written.splitlines() if line)
    assert "look_up" in written and (format == "props" or "Zoë_Li_Na" in written)


@pytest.mark.parametrize("change", [("", ""), ("UP:PRED", "UP:PREDS"), ("global.columns", "note")])
def test_up2_merged_with_its_treebank(tmp_path, change):
    text = merged(tmp_path)
    assert cells(text, 0, 10) == cells(TREEBANK, 0, 10)
    path = saved(tmp_path, "a.conllup", text.replace(*change))
    stand_off = propositions(tmp_path / "up2", treebank=tmp_path / "conllu")
    assert (detect_format(path), propositions(path)) == ("conllup", stand_off)
    assert output_format("b.conllup", "conllup") == "conllup"


def test_conllu_plus_in_any_order_gains_role_columns(tmp_path):
    text = tabbed("# global.columns = FORM ID UPOS\nDogs 1 NOUN\nbark 2 VERB")
    (sentence,) = read_sentences(saved(tmp_path, "a.conllup", text))
    assert (sentence.words, sentence.pos) == (["Dogs", "bark"], ["NOUN", "VERB"])
    assert sentence.unannotated
    header, *rows = output("label", tmp_path / "a.conllup").splitlines()
    assert header == "# global.columns = FORM ID UPOS UP:PRED UP:ARGHEADS UP:ARGSPANS"
    assert [row.split("\t")[:3] for row in rows[:2]] == [
        ["Dogs", "1", "NOUN"],
        ["bark", "2", "VERB"],
    ]


def test_the_finnish_propbank(tmp_path):
    with_roles, without = FIPB.replace("4:PBArg_1", "4:PBArgM_tmp").strip().split("\n\n")
    path = saved(tmp_path, "a.conllu", f"{without}\n\n{with_roles}\n\n")
    first, second = read_sentences(path)
    assert (first.covered, first.propositions) == (KINDS, [])
    assert [arg.role for arg in second.propositions[1].args] == ["ARG0", "ARGM-TMP", "C-V"]
    output("convert", path, tmp_path / "b.conllu")
    assert (tmp_path / "b.conllu").read_bytes() == path.read_bytes()
    other = output("convert", path, "-", "--to", "up1-en")
    assert "PB" not in other and "4:nsubj" in other


@pytest.mark.parametrize(
    "text, options, sign",
    [
        (TREEBANK.replace("2:nsubj", "Arg0:2"), [], "line 4: 'Arg0:2'"),
        (TREEBANK.replace("2:nsubj", "2:nsubj|2:A0"), [], "line 4: '2:A0'"),
        (TREEBANK.replace("SpaceAfter=No", "Roleset=up.01"), [], "line 10: 'Roleset=up.01'"),
        (FIPB, ["--from", "up1-en"], "line 2: '2:PBArg_0'"),
        (tabbed("- (ARG0*) -\nbark (V*) -"), [], r"line 1: '\(ARG0\*'"),
    ],
)
def test_roles_that_are_not_read_are_an_error(tmp_path, text, options, sign):
    error = failure("convert", saved(tmp_path, "a", text), tmp_path / "a.spacy", *options)
    assert re.search(f"{sign} looks like part of a frame", error), error
    assert not (tmp_path / "a.spacy").exists()


def test_a_treebank_without_roles_still_reads(tmp_path):
    text = TREEBANK.replace("SpaceAfter=No", "Gloss=go.3|Translit=A4").replace("Zoë", "A1")
    assert propositions(saved(tmp_path, "a", text)) == [[], []]
    text = TREEBANK.replace("2:nsubj", "Arg0:2")
    assert propositions(saved(tmp_path, "a", text), format="conllu") == [[], []]


def test_spans_and_names_as_strings_can_be_written(tmp_path):
    (doc,) = read_docs(str(saved(tmp_path, "props")), Vocab())
    for docs in doc, doc.sents:
        write_docs(docs, str(tmp_path / "a"), "props")
        assert (tmp_path / "a").read_text(encoding="utf-8") == SAMPLES["props"]


def test_frame_files_before_release_3_4_keep_their_links():
    xml = b"""<frameset><predicate lemma="zap"><roleset id="zap.01" name="hit" vncls="18.1">
      <aliases>
        <alias framenet="Impact Cause_harm" pos="v" verbnet="hit-18.1">zap</alias>
        <alias framenet="Impact" pos="n" verbnet="-">zapping</alias>
      </aliases>
      <roles><role n="0"><vnrole vncls="18.1" vntheta="agent"/></role></roles>
    </roleset></predicate></frameset>"""
    roleset = parse_frame_files({"zap.xml": xml}).rolesets["zap.01"]
    assert (roleset.verbnet, roleset.framenet) == (("hit-18.1", "18.1"), ("Impact", "Cause_harm"))
    assert roleset.roles[0].verbnet == (("18.1", "agent"),)
