"""Each test runs on a GPU if there is one, and all but the kernel's also on a mock of CuPy."""

from functools import partial

import numpy as np
import pytest
import spacy
from mock_gpu import mock_gpu
from parsed import labelled, parsed_examples, small_config, trained
from thinc.api import set_dropout_rate, use_ops
from thinc.compat import has_cupy_gpu
from toy import small_model, summary, toy_pipeline
from user_helpers import objects, roles, srl

from spacy_srl.batch.gold import read_gold
from spacy_srl.kernels.scan import Scan

needs_gpu = pytest.mark.skipif(not has_cupy_gpu, reason="needs CuPy and a GPU")
on_cpu = partial(use_ops, "numpy")


@pytest.fixture(params=["mock", pytest.param("cupy", marks=needs_gpu)])
def on_gpu(request):
    return mock_gpu if request.param == "mock" else partial(use_ops, "cupy")


@needs_gpu
@pytest.mark.parametrize("width", [5, 192, 512])
def test_the_kernel_equals_the_scan(width):
    import cupy

    from spacy_srl.kernels.scan_kernel import KernelScan

    random = np.random.default_rng(0)
    lengths = random.integers(1, 40, size=23)
    rows = random.integers(50, size=lengths.sum())
    shapes = (50, 6 * width), (2, width, 3 * width), (len(rows), 2 * width)
    inputs, W, dH = (random.normal(size=shape).astype("f") for shape in shapes)
    W /= width**0.5
    H, backprop = Scan(lengths)(inputs, rows, W, True)
    found, backprop_kernel = KernelScan(lengths)(cupy.asarray(inputs), rows, cupy.asarray(W), True)
    np.testing.assert_allclose(found.get(), H, atol=1e-4)
    np.testing.assert_allclose(backprop_kernel(cupy.asarray(dH)).get(), backprop(dH), atol=1e-3)


def test_gradients_agree_between_devices(on_gpu):
    model = small_model() | {"run_ons": 0.0}
    for part in model, model["sentences"]:
        part["encoder"]["embed"]["word_dropout"] = 0.0
    stored = toy_pipeline(15, model)[0].to_bytes()
    gradients = []
    for device in on_cpu, on_gpu:
        with device():
            nlp, examples = toy_pipeline(0, model)
            component = nlp.from_bytes(stored).get_pipe("srl")
            set_dropout_rate(component.model, 0.0)
            batch = component.read([example.predicted for example in examples])
            component.learn(batch, read_gold(examples, component.inventory))
            nodes = component.model.walk()
            gradients.append([n.get_grad(name) for n in nodes for name in n.param_names])
    for cpu, gpu in zip(*gradients):
        np.testing.assert_allclose(gpu.get(), cpu, atol=2e-3 * abs(cpu).max() + 1e-6)


def test_weights_trained_on_the_gpu_load_on_the_cpu(on_gpu, tmp_path):
    text = "The cook opened the door. The crate was lifted on Friday."
    with on_gpu():
        nlp, examples = toy_pipeline(80)
        assert nlp.evaluate(examples)["srl_span_f"] == 1
        frames = summary(nlp(text))
        nlp.to_disk(tmp_path)
    assert len(frames) == 2 and summary(spacy.load(tmp_path)(text)) == frames


def test_the_bundled_model_agrees_between_devices(on_gpu):
    texts = ["Nadia sold the cabin that her aunt had built. Then she left.", "", "Hi", "Go away!"]
    found = []
    for device in on_cpu, on_gpu:
        with device():
            nlp = spacy.blank("en")
            assert (nlp.add_pipe("srl").model.ops.device_type == "gpu") == (device is on_gpu)
            found.append([summary(doc) for doc in nlp.pipe(texts * 50)])
    assert found[0] == found[1] and len(found[0][0]) == 3


@pytest.mark.parametrize("name", ["tensor", "pathlstm", "combined"])
def test_the_published_methods_train_on_the_gpu_and_agree_on_the_cpu(on_gpu, name, tmp_path):
    with on_gpu():
        nlp, examples = trained(small_config(name), 30)
        found = labelled(nlp, examples)
        nlp.to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    expected = labelled(nlp, parsed_examples(nlp.vocab))
    assert _roles(found) == _roles(expected) and any(roles for _, roles in _roles(found))


def _roles(docs):
    return [(p.roleset, [arg[:4] for arg in p.args]) for doc in docs for p in doc]


def test_more_sentences_take_no_more_transfers_or_operations():
    texts = ["Nadia sold the cabin that her aunt had built. Then she picked it up.", "Go away!"]
    counts = []
    with mock_gpu() as usage:
        nlp = spacy.blank("en")
        nlp.add_pipe("srl")
        nlp("Load the weights.")
        for copies in 20, 200:
            usage.clear()
            assert all(doc._.srl_frames for doc in nlp.pipe(texts * copies))
            counts.append([usage[name] for name in ("uploads", "downloads", "operations")])
    assert counts[0] == counts[1] and all(counts[0])


def test_the_label_command_takes_a_gpu(monkeypatch):
    monkeypatch.setattr(spacy, "require_gpu", (chosen := []).append)
    monkeypatch.setattr("spacy_srl.corpora.job._loaded.options", None)
    with mock_gpu() as usage:
        usage.clear()
        result = srl("label", "--text", "Nobody bought it.", "--format", "jsonl", "--gpu-id", 3)
    assert set(chosen) == {3} and usage["operations"]
    assert roles(objects(result.stdout)[0]) == [("buy.01", {"ARG0": "Nobody", "ARG1": "it"})]
