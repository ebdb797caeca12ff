"""Writes what users of a released version may have stored, with the frames that it gave.

Run it in a checkout of commit 4201928, with that version and its `transformers` extra installed:

    PYTHONPATH=.:tests python PATH/TO/make_fixtures.py 0.1.0.tar.xz
"""

import json
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from parsed import parsed, parsed_examples, small_config, trained
from spacy.tokens import DocBin
from toy import small_model, summary, toy_pipeline
from transformers import BertConfig, BertModel, BertTokenizer

TEXT = "A nurse lifted up a crate and smiled. The door was painted on Friday."


def tiny_bert(folder):
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "intermediate_size": 16, "max_position_embeddings": 64}
    config = BertConfig(vocab_size=len(pieces), num_hidden_layers=1, num_attention_heads=2, **sizes)
    BertModel(config).save_pretrained(folder)
    return str(folder)


def narrow_model():
    model = small_model(8)
    model["encoder"] = small_model(16)["encoder"]
    return model


def coarsen(nlp):
    """Round the large tables, so that the archive is small."""
    for _, component in nlp.pipeline:
        for layer in component.model.walk():
            for name in {"E", "F"}.intersection(layer.param_names):
                layer.set_param(name, (layer.get_param(name) * 4).round() / 4 + 0)


def write(out, scratch):
    from spacy_srl.corpora.job import Model
    from spacy_srl.training.silver import Teacher

    encoder = {"@architectures": "spacy_srl.TransformerEncoder.v1", "name": tiny_bert(scratch)}
    encoder |= {"width": 16, "rate_factor": 0.5}
    pipelines = {
        "srl": toy_pipeline(120, narrow_model())[0],
        "finetune": toy_pipeline(120, narrow_model() | {"@architectures": "spacy_srl.English.v1"})[
            0
        ],
        "transformer": toy_pipeline(120, narrow_model() | {"encoder": encoder})[0],
        "tensor": trained(small_config("tensor"), 6)[0],
        "pathlstm": trained(small_config("pathlstm"), 25)[0],
        "combined": trained(small_config("combined"), 30)[0],
    }
    for name, nlp in pipelines.items():
        coarsen(nlp)
        nlp.to_disk(out / name)
    pipelines["ensemble"] = ensemble = spacy.blank("en")
    ensemble.add_pipe("srl_ensemble").initialize(list, pipelines=[out / "tensor"] * 2)
    ensemble.to_disk(out / "ensemble")

    expected = {}
    for name, nlp in pipelines.items():
        docs = nlp.pipe(parsed(eg.reference) for eg in parsed_examples(nlp.vocab, 5, seed=1))
        expected[name] = [
            [summary(doc), [a.score for f in doc._.srl_frames for a in f.arguments]] for doc in docs
        ]
    bundled = spacy.blank("en")
    bundled.add_pipe("srl")
    doc = bundled(TEXT)
    DocBin(docs=[doc], store_user_data=True).to_disk(out / "docs.spacy")
    (out / "shard.npz").write_bytes(Teacher(Model())([TEXT]))
    (out / "expected.json").write_text(json.dumps(expected | {"docs": summary(doc)}))


if __name__ == "__main__":
    with TemporaryDirectory() as out, TemporaryDirectory() as scratch:
        write(Path(out), Path(scratch))
        with tarfile.open(sys.argv[1], "w:xz") as archive:
            archive.add(out, ".")
