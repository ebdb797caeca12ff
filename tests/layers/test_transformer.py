"""The transformer encoder, on tiny models with random weights."""

import pickle
import shutil

import numpy as np
import pytest
import spacy
from spacy.tokens import Doc
from tiny_encoder import OPTIONS, tiny_encoder
from toy import small_model, summary, toy_pipeline

from spacy_srl.batch.documents import read_batch
from spacy_srl.layers.transformer import TransformerEncoder
from spacy_srl.vocabulary.inventory import Inventory

pytest.importorskip("peft")
transformers = pytest.importorskip("transformers")

TEXT = "A nurse lifted up a crate and smiled. The door was painted on Friday."


def model_on(name, **options):
    encoder = {"@architectures": "spacy_srl.TransformerEncoder.v1", "name": name}
    return small_model() | {"encoder": encoder | {"width": 32, "rate_factor": 0.5} | options}


@pytest.mark.parametrize("kind", OPTIONS)
def test_a_sentences_vectors_do_not_depend_on_its_batch(kind, tmp_path):
    nlp = spacy.blank("en")
    docs = [nlp(text) for text in ("we go", "a cook ran off", "it is")]
    encoder = TransformerEncoder(
        tiny_encoder(tmp_path, kind), 8, 1.0, precision="float32"
    ).initialize()
    alone = [encoder.predict(read_batch([doc], Inventory(), syntax=False)) for doc in docs]
    together = encoder.predict(read_batch(docs, Inventory(), syntax=False))
    np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-4)
    assert encoder.shims[0].packs or kind not in ("bert", "roberta")


@pytest.mark.parametrize("rank", [0, 8])
def test_it_learns_and_a_saved_pipeline_is_whole(rank, tmp_path):
    nlp, examples = toy_pipeline(70, model_on(tiny_encoder(tmp_path / "t"), adapter_rank=rank))
    assert nlp.evaluate(examples)["srl_span_f"] > 0.95
    nlp.to_disk(tmp_path / "pipeline")
    shutil.rmtree(tmp_path / "t")
    loaded = spacy.load(tmp_path / "pipeline")
    assert summary(loaded(TEXT)) == summary(nlp(TEXT)) != []
    assert summary(pickle.loads(pickle.dumps(loaded))(TEXT)) == summary(nlp(TEXT))
    # More pieces than the model has positions.
    words = "The cook opened the door".split() * 12
    doc = loaded(Doc(loaded.vocab, words, sent_starts=[i == 0 for i in range(len(words))]))
    assert doc._.srl_frames[-1].predicate.i > 48


def test_adapters_alone_need_the_encoder_that_they_were_trained_on(tmp_path):
    from spacy_srl.layers.transformer_files import fetch, weights_checksum

    name = tiny_encoder(tmp_path / "t")
    options = {"adapter_rank": 8, "checksum": weights_checksum(fetch(name)[0])}
    nlp, _ = toy_pipeline(70, model_on(name, **options))
    nlp.get_pipe("srl").trained.to_disk(tmp_path / "srl", whole=False)

    def load(name):
        fresh = spacy.blank("en")
        fresh.add_pipe("srl", config={"model": model_on(name, **options)}).from_disk(
            tmp_path / "srl"
        )
        return fresh

    shutil.move(name, tmp_path / "moved")
    assert summary(load(str(tmp_path / "moved"))(TEXT)) == summary(nlp(TEXT)) != []
    with pytest.raises(OSError, match="needs the network.*`encoder` setting"):
        load(name)
    with pytest.raises(ValueError, match="not those that this model's adapters were trained on"):
        load(tiny_encoder(tmp_path / "other", seed=1))


def test_it_trains_with_a_reranker(tmp_path):
    model = model_on(tiny_encoder(tmp_path)) | {
        "reranker": {"@architectures": "spacy_srl.Reranker.v1"}
    }
    for held_out in 0.0, 0.5:
        nlp, _ = toy_pipeline(3, model | {"held_out": held_out})
        assert not nlp.get_pipe("srl").model.reranker.is_new
