"""A teacher's alternatives, the choice of sentences for it, long lists, and `adapt`."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest
import spacy
from spacy.strings import StringStore
from spacy.training import Example
from toy import summary, toy_doc, toy_examples, toy_pipeline
from user_helpers import srl

from spacy_srl.batch.batch import Arguments
from spacy_srl.batch.gold import as_spaced_text, read_gold
from spacy_srl.frames.records import get_propositions, set_propositions
from spacy_srl.kernels.arrays import objects
from spacy_srl.layers.losses import soft_cross_entropy
from spacy_srl.stages.learning import learn
from spacy_srl.stages.prediction import Options
from spacy_srl.training.lists import with_long_lists
from spacy_srl.training.muon import make_muon
from spacy_srl.training.silver import read_shard
from spacy_srl.training.styles import load_styles
from spacy_srl.training.subjects import with_understood_subjects
from spacy_srl.training.teacher import hardest_sentences
from spacy_srl.vocabulary.inventory import Inventory

EASY = "She sold the car. He bought the car. She sold the house. He bought the house."
HARD = "Fares cut as rival carriers' losses mount on talk of a squeeze by lenders."


@pytest.fixture(scope="module")
def bundled():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    return nlp


def rows(arguments):
    names = "predicate", "role", "start", "end"
    return list(zip(*(getattr(arguments, name).tolist() for name in names)))


def test_the_soft_loss_has_the_right_gradient():
    scores, step = np.random.default_rng(0).normal(size=(2, 4, 3))
    answers = (
        np.array([0, 0, 2, 2, 3]),
        np.array([1, 2, 0, 0, 1]),
        np.array([0.7, 0.3, 0.2, 0.1, 1]),
    )
    above, below = (soft_cross_entropy(scores + h * step, *answers)[0] for h in (1e-6, -1e-6))
    gradient = soft_cross_entropy(scores, *answers)[1]
    assert (gradient * step).sum() == pytest.approx((above - below) / 2e-6)
    assert not gradient[1].any()


def test_alternatives_hold_the_chosen_arguments_and_add_up_to_one_at_most(bundled):
    label, docs = bundled.get_pipe("srl").label, [bundled.make_doc(f"{EASY} {HARD}")]
    chosen, offered = (label(docs, Options(alternatives=on)).arguments for on in (False, True))
    assert set(rows(chosen)) < set(rows(offered))
    assert np.bincount(offered.predicate * 100 + offered.head, offered.score).max() < 1.0001


@pytest.mark.parametrize("soft, wanted", [(True, [0.6, 0.2]), (False, [0.5, 0.5])])
def test_a_student_learns_the_probabilities_only_of_a_teacher(soft, wanted):
    nlp, _ = toy_pipeline(20)
    model, inventory = nlp.get_pipe("srl").model, nlp.get_pipe("srl").inventory
    model.labeler.temperature = 1.0
    doc = toy_doc(nlp.vocab, Random(2), 1)
    assert len(doc) == 6
    places = np.array([[3, 3], [5, 5], [4, 4]])
    offered = Arguments(np.zeros(2, int), objects(["ARG1", "ARG0"]), *places, np.array([0.6, 0.2]))
    words, gold = as_spaced_text(read_gold([Example(doc, doc)], inventory).with_arguments(offered))
    optimizer = make_muon(np.linspace(0.01, 0, 300).tolist())
    spacy.util.fix_random_seed(0)
    for layer in model.walk():
        layer.attrs.update({k: 0.0 for k in ("dropout_rate", "word_dropout") if k in layer.attrs})
    for _ in range(300):
        learn(model, words, gold, soft=soft)
        model.finish_update(optimizer)
        optimizer.step_schedules()
    found = nlp.get_pipe("srl").label([doc], Options(alternatives=True)).arguments
    scores = dict(zip(rows(found), found.score))
    assert [scores[row] for row in rows(offered)] == pytest.approx(wanted, abs=0.05)


def test_the_teacher_gets_the_sentences_that_the_student_doubts(bundled, tmp_path):
    doc = bundled.make_doc(f"{EASY} {HARD} {EASY}")
    batch = bundled.get_pipe("srl").label([doc], Options(alternatives=True))
    assert hardest_sentences(batch, 0.2).tolist() == [4]
    assert hardest_sentences(batch, 1.0).tolist() == list(range(9))
    (tmp_path / "a.txt").write_text(doc.text)
    done = srl("teach", "small", tmp_path / "a.txt", "--share", "0.2", "-o", tmp_path / "shards")
    assert done.exit_code == 0, done.output
    shard = read_shard(tmp_path / "shards" / "000000.npz", StringStore(), Inventory())
    assert [shard.strings[key] for key in shard.columns["ORTH"]] == [t.text for t in bundled(HARD)]


@pytest.mark.parametrize("seed", range(8))
def test_a_long_list_leaves_trees_and_frames_whole(bundled, seed):
    text = "The old baker sold bread, milk and eggs to the school. A dog chased the cat on Monday."
    batch = bundled.get_pipe("srl").label([bundled.make_doc(text)], Options())
    batch = replace(batch, columns=batch.columns | {"old": np.arange(len(batch))})
    grown = with_long_lists(batch, 1.0, np.random.default_rng(seed))
    assert len(grown) == grown.lengths.sum() > len(batch) + 5
    assert (grown.sentence[grown.heads] == grown.sentence).all()
    assert grown.tree.is_root.sum() == 2
    old, before, after = grown.columns["old"], batch.arguments, grown.arguments
    assert old[grown.predicates.token].tolist() == batch.predicates.token.tolist()
    assert old[after.head].tolist() == before.head.tolist()
    assert old[after.start].tolist() == before.start.tolist()
    for tree, args in (batch.tree, before), (grown.tree, after):
        assert (tree.right[args.head] + 1).tolist() == args.end.tolist()


def test_adapt_learns_the_teachers_conventions_from_text_alone(tmp_path):
    def renamed(vocab):
        examples = toy_examples(vocab)
        for doc in (example.reference for example in examples):
            frames = get_propositions(doc)
            other = [
                [a._replace(role=a.role.replace("TMP", "LOC")) for a in p.args] for p in frames
            ]
            set_propositions(doc, [p._replace(args=args) for p, args in zip(frames, other)])
        return examples

    teacher, _ = toy_pipeline(60, examples=renamed)
    teacher.to_disk(tmp_path / "teacher")
    lines = [toy_doc(teacher.vocab, Random(seed)).text for seed in range(40)]
    command = "adapt", tmp_path / "a.txt", "--lines", "--teacher", tmp_path / "teacher", "-o"
    (tmp_path / "a.txt").write_text("\n".join(lines[:3]))
    assert "It takes at least 50" in srl(*command, tmp_path / "few").output
    (tmp_path / "a.txt").write_text("\n".join(lines))
    done = srl(*command, tmp_path / "run")
    assert done.exit_code == 0 and "held out" in done.output, done.output
    ((_, _, args),) = summary(spacy.load(tmp_path / "run/model")("The door was opened on Friday."))
    assert ("ARGM-LOC", "on Friday", "Friday") in args


SUBJECTS = load_styles("en").subjects


@pytest.mark.parametrize(
    "text, wanted",
    [
        ("Before signing the lease, Maria called her lawyer.", [("ARG0", "Maria")]),
        ("The guests slept after arriving.", [("ARG1", "The guests")]),
        ("They thanked the nurse for signing the form.", [("ARG0", "the nurse")]),
        ("The deal was closed by signing the form.", []),
        ("They used a pen for signing the form.", []),
        ("He left before she signed the form.", []),
    ],
)
def test_a_gerund_gets_its_understood_subject(bundled, text, wanted):
    docs = [bundled.make_doc(line) for line in (text, "He signed the note.", "She arrived.")]
    batch = bundled.get_pipe("srl").label(docs, Options())
    is_gerund = batch.has("TAG", ["VBG"])[batch.predicates.token[batch.arguments.predicate]]
    is_before = batch.arguments.head < batch.predicates.token[batch.arguments.predicate]
    batch.arguments = batch.arguments[~is_gerund | ~(is_before | (batch.arguments.role == "ARG0"))]
    added = set(rows(with_understood_subjects(batch, **SUBJECTS).arguments))
    added -= set(rows(batch.arguments))
    assert [(role, docs[0][start:end].text) for _, role, start, end in added] == wanted
