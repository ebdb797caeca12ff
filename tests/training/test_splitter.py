"""Training the sentence splitter."""

from random import Random

import numpy as np
import spacy
from gradients import check_gradients
from toy import toy_pipeline
from user_helpers import srl

from spacy_srl.kernels.vectors import Rows, Vectors
from spacy_srl.layers.break_scorer import BreakScorer
from spacy_srl.training.splitter.boundaries import DOUBTFUL, INSIDE, START, BoundaryLabeler
from spacy_srl.training.splitter.layouts import lay_out


def paragraphs(count):
    """An invented language, in which "Zx." is a title."""
    random, nouns = Random(0), "bolo kemi satu rina pado".split()
    names = [noun.capitalize() + "r" for noun in nouns]

    def sentence():
        a, b, c = random.choices(nouns, k=3)
        return f"{a.capitalize()} ne {b} Zx. {random.choice(names)} ta {c}."

    return [" ".join(sentence() for _ in range(3)) for _ in range(count)]


def test_boundaries_come_from_the_texts_own_statistics():
    labeler = BoundaryLabeler(line.split() for line in paragraphs(30))
    found = labeler("Bolo ne Zx. Kemir ta. Satu (ne rina. Pado) ta... Bolo".split())
    labels = dict(found[1:])
    assert (labels["Kemir"], labels["Satu"], labels["Pado)"]) == (INSIDE, START, INSIDE)
    assert labels["Bolo"] == DOUBTFUL


def test_a_layout_keeps_every_label_on_a_word():
    labeler = BoundaryLabeler(line.split() for line in paragraphs(30))
    passages = [labeler(line.split()) for line in paragraphs(3)]
    texts = set()
    for seed in range(200):
        text, labels = lay_out(passages, Random(seed))
        starts = [text[at:].split()[0] for at, label in labels.items() if label == START]
        assert len(starts) >= 9 and all(text[at].isalnum() for at in labels)
        texts.add(text)
    assert len(texts) > 50


def test_break_scorer_gradients():
    vectors = Vectors(np.random.default_rng(0).normal(size=(6, 3)))
    X = [Rows(vectors, np.array([0, 3])), Rows(vectors, np.array([1, 4]))], np.array([[1, 2]])
    check_gradients(BreakScorer(5).initialize(X=X), X, [vectors])


def test_the_command_trains_a_splitter_that_further_training_leaves(tmp_path):
    nlp, examples = toy_pipeline()
    nlp.to_disk(tmp_path / "model")
    (tmp_path / "text.txt").write_text("\n".join(paragraphs(100)))
    options = "--model", tmp_path / "model", "--steps", 60, "--output", tmp_path / "out"
    srl("train-splitter", tmp_path / "text.txt", *options)
    trained = spacy.load(tmp_path / "out")
    doc = trained("Kemi ne satu Zx. Bolor ta rina. Pado ne bolo Zx. Satur ta kemi.")
    assert [sentence[0].text for sentence in doc.sents] == ["Kemi", "Pado"]
    trained.update(examples)
    trained.to_disk(tmp_path / "later")
    files = [tmp_path / name / "srl" for name in ("out", "later")]
    assert len({(folder / "sentences.msgpack").read_bytes() for folder in files}) == 1
    assert len({(folder / "weights.msgpack").read_bytes() for folder in files}) == 2
