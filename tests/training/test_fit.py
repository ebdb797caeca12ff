"""One command from any corpus to a pipeline for plain text."""

from dataclasses import replace
from random import Random

import pytest
import spacy
from spacy.vocab import Vocab
from toy import summary, toy_doc
from user_helpers import srl

from spacy_srl.formats import read_sentences, write_docs, write_sentences
from spacy_srl.formats.annotation import Sentence
from spacy_srl.frames.records import Arg, Proposition
from spacy_srl.training.fitting.corpus import as_plain_text

GERMAN = """1\tSie\tsie\tPRON\t_\t_\t2\tnsubj\t_\t_\tA0
2\twohnt\twohnen\tVERB\t_\t_\t0\troot\tY\tlive.01\t_
3-4\tim\t_\t_\t_\t_\t_\t_
3\tin\tin\tADP\t_\t_\t5\tcase\t_\t_\t_
4\tdem\tder\tDET\t_\t_\t5\tdet\t_\t_\t_
5\tTurm\tTurm\tNOUN\t_\t_\t2\tobl\t_\t_\tAM-LOC

"""
NARROW = (
    "--components.srl.model.encoder.width 24 --components.srl.model.encoder.depth 1 "
    "--training.max_steps 90 --training.eval_frequency 90 --training.batcher.size 200 "
    "--training.dropout 0.0 --training.optimizer.learn_rate.warmup_steps 5 "
    "--training.optimizer.min_size 10000000"
)


def test_contractions_are_joined_and_roles_get_their_usual_names(tmp_path):
    (tmp_path / "a.conllu").write_text(GERMAN)
    (sentence,) = as_plain_text(read_sentences(tmp_path / "a.conllu"), spacy.blank("de"))
    assert (sentence.words, sentence.heads) == (["Sie", "wohnt", "im", "Turm"], [1, 1, 3, 1])
    assert [(a.role, a.head) for a in sentence.propositions[0].args] == [
        ("ARG0", 0),
        ("ARGM-LOC", 3),
    ]


def test_chinese_words_become_the_tokenizers_characters():
    frame = Proposition(1, "find.01", [Arg("A0", 0, 1, None), Arg("A1", 2, 3, None)], (0, 3))
    given = Sentence(["他們", "發現", "水"], heads=[1, 1, 1], deps=["nsubj", "root", "obj"])
    (found,) = as_plain_text([replace(given, propositions=[frame])], spacy.blank("zh"))
    assert (found.words, found.heads) == (list("他們發現水"), [2, 0, 2, 2, 2])
    assert not any(found.spaces) and found.predicates == [2]
    assert [a[:3] for a in found.propositions[0].args] == [
        ("ARG0", 0, 2),
        ("ARG1", 4, 5),
        ("V", 3, 4),
    ]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("corpus"), Random(0)
    docs = [toy_doc(Vocab(), random) for _ in range(40)]
    write_docs(docs, folder / "both.spacy", "spacy")
    write_docs(docs, folder / "heads.conll09", "conll09")
    write_docs(docs, folder / "spans.gold_conll", "gold_conll")
    return folder


@pytest.mark.parametrize("name", ["both.spacy", "heads.conll09", "spans.gold_conll"])
def test_the_pipeline_labels_plain_text(corpus, name, tmp_path):
    result = srl("fit", corpus / name, tmp_path, "--lang", "nl", *NARROW.split())
    assert result.exit_code == 0, result.stderr
    doc = spacy.load(tmp_path / "model")("Good Monday! The cook opened the door.")
    ((_, roleset, arguments),) = summary(doc)
    assert roleset == "open.01" and len(list(doc.sents)) == 2
    assert [a[:2] for a in arguments] == [("ARG0", "The cook"), ("ARG1", "the door")]


def test_what_cannot_be_trained_is_refused(corpus, tmp_path):
    sentences = list(read_sentences(corpus / "heads.conll09"))
    write_sentences(sentences[:20], tmp_path / "few.conll09", "conll09")
    assert "--dev" in srl("fit", tmp_path / "few.conll09", tmp_path / "a", "--lang", "nl").stderr
    assert "`xx`" in srl("fit", corpus / "both.spacy", tmp_path / "a", "--lang", "klingon").stderr
    with pytest.raises(ValueError, match="only heads"):
        as_plain_text([replace(s, heads=[]) for s in sentences], spacy.blank("nl"))
    (tmp_path / "train.spacy").write_bytes((corpus / "both.spacy").read_bytes())
    assert srl("fit", tmp_path / "train.spacy", tmp_path, "--lang", "nl").exit_code
    assert (tmp_path / "train.spacy").read_bytes() == (corpus / "both.spacy").read_bytes()


def test_a_language_without_a_model_is_told_what_there_is_and_what_to_run():
    nlp = spacy.blank("de")
    nlp.add_pipe("srl")
    with pytest.raises(ValueError, match=r"en \(small\).*spacy srl fit CORPUS OUTPUT --lang de"):
        nlp("Sie wohnt hier.")
    assert "spacy srl fit" in srl("label", "--lang", "de", "--text", "Sie wohnt hier.").stderr
