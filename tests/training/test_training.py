from importlib.metadata import distribution

import pytest
import spacy
import srsly
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, fix_random_seed
from toy import small_model, summary, toy_examples, toy_pipeline

from spacy_srl.batch.gold import read_gold
from spacy_srl.frames.coverage import set_covered_kinds
from spacy_srl.frames.records import KINDS, Arg, Proposition, set_propositions
from spacy_srl.pipeline.scorer import score
from spacy_srl.vocabulary.lexicon import Lexicon

TEXT = "A nurse lifted up a crate and smiled. The door was painted on Friday."
FRAMES = [
    ("lifted", "lift.02", [("ARG0", "A nurse", "nurse"), ("ARG1", "a crate", "crate")]),
    ("smiled", "smile.01", [("ARG0", "A nurse", "nurse")]),
    ("painted", "paint.01", [("ARG1", "The door", "door"), ("ARGM-TMP", "on Friday", "Friday")]),
]


@pytest.fixture(scope="module")
def trained():
    return toy_pipeline(100)[0]


def test_every_entry_point_loads():
    points = distribution("spacy_srl").entry_points
    assert len(points) > 30 and all(callable(point.load()) for point in points)


def test_overfit_and_reload(trained, tmp_path):
    assert summary(trained(TEXT)) == FRAMES
    scores = trained.evaluate(toy_examples(trained.vocab, seed=1))
    assert scores["srl_span_f"] == scores["srl_predicate_f"] == 1  # auxiliaries included
    trained.to_disk(tmp_path)
    assert summary(spacy.load(tmp_path)(TEXT)) == FRAMES


def test_training_is_seeded():
    first, second = (toy_pipeline(3)[0].get_pipe("srl").to_bytes() for _ in range(2))
    assert first == second


def test_a_tok2vec_serves_as_the_encoder():
    tok2vec = {"@architectures": "spacy.HashEmbedCNN.v2", "width": 24, "depth": 2}
    tok2vec |= {"embed_size": 200, "window_size": 1, "maxout_pieces": 2, "subword_features": True}
    encoder = {"@architectures": "spacy_srl.Tok2VecEncoder.v1"}
    encoder["tok2vec"] = tok2vec | {"pretrained_vectors": None}
    nlp, examples = toy_pipeline(60, small_model() | {"encoder": encoder})
    assert nlp.evaluate(examples)["srl_span_f"] > 0.95


def annotated(nlp, words, predicate, roleset, *args):
    doc = Doc(nlp.vocab, words.split())
    args = [Arg(*arg, None) for arg in args]
    set_propositions(doc, [Proposition(predicate, roleset, args, (0, len(doc)))])
    return doc


def test_training_goes_on_from_the_bundled_weights():
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    doc = annotated(nlp, "We zorched the cache", 1, "zorch.07", ("ARG0", 0, 1), ("ARG2", 2, 4))
    set_covered_kinds(doc, ())
    optimizer = Adam(0.0002)
    for _ in range(12):
        nlp.update([Example(nlp.make_doc(doc.text), doc)], sgd=optimizer)
    learned = ("zorched", "zorch.07", [("ARG0", "We", "We"), ("ARG2", "the cache", "cache")])
    assert summary(nlp("We zorched the cache")) == [learned]
    assert summary(nlp("She ate.")) == [("ate", "eat.01", [("ARG0", "She", "She")])]
    doc = annotated(nlp, "We left", 1, "leave.11", ("AGENT", 0, 1))
    with pytest.raises(ValueError, match="no role 'AGENT'"):
        nlp.update([Example(nlp.make_doc(doc.text), doc)])


def test_gold_moves_onto_other_tokens(trained):
    words = "The sea - dog re - opened it and smiled"
    reference = Doc(trained.vocab, words.split())
    args = [Arg("ARG0", 0, 4, None)]
    frames = [Proposition(6, "open.01", args, (0, 10)), Proposition(9, "smile.01", args, (0, 10))]
    set_propositions(reference, frames)
    example = Example(Doc(trained.vocab, "The sea-dog re-opened it and smiled".split()), reference)
    gold = read_gold([example], trained.get_pipe("srl").inventory)
    assert gold.predicates.token.tolist() == [5] and (gold.columns["covered"] == 0).nonzero()[
        0
    ].tolist() == [2]
    assert (gold.arguments.start.tolist(), gold.arguments.end.tolist()) == ([0], [2])


def test_a_batch_without_predicates_trains():
    nlp, _ = toy_pipeline()
    doc = Doc(nlp.vocab, ["Good", "day"], heads=[1, 1], deps=["amod", "root"])
    set_covered_kinds(doc, KINDS)
    assert nlp.update([Example(nlp.make_doc("Good day"), doc)])["srl"] > 0


def test_errors_say_what_to_do(trained):
    stored = trained.get_pipe("srl").to_bytes()
    nlp = spacy.blank("en")
    component = nlp.add_pipe("srl", config={"model": small_model(width=8)})
    with pytest.raises(ValueError, match="no weights. Train it"):
        nlp("Go.")
    with pytest.raises(ValueError, match="spacy_srl.Corpus.v1"):
        nlp.initialize()
    with pytest.raises(ValueError, match="do not fit.*Restore the config"):
        component.from_bytes(stored)
    flipped = stored[:-9] + bytes([stored[-9] ^ 1]) + stored[-8:]
    for damaged in stored[:1000], flipped, b"version https://git-lfs":
        with pytest.raises(ValueError, match="damaged. Install or copy"):
            component.from_bytes(damaged)
    with pytest.raises(ValueError, match="format 3.*Upgrade"):
        component.from_bytes(srsly.msgpack_dumps({"format": 3}))


def test_the_lexicon_reaches_aliases_through_learned_endings():
    lexicon = Lexicon()
    aliases = {"fear.01": "afraid", "tame.01": "tame", "give_up.07": "give up", "zap.01": "zap"}
    lexicon.add_rolesets({k: {"aliases": [[v, "v"]], "roles": []} for k, v in aliases.items()})
    stems = [first + last for first in "bcdfg" for last in ("ak", "ol")]
    pairs = [(s + "ed", s) for s in stems] + [(s + "ed", s + "e") for s in map("x{}".format, stems)]
    lexicon.add_predicates(
        (word, lemma, f"{lemma}.01") for word, lemma in [*pairs, ("gave", "give")]
    )
    lexicon.learn_endings()
    found = {
        word: lexicon.senses(word)[0] for word in ("Afraid", "tamed", "gave", "zapped", "zorp")
    }
    assert found == {
        "Afraid": ["fear.01"],
        "tamed": ["tame.01"],
        "gave": ["give.01", "give_up.07"],
        "zapped": ["zap.01"],
        "zorp": ["zorp.01"],
    }


def test_finding_no_predicate_scores_zero_for_senses(trained):
    """`spacy train` drops a score for the whole run if it is None once."""
    assert score(toy_examples(trained.vocab))["srl_sense_acc"] == 0
