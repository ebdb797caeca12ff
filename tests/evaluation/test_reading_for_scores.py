"""The quick reader of .spacy files gives what the general one gives."""

import json

import pytest
from format_samples import SAMPLES, failure, output, saved
from spacy.tokens import Doc
from user_helpers import ENGLISH, story, with_frames

from spacy_srl.evaluation.reading import read_for_scoring
from spacy_srl.formats import read_sentences, write_docs
from spacy_srl.frames.coverage import set_covered_kinds
from spacy_srl.frames.records import Arg, Proposition, get_propositions, set_propositions
from spacy_srl.frames.text import set_sentence_starts


def essentials(sentences):
    return [(s.words, s.heads, s.propositions, s.covered, s.where) for s in sentences]


def two_sentences():
    go = Proposition(1, "go.01", [Arg("ARG0", 0, 1, 0, 0.5)], (0, 3), "verb", 0.25)
    walk = Proposition(5, "walk.01", [Arg("ARG0", 3, 5, None)], (3, 7), "noun")
    doc = with_frames("We go. The dog's walk", go, walk)
    set_sentence_starts(doc, [0, 3])
    return doc


def merged():
    doc = two_sentences()
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[4:6])
    return doc


@pytest.mark.parametrize("name", ["conll09", "props", "gold_conll", "up1-en", None])
def test_a_usual_corpus_is_read_without_docs(tmp_path, monkeypatch, name):
    path = tmp_path / "corpus.spacy"
    if name:
        output("convert", saved(tmp_path, name, SAMPLES[name] * 4), path)
    else:
        docs = [two_sentences(), ENGLISH("No frames"), two_sentences()]
        set_covered_kinds(docs[1], ["verb"])
        write_docs(docs, path, "spacy")
    monkeypatch.delattr("spacy_srl.evaluation.reading.read_sentences")
    assert essentials(read_for_scoring(path)) == essentials(read_sentences(path))


@pytest.mark.parametrize(
    "make",
    [
        story,
        merged,
        lambda: two_sentences()[3:].as_doc(copy_user_data=True),
        lambda: two_sentences()[:3].as_doc(copy_user_data=True),
        lambda: with_frames("We go. The dog's walk", *get_propositions(two_sentences())),
        lambda: Doc(ENGLISH.vocab),
    ],
)
def test_other_files_read_the_same(tmp_path, make):
    path = tmp_path / "corpus.spacy"
    write_docs([two_sentences(), make(), two_sentences()], path, "spacy")
    assert essentials(read_for_scoring(path)) == essentials(read_sentences(path))


def test_a_damaged_file_is_named(tmp_path):
    path = saved(tmp_path, "corpus.spacy", "no Docs")
    assert "corpus.spacy is not a .spacy file" in failure("score", path, path)


@pytest.mark.parametrize("covered, predicted", [(["verb"], 1), (["verb", "noun"], 2)])
def test_only_a_kind_that_gold_covers_can_be_wrong(tmp_path, covered, predicted):
    gold, paths = two_sentences(), (tmp_path / "gold.spacy", tmp_path / "system.spacy")
    set_propositions(gold, get_propositions(gold)[:1])
    set_covered_kinds(gold, covered)
    for doc, path in zip((gold, two_sentences()), paths):
        write_docs(doc, path, "spacy")
    found = json.loads(output("score", *paths, "--unit", "spans", "--json"))
    assert found["arguments"]["predicted"] == found["predicates"]["predicted"] == predicted
