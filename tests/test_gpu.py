import numpy as np
import pytest
import spacy
from thinc.api import set_dropout_rate, use_ops
from thinc.compat import has_cupy_gpu
from toy import small_model, summary, toy_pipeline

from spacy_srl.documents import read_gold
from spacy_srl.layers.scan import Scan

pytestmark = pytest.mark.skipif(not has_cupy_gpu, reason="needs CuPy and a GPU")


@pytest.mark.parametrize("width", [5, 192, 512])
def test_the_kernel_equals_the_scan(width):
    import cupy

    from spacy_srl.layers.scan_kernel import KernelScan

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


def test_gradients_agree_between_devices():
    model = small_model() | {"run_ons": 0.0}
    for part in model, model["sentences"]:
        part["encoder"]["embed"]["word_dropout"] = 0.0
    stored = toy_pipeline(15, model)[0].to_bytes()
    gradients = []
    for device in "numpy", "cupy":
        with use_ops(device):
            nlp, examples = toy_pipeline(0, model)
            component = nlp.from_bytes(stored).get_pipe("srl")
            set_dropout_rate(component.model, 0.0)
            batch = component.read([example.predicted for example in examples])
            component.model.learn(batch, read_gold(examples, component.inventory))
            nodes = component.model.walk()
            gradients.append([n.get_grad(name) for n in nodes for name in n.param_names])
    for cpu, gpu in zip(*gradients):
        np.testing.assert_allclose(gpu.get(), cpu, atol=2e-3 * abs(cpu).max())


def test_weights_trained_on_the_gpu_load_on_the_cpu(tmp_path):
    text = "The cook opened the door. The crate was lifted on Friday."
    with use_ops("cupy"):
        nlp, examples = toy_pipeline(80)
        assert nlp.evaluate(examples)["srl_span_f"] == 1
        frames = summary(nlp(text))
        nlp.to_disk(tmp_path)
    assert len(frames) == 2 and summary(spacy.load(tmp_path)(text)) == frames


def test_the_bundled_model_agrees_between_devices():
    texts = ["Nadia sold the cabin that her aunt had built. Then she left.", "", "Hi", "Go away!"]
    found = []
    for device in "numpy", "cupy":
        with use_ops(device):
            nlp = spacy.blank("en")
            assert nlp.add_pipe("srl").model.ops.name == device
            found.append([summary(doc) for doc in nlp.pipe(texts * 50)])
    assert found[0] == found[1] and len(found[0][0]) == 3
