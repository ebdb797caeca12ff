"""Weights by name, and the catalogue of models."""

import shutil

import numpy as np
import pytest
import spacy
from toy import small_model, summary, toy_pipeline

from spacy_srl.layers.naming import named_layers
from spacy_srl.pipeline import weights
from spacy_srl.pretrained import catalogue
from spacy_srl.training.bundle import bundle

TEXT = "A nurse lifted up a crate and smiled. The door was painted on Friday."


@pytest.fixture(scope="module")
def trained():
    return toy_pipeline(60)[0]


def loaded(data, model):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"model": model}).from_bytes(data)
    return nlp


def test_layers_are_stored_by_name_in_any_order(trained):
    _, body = weights.unpack(trained.get_pipe("srl").to_bytes(), "")
    assert body["layers"]["labeler/scorer/mlp/output"]["params"].keys() == {"W", "b"}
    body["layers"] = dict(reversed(body["layers"].items()))
    assert summary(loaded(weights.pack(body), small_model())(TEXT)) == summary(trained(TEXT)) != []


def test_a_missing_or_extra_layer_is_named(trained):
    data, model = trained.get_pipe("srl").to_bytes(), small_model()
    with pytest.raises(ValueError, match="'mixer.*is stored, but not in the config"):
        loaded(data, model | {"mixer": None})
    with pytest.raises(ValueError, match="reranker/scorer/W is in the config, but not stored"):
        loaded(data, model | {"reranker": {"@architectures": "spacy_srl.Reranker.v1"}})


def test_the_config_governs_settings(trained, tmp_path):
    def word_dropout(nlp):
        nlp(TEXT)
        layers = dict(named_layers(nlp.get_pipe("srl").model))
        return layers["encoder/embed"].attrs["word_dropout"]

    model = small_model()
    model["encoder"]["embed"]["word_dropout"] = 0.5
    assert word_dropout(loaded(trained.get_pipe("srl").to_bytes(), model)) == 0.5
    bundled = spacy.blank("en")
    bundled.add_pipe("srl", config={"model": {"encoder": {"embed": {"word_dropout": 0.5}}}})
    bundled.to_disk(tmp_path)
    assert word_dropout(bundled) == word_dropout(spacy.load(tmp_path)) == 0.5


def test_a_block_can_be_added_to_the_bundled_model(tmp_path):
    nlp = spacy.blank("en")
    model = {"reranker": {"@architectures": "spacy_srl.Reranker.v1"}, "held_out": 1.0}
    nlp.add_pipe("srl", config={"model": model})
    bundled = spacy.blank("en")
    bundled.add_pipe("srl").to_disk(tmp_path / "local")
    nlp.get_pipe("srl").initialize(list, local_weights=str(tmp_path / "local"))
    nlp.to_disk(tmp_path / "all")
    loaded = spacy.load(tmp_path / "all")
    assert loaded.get_pipe("srl").model.reranker is not None
    assert summary(loaded(TEXT)) == summary(bundled(TEXT)) != []


@pytest.mark.parametrize("precision, error", [("float32", 0), ("float16", 1e-3), ("int8", 4e-3)])
def test_rounding_is_small_against_each_rows_largest_value(precision, error):
    random = np.random.default_rng(0)
    values = (random.normal(size=(200, 60)) * random.uniform(0.01, 9, (200, 1))).astype("f")
    stored = weights.encode(values, precision)
    restored = weights.decode(stored)
    assert stored["values"].dtype == precision and restored.dtype == "float32"
    assert (abs(restored - values) <= error * abs(values).max(axis=1, keepdims=True)).all()


def test_a_folder_adds_a_model_and_a_saved_pipeline_outlives_it(trained, tmp_path, monkeypatch):
    trained.to_disk(tmp_path / "trained")
    toy_pipeline(0, small_model(8))[0].to_disk(tmp_path / "narrower")
    monkeypatch.setattr(catalogue, "ROOT", tmp_path / "catalogue")
    default = catalogue.Entry("en", "small").folder
    default.mkdir(parents=True)
    (default / catalogue.MODEL_CONFIG).touch()
    bundle(tmp_path / "trained", "tiny")
    nlp = spacy.blank("en")
    assert nlp.add_pipe("srl", config={"size": "tiny"}).labels == ("ARG0", "ARG1", "ARGM-TMP")
    assert summary(nlp(TEXT)) == summary(trained(TEXT))
    nlp.to_disk(tmp_path / "saved")

    shutil.rmtree(catalogue.Entry("en", "tiny").folder)
    bundle(tmp_path / "narrower", "tiny")
    assert summary(spacy.load(tmp_path / "saved")(TEXT)) == summary(trained(TEXT))
    with pytest.raises(ValueError, match="no model of size 'huge'.*'tiny'"):
        spacy.blank("en").add_pipe("srl", config={"size": "huge"})


@pytest.mark.parametrize("entry", catalogue.entries(), ids=str)
def test_each_model_has_its_files(entry):
    wanted = {"LICENSE", "SOURCES.md", "labels.json", "model.cfg", "weights.msgpack"}
    assert wanted <= {path.name for path in entry.folder.iterdir()}
