"""`spacy srl train`: an interrupted run ends exactly as an uninterrupted one does."""

import pytest
import spacy
from parsed import small_config
from resuming import assert_same_checkpoints, interrupted_after, read_checkpoint
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from tiny_encoder import tiny_encoder
from toy import small_model, toy_examples

from spacy_srl.training.train import train


def tiny_config(name, folder, **training):
    docs = [example.reference for example in toy_examples(Vocab(), 12)]
    for i, doc in enumerate(docs):
        doc.cats = {"odd": i % 2, "even": 1 - i % 2}
    DocBin(docs=docs, store_user_data=True).to_disk(corpus := folder / "toy.spacy")
    paths = {"paths__train": str(corpus), "paths__dev": str(corpus)}
    config = small_config(name, **paths, paths__rolesets=None, paths__examples=None)
    config["training"].update({"max_steps": 8, "eval_frequency": 3} | training)
    config["training"]["batcher"]["size"] = 80
    if name == "srl":
        config["components"]["srl"]["model"] = small_model()
    return config


def with_textcat_and_averages(config, folder):
    config["nlp"]["pipeline"].append("textcat")
    model = {"@architectures": "spacy.TextCatBOW.v3", "length": 64, "ngram_size": 1}
    model |= {"exclusive_classes": True, "no_output_layer": False}
    config["components"]["textcat"] = {"factory": "textcat", "model": model}
    config["training"]["optimizer"] = {"@optimizers": "Adam.v1", "use_averages": True}


def with_transformer(config, folder):
    encoder = {"@architectures": "spacy_srl.TransformerEncoder.v1", "width": 16, "rate_factor": 1.0}
    encoder |= {"name": tiny_encoder(folder / "encoder"), "adapter_rank": 2}
    config["components"]["srl"]["model"]["encoder"] = encoder


def with_held_out_docs(config, folder):
    config["components"]["srl"]["model"].update(held_out=0.5, held_out_steps=4)


@pytest.mark.parametrize(
    "name, change",
    [
        ("srl", with_textcat_and_averages),
        ("srl", with_transformer),
        ("combined", with_held_out_docs),
    ],
)
def test_an_interrupted_run_ends_with_the_same_weights(name, change, tmp_path, capsys):
    config = tiny_config(name, tmp_path)
    change(config, tmp_path)
    train(config, tmp_path / "whole")
    with interrupted_after(5):
        train(config, tmp_path / "parts")
    train(config, tmp_path / "parts")
    assert "Resuming after step 3" in capsys.readouterr().out
    assert_same_checkpoints(tmp_path / "whole", tmp_path / "parts")
    header, arrays = read_checkpoint(tmp_path / "parts")
    assert [step for _, step in header["state"]["scores"]] == [3, 6, 8]
    assert any(name.startswith("own") for name in arrays) == (change is with_transformer)


def test_another_config_is_another_run_and_a_finished_one_is_kept(tmp_path, capsys):
    def best_seed(seed):
        train(tiny_config("srl", tmp_path, max_steps=1, seed=seed), tmp_path / "out")
        return spacy.load(tmp_path / "out/model-best").config["training"]["seed"]

    assert [best_seed(1), best_seed(2)] == [1, 2] and "after step" not in capsys.readouterr().out
    assert best_seed(1) == 1 and "Finished after step 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    "settings, steps", [({"patience": 3}, [3, 6]), ({"max_steps": 0, "max_epochs": 1}, [3])]
)
def test_patience_and_epochs_end_a_run(tmp_path, settings, steps):
    config = tiny_config("srl", tmp_path, **settings)
    config["corpora"]["train"]["repeats"] = 1
    config["training"]["batcher"] = {"@batchers": "spacy.batch_by_sequence.v1", "size": 4}
    config["training"]["optimizer"]["learn_rate"] = 0.0
    train(config, tmp_path / "out")
    state = read_checkpoint(tmp_path / "out")[0]["state"]
    assert [step for _, step in state["scores"]] == steps and state["is_finished"]
