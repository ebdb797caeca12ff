"""`spacy srl finetune`, and how it completes annotations."""

import json

import pytest
import spacy
from parsed import small_config, trained, weights
from tiny_encoder import tiny_encoder
from toy import small_model, summary, toy_examples, toy_pipeline
from user_helpers import srl

from spacy_srl.formats import write_docs
from spacy_srl.frames.records import KINDS
from spacy_srl.pipeline.loading import load_pipeline
from spacy_srl.training import finetune

DOSES = [
    ("The nurse", "heparin", "to 40 units"),
    ("Dr. Okafor", "the insulin", "to 12 units"),
    ("The resident", "morphine", "to 5 mg"),
    ("She", "his metoprolol", "to 25 mg"),
]
GENERAL = "Bo has sold the old car to a dealer, because the repair of its engine was too expensive."


def frame(predicate, roleset, **roles):
    arguments = [{"role": role.replace("_", "-"), "text": text} for role, text in roles.items()]
    return {"predicate": predicate, "roleset": roleset, "arguments": arguments}


def write(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def frames_of(batch):
    """Each predicate's word, with the roles of its arguments."""
    words = [batch.strings[key] for key in batch.columns["ORTH"][batch.predicates.token].tolist()]
    args = batch.arguments
    return [(word, args.role[args.predicate == i].tolist()) for i, word in enumerate(words)]


@pytest.fixture(scope="module")
def nlp():
    return load_pipeline()


def test_four_sentences_teach_a_roleset_and_a_role_and_cost_nothing_else(tmp_path):
    records = [
        {
            "text": f"{who} has uptitrated {drug} {dose} after the examination.",
            "frames": [
                frame(
                    "uptitrated",
                    "titrate.07",
                    ARG0=who,
                    ARG1=drug,
                    ARGM_DOSE=dose,
                    ARGM_TMP="after the examination",
                )
            ],
        }
        for who, drug, dose in DOSES
    ]
    result = srl("finetune", write(tmp_path / "notes.jsonl", records), tmp_path / "tuned")
    assert "New roles: ARGM-DOSE." in result.stdout and "Nothing is held out" in result.stdout
    assert result.stdout.split("trained on")[1].split()[2:5] == ["100.0", "0.0", "100.0"]
    tuned, bundled = (load_pipeline(name, kinds=KINDS) for name in (tmp_path / "tuned", None))
    found = {name: rest for name, *rest in summary(tuned("Our team uptitrated the drug to 10 mg."))}
    roleset, arguments = found["uptitrated"]
    assert roleset == "titrate.07"
    assert [a[:2] for a in arguments] == [
        ("ARG0", "Our team"),
        ("ARG1", "the drug"),
        ("ARGM-DOSE", "to 10 mg"),
    ]
    assert summary(tuned(GENERAL)) == summary(bundled(GENERAL))
    assert {"has", "repair"} <= {found[0] for found in summary(tuned(GENERAL))}


def test_the_model_fills_in_the_kinds_that_handwritten_records_lack(nlp, tmp_path):
    record = {"text": "Bo has sold it.", "frames": [frame("sold", "sell.01", ARG2="Bo")]}
    tuner = finetune.Tuner(nlp, write(tmp_path / "a.jsonl", [record]))
    assert tuner.omitted == ["auxiliary"]
    assert frames_of(tuner.completed.gold) == [("has", []), ("sold", ["ARG2"])]
    assert (tuner.completed.gold.heads >= 0).all()


@pytest.mark.parametrize("kinds", ["all", "verb,noun,adjective"])
@pytest.mark.parametrize("copies, is_meant", [(2, True), (6, False)])
def test_a_few_frames_deleted_from_a_draft_stay_deleted(nlp, tmp_path, kinds, copies, is_meant):
    record = json.loads(srl("label", "-t", GENERAL, "--kinds", kinds, "-f", "jsonl").stdout)
    record["frames"] = [found for found in record["frames"] if found["kind"] != "noun"]
    tuner = finetune.Tuner(nlp, write(tmp_path / "a.jsonl", [record] * copies))
    words = dict(frames_of(tuner.completed.gold))
    assert "has" in words and ("repair" not in words) == is_meant


def test_sentences_are_joined_only_where_a_frame_crosses_them(nlp, tmp_path):
    doc = nlp.make_doc("Bo sold the car. To a dealer. Then he walked home.")
    record = {"text": doc.text, "frames": [frame("sold", "sell.01", ARG2="To a dealer")]}
    tuner = finetune.Tuner(nlp, write(tmp_path / "a.jsonl", [record]))
    assert tuner.completed.gold.lengths.tolist() == [9, 5]


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    """A folder with a small pipeline, and a corpus of heads in which one role has another name."""
    folder = tmp_path_factory.mktemp("toy")
    nlp = toy_pipeline(60)[0]
    nlp.to_disk(folder / "model")
    file = folder / "corpus.conll09"
    write_docs([example.reference for example in toy_examples(nlp.vocab, 10, 1)], file, "conll09")
    file.write_text(file.read_text().replace("ARGM-TMP", "WHEN"))
    return folder


@pytest.fixture
def brief(monkeypatch):
    """No rehearsal, and a rate that suits the narrow toy model."""
    monkeypatch.setattr(finetune.catalogue, "REHEARSAL", "nowhere")
    monkeypatch.setattr(finetune, "_RATE", 0.003)


def test_held_out_sentences_are_scored_unseen_and_then_trained_on(
    toy, tmp_path, brief, monkeypatch
):
    trained_on, train = [], finetune.Tuner.train

    def watched(tuner, sentences):
        trained_on.append(len(sentences))
        train(tuner, sentences)

    monkeypatch.setattr(finetune.Tuner, "train", watched)
    for name in "old", "config.cfg", "meta.json", "vocab":
        (tmp_path / name).touch()
    result = srl("finetune", toy / "corpus.conll09", tmp_path, "--model", toy / "model")
    count, before, after = map(float, result.stdout.split("held out")[1].split()[:3])
    assert trained_on == [30 - count, 30] and 0 < count < 15 and before < after
    assert "may forget more" in result.stdout and not (tmp_path / "old").exists()
    assert "WHEN" in spacy.load(tmp_path).get_pipe("srl").labels


def test_a_transformer_stays_as_it_is(toy, tmp_path, brief, monkeypatch):
    monkeypatch.setattr(finetune, "_LEAST_STEPS", 2)
    encoder = {"@architectures": "spacy_srl.TransformerEncoder.v1", "name": tiny_encoder(tmp_path)}
    model = small_model() | {"encoder": encoder | {"width": 16, "rate_factor": 1.0}}
    nlp = toy_pipeline(1, model)[0]
    component, corpus, lines = nlp.get_pipe("srl"), toy / "corpus.conll09", []
    shim = component.model.encoder.shims[0]
    before = shim.input_embeddings().copy(), weights(component)
    finetune.finetune(lambda: nlp, corpus, dev=corpus, report=lines.append)
    assert (shim.input_embeddings() == before[0]).all() and weights(component) != before[1]
    assert lines[-1].split()[:2] == ["dev", "30"]


def test_bad_arguments_are_refused_and_nothing_is_lost(toy, tmp_path):
    corpus, model, notes = toy / "corpus.conll09", toy / "model", tmp_path / "notes.txt"
    notes.write_text("Mine.")
    trained(small_config("tensor"), 0)[0].to_disk(tmp_path / "tensor")
    for args, message in [
        ([corpus, corpus], "also an input"),
        ([corpus, model, "--model", model], "also an input"),
        ([corpus, toy], "holds the input"),
        ([corpus, tmp_path], "not a pipeline"),
        ([corpus, notes], "not a pipeline"),
        ([corpus, tmp_path / "new", "--size", "huge"], "no model of size"),
        ([corpus, tmp_path / "new", "--size", "small", "--model", model], "of its own"),
        ([corpus, tmp_path / "new", "--model", tmp_path / "tensor"], "reads only the words"),
        ([tmp_path / "absent.jsonl", tmp_path / "tensor"], "absent.jsonl"),
    ]:
        result = srl("finetune", *args)
        assert result.exit_code == 1 and message in result.stderr, args
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notes.txt", "tensor"]
    assert (tmp_path / "tensor/config.cfg").exists()
