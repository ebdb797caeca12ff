"""Distillation: the shards, the stream of batches, and the student."""

import json
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import pytest
import spacy
from resuming import assert_same_checkpoints, interrupted_after
from spacy.strings import StringStore
from spacy.tokens import DocBin
from spacy.training import Example
from thinc.compat import has_cupy_gpu
from toy import small_model, toy_doc, toy_pipeline
from user_helpers import srl

from spacy_srl.batch.gold import read_gold
from spacy_srl.cli.teach import teach
from spacy_srl.stages.kinds import make_kinds
from spacy_srl.stages.prediction import Options
from spacy_srl.training import stream
from spacy_srl.training.distill import Distillation, distill
from spacy_srl.training.muon import make_muon, orthogonalize
from spacy_srl.training.silver import read_shard, shard_paths
from spacy_srl.training.styles import Restyler, Styles, load_styles
from spacy_srl.vocabulary.inventory import Inventory

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A teacher, two texts, and the shards of these and of some tokenized sentences."""
    folder = tmp_path_factory.mktemp("distill")
    nlp, examples = toy_pipeline(80)
    nlp.to_disk(folder / "teacher")
    DocBin(docs=[e.reference for e in examples[:8]], store_user_data=True).to_disk(
        folder / "g.spacy"
    )
    lines = [toy_doc(nlp.vocab, Random(seed)).text for seed in range(100)]
    (folder / "text.txt").write_text("\n".join(lines))
    texts, shards = [folder / "text.txt"], folder / "shards"
    teach(str(folder / "teacher"), texts, shards, folder / "g.spacy", lines=True)
    return folder


def plan(folder, output, steps, **options):
    config = spacy.util.load_config(CONFIGS / "student.cfg")
    config["paths"].update(
        train=str(folder / "g.spacy"), dev=str(folder / "g.spacy"), rolesets=None
    )
    config["components"]["srl"]["model"] = small_model()
    config["training"].update(max_steps=steps, eval_frequency=steps // 2)
    config["training"]["batcher"]["size"] = 300
    config["training"]["optimizer"]["learn_rate"].update(initial_rate=0.02, warmup_steps=2)
    del config["initialize"]["components"]["srl"]["word_vectors"]
    shards = shard_paths(folder / "shards")
    return Distillation(config.to_str(interpolate=False), shards, output, 0.1, **options)


def span_f(output):
    return spacy.load(output / "model-best").meta["performance"]["srl_span_f"]


def test_a_shard_holds_what_the_teacher_said(folder):
    nlp = spacy.load(folder / "teacher")
    docs = [nlp.make_doc(line) for line in (folder / "text.txt").read_text().split("\n")]
    said = nlp.get_pipe("srl").label(docs, Options(alternatives=True))
    stored = read_shard(folder / "shards" / "000000.npz", StringStore(), Inventory())
    assert len(said.arguments) > 300
    for name in "ORTH", "POS", "DEP":
        assert stored.columns[name].tolist() == said.columns[name].tolist()
    assert stored.heads.tolist() == said.heads.tolist()
    assert stored.lengths.tolist() == said.lengths.tolist()
    assert stored.predicates.roleset.tolist() == said.predicates.roleset.tolist()
    for name in "predicate", "role", "start", "end", "head":
        assert getattr(stored.arguments, name).tolist() == getattr(said.arguments, name).tolist()
    np.testing.assert_allclose(stored.arguments.score, said.arguments.score, atol=0.0051)


@pytest.mark.parametrize("pool_bytes", [1, 10**6])
def test_the_stream_goes_on_from_a_position(folder, monkeypatch, pool_bytes):
    monkeypatch.setattr(stream, "POOL_BYTES", pool_bytes)
    _, examples = toy_pipeline()
    paths, gold = sorted((folder / "shards").glob("*.npz")), read_gold(examples, Inventory())

    def read(count, *after):
        batches = stream.BatchStream(
            paths, gold, kinds=make_kinds(), styles=Styles(), gold_share=0.2, words=300, seed=0
        ).batches(*after)
        return [
            (at, make().columns["ORTH"].tolist()) for _, (at, make) in zip(range(count), batches)
        ]

    whole = read(20)
    assert whole[-1][0][0] > 0 and read(13, whole[6][0]) == whole[7:]


def test_an_interrupted_student_ends_with_the_same_weights(folder, tmp_path, capsys):
    distill(plan(folder, tmp_path / "whole", 8))
    with interrupted_after(6):
        distill(plan(folder, tmp_path / "parts", 8))
    distill(plan(folder, tmp_path / "parts", 8))
    assert "Resuming after step 4" in capsys.readouterr().out
    assert_same_checkpoints(tmp_path / "whole", tmp_path / "parts")
    distill(replace(plan(folder, tmp_path / "parts", 8), gold_share=0.5))
    assert len(list(tmp_path.glob("parts/run-*/model-best"))) == 2


@pytest.mark.parametrize("lost", ["manifest.json", "000001.npz", "the end"])
def test_incomplete_shards_are_refused(folder, tmp_path, lost):
    shards = shutil.copytree(folder / "shards", tmp_path / "shards")
    manifest = json.loads((shards / "manifest.json").read_text())
    (shards / "manifest.json").write_text(json.dumps(manifest | {"complete": lost != "the end"}))
    (shards / lost).unlink(missing_ok=True)
    done = srl("distill", CONFIGS / "student.cfg", shards, tmp_path / "out")
    assert done.exit_code == 1 and "Run `spacy srl teach` until" in done.stderr
    assert not (tmp_path / "out").exists()


def test_styles_come_from_the_language():
    def restyled(styles):
        doc = toy_doc(spacy.blank("en").vocab, Random(2), 1)
        batch = read_gold([Example(doc, doc)], Inventory())
        batch = Restyler(styles, batch.strings)(batch, np.random.default_rng(0))
        return doc.text, " ".join(batch.strings[key] for key in batch.columns["ORTH"].tolist())

    text, found = restyled(Styles({"upper": 1.0}, 1.0, ".", {"det": 1.0}))
    assert found.split() == [w for w in text.upper().split() if w not in ("THE", ".")]
    assert restyled(Styles({}, 0.0)) == (text, text.strip())
    assert load_styles("en").omitted["det"] > 0 and load_styles("fi") == Styles()


NEEDS_GPU = pytest.mark.skipif(not has_cupy_gpu, reason="needs CuPy and a GPU")


@pytest.mark.parametrize("gpu_id", [-1, pytest.param(0, marks=NEEDS_GPU)])
def test_two_processes_train_one_student(folder, tmp_path, gpu_id):
    try:
        distill(plan(folder, tmp_path, 80, n_process=2, gpu_id=gpu_id))
    finally:
        spacy.require_cpu()
    assert span_f(tmp_path) > 0.95


@pytest.mark.parametrize("shape", [(8, 20), (20, 8), (2, 6, 18)])
def test_orthogonalize_keeps_directions_and_evens_their_lengths(shape):
    X = np.random.default_rng(0).normal(size=shape)
    U, _, V = np.linalg.svd(X, full_matrices=False)
    lengths = U.swapaxes(-1, -2) @ orthogonalize(X) @ V.swapaxes(-1, -2)
    np.testing.assert_allclose(lengths, lengths * np.eye(U.shape[-1]), atol=1e-9)
    assert (abs(lengths.sum(axis=-1) - 1) < 0.35).all()


def test_muon_fits_a_matrix():
    target, W = np.random.default_rng(0).normal(size=(2, 6, 9)).astype("f")
    optimizer = make_muon(np.linspace(0.3, 0, 300).tolist(), L2=0.0, min_size=1)
    for _ in range(300):
        optimizer((0, "W"), W, W - target)
        optimizer.step_schedules()
    np.testing.assert_allclose(W, target, atol=0.02)


def test_matrices_can_decay_apart_from_tables():
    optimizer, W, E = make_muon(0.1, L2=0.0, min_size=1, matrix_L2=2.0), *np.ones((2, 3, 3), "f")
    found = [optimizer((0, name), X, np.zeros_like(X))[0] for name, X in (("W", W), ("E", E))]
    assert [X.mean() for X in found] == pytest.approx([0.8, 1.0])
