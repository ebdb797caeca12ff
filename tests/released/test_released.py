"""What users stored with version 0.1.0 opens whole. `make_fixtures.py` wrote the archive."""

import json
import tarfile
from pathlib import Path

import pytest
import spacy
from parsed import parsed, parsed_examples
from spacy.tokens import DocBin
from thinc.api import Config
from toy import summary

from spacy_srl.pretrained.catalogue import Entry
from spacy_srl.training.silver import read_shard
from spacy_srl.vocabulary.inventory import Inventory

PIPELINES = ["srl", "finetune", "transformer", "tensor", "pathlstm", "combined", "ensemble"]


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(Path(__file__).with_name("0.1.0.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


def expected(stored, name):
    return json.loads((stored / "expected.json").read_text())[name]


def as_json(value):
    return json.loads(json.dumps(value))


@pytest.mark.parametrize("name", PIPELINES)
def test_a_pipeline_gives_its_frames_also_when_saved_again(stored, name, tmp_path):
    if name == "transformer":
        pytest.importorskip("peft")
    spacy.load(stored / name).to_disk(tmp_path)
    # A transformer's products are in bfloat16 on some processors.
    tolerance = 0.05 if name == "transformer" else 1e-3
    for nlp in spacy.load(stored / name), spacy.load(tmp_path):
        docs = list(nlp.pipe(parsed(eg.reference) for eg in parsed_examples(nlp.vocab, 5, seed=1)))
        assert sum(len(frame.arguments) for doc in docs for frame in doc._.srl_frames) > 10
        for doc, (frames, scores) in zip(docs, expected(stored, name), strict=True):
            assert as_json(summary(doc)) == frames
            found = [a.score for frame in doc._.srl_frames for a in frame.arguments]
            assert found == pytest.approx(scores, abs=tolerance)


@pytest.mark.parametrize("name", ["srl", "finetune"])
def test_a_pipeline_keeps_its_splitter(stored, name):
    doc = spacy.load(stored / name)("The cook opened the door. The judge lifted the crate.")
    assert [frame.sentence.start for frame in doc._.srl_frames] == [0, 6]


def test_docs_keep_their_frames(stored):
    (doc,) = DocBin().from_disk(stored / "docs.spacy").get_docs(spacy.blank("en").vocab)
    assert as_json(summary(doc)) == expected(stored, "docs") != []


def test_a_shard_keeps_its_frames(stored):
    shard = read_shard(stored / "shard.npz", spacy.blank("en").vocab.strings, Inventory())
    words = [shard.strings[key] for key in shard.columns["ORTH"].tolist()]
    args = shard.arguments
    found = [
        [role, " ".join(words[start:end]), words[head]]
        for role, start, end, head in zip(args.role, args.start, args.end, args.head)
        if role != "V"
    ]
    assert found == [arg for _, _, own in expected(stored, "docs") for arg in own]


def test_a_filled_config_still_takes_the_bundled_weights():
    text = (Entry("en", "small").folder / "model.cfg").read_text().replace("layout_width = 48", "")
    for new, old in ("Stages", "English"), ("MLP.v2", "MLP.v1"), ("other_candidates", "rivals"):
        text = text.replace(new, old)
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"model": Config().from_str(text)["model"]})
    assert [frame[1] for frame in summary(nlp("We ate. They slept."))] == ["eat.01", "sleep.01"]
