"""The large model. It needs the `transformers` extra, and roberta-base from the hub."""

import sys

import pytest
import spacy
from tiny_encoder import tiny_encoder
from toy import summary

TEXT = "After reading the report, the council charged the banker with theft."


def large(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"size": "large", **config})
    return nlp


@pytest.fixture(scope="module")
def nlp():
    pytest.importorskip("peft")
    nlp = large()
    try:
        nlp("Go.")
    except OSError as error:
        pytest.skip(str(error))
    return nlp


def test_it_labels_plain_text(nlp):
    frames = {word: (sense, {a[0]: a[1] for a in args}) for word, sense, args in summary(nlp(TEXT))}
    assert frames["reading"][0] == "read.01" and frames["charged"][1]["ARG0"] == "the council"
    assert frames["charged"][0] == "charge.05" and frames["charged"][1]["ARG2"] == "with theft"


def test_an_event_noun_that_the_treebank_leaves_out_has_a_frame(nlp):
    assert [frame[0] for frame in summary(nlp("The union filed a lawsuit."))] == [
        "filed",
        "lawsuit",
    ]


def test_threads_change_neither_the_frames_nor_torchs_setting(nlp):
    import torch

    texts, before, found = (
        [TEXT, "Mary sold the car.", "It rained."] * 4,
        torch.get_num_threads(),
        [],
    )
    try:
        for count in 1, 3:
            torch.set_num_threads(count)
            found.append([summary(doc) for doc in nlp.pipe(texts)])
            assert torch.get_num_threads() == count
    finally:
        torch.set_num_threads(before)
    assert found[0] == found[1]


def test_a_saved_pipeline_needs_no_hub(nlp, tmp_path, monkeypatch):
    nlp.to_disk(tmp_path)
    monkeypatch.setattr("spacy_srl.layers.transformer_shim.fetch", None)
    assert summary(spacy.load(tmp_path)(TEXT)) == summary(nlp(TEXT))


def test_another_encoder_is_refused_and_a_missing_one_explained(tmp_path):
    with pytest.raises(ValueError, match="not those that this model's adapters were trained on"):
        large(encoder=tiny_encoder(tmp_path / "other"))("Go.")
    (tmp_path / "empty").mkdir()
    with pytest.raises(OSError, match="--encoder"):
        large(encoder=str(tmp_path / "empty"))("Go.")


def test_without_the_extra_the_error_names_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy_srl.layers.transformer_shim", None)
    monkeypatch.delattr("spacy_srl.layers.transformer_shim", raising=False)
    with pytest.raises(ValueError, match="`transformers` extra"):
        large()
