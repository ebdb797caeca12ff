"""What the benchmark times of the Python API, and the list of all groups."""

import os
import subprocess
import sys
import time
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import command_cases
import spacy
from timing import exhaust

import spacy_srl
from spacy_srl.formats import read_docs

ROOT = Path(__file__).parent.parent
TIMED = "import spacy, sys, time; {}; t = time.perf_counter(); {}; print(time.perf_counter() - t)"


@spacy.Language.component("idle")
def idle(doc):
    """Store one value, which makes spaCy send a Doc's user data as it does for frames."""
    doc.user_data["seen"] = True
    return doc


def bundled(lang="en", **config):
    """Return a bundled pipeline, with its weights loaded."""
    nlp = spacy.blank(lang)
    nlp.add_pipe("srl", config=config)
    nlp("Warm the pipeline up.")
    return nlp


def start_up(bench):
    """Time a new process's first result, and the plugin's import."""
    first = "nlp.add_pipe('srl'); nlp('He left.')._.srl_frames"
    bench.process(
        "add_pipe to first result", 3, "-c", TIMED.format("nlp = spacy.blank('en')", first)
    )
    # spaCy's first Language() imports its own factories, and then ours.
    before = "spacy.util.registry.ensure_populated()"
    plugin = "import spacy_srl.pipeline.factories"
    bench.process("plugin's share of spacy.blank", 1, "-c", TIMED.format(before, plugin))
    bench.process("python -m spacy --help", 1, "-m", "spacy", "--help")
    bench.command("label --text", 3, "label", "--text", "He left.")


def pipeline(bench):
    """Time `nlp.pipe` and `nlp`, beside the tokenizer alone."""
    if bench.gpu_id >= 0:  # CuPy compiles kernels and fills its memory pool on first use
        exhaust(bundled().pipe(bench.inputs["large"][0]))
    for size, (lines, words) in bench.inputs.items():
        bench.time(f"tokenizer alone, {size}", words, exhaust, spacy.blank("en").pipe(lines))
        nlp = bundled()
        bench.time(f"nlp.pipe, {size}", words, exhaust, nlp.pipe(lines))
    docs = [nlp.make_doc(line) for line in lines]
    bench.time("nlp.pipe, large, already tokenized", words, exhaust, nlp.pipe(docs))
    lines, words = bench.inputs["small"]
    bench.time("nlp(), a line a call", words, exhaust, map(bundled(), lines))


def host(bench):
    """Time what a GPU cannot speed up: `nlp.pipe` on a mock of CuPy, less its arithmetic."""
    sys.path.append(str(ROOT / "tests/helpers"))
    from mock_gpu import mock_gpu

    lines, words = bench.inputs["large"]
    bench.time("tokenizer alone, large", words, exhaust, spacy.blank("en").pipe(lines))
    with mock_gpu() as usage:
        nlp = bundled()
        start = time.perf_counter() - usage["seconds"]
        exhaust(nlp.pipe(lines))
        seconds = time.perf_counter() - usage["seconds"] - start
    bench.report("nlp.pipe, large, the host's work alone", words, seconds)


def processes(bench):
    """Time `nlp.pipe` with one process and with two."""
    lines, words = bench.inputs["large"]
    joined = ["\n\n".join(group) for group in spacy.util.minibatch(lines, 40)]
    for name, texts, size in ("40 lines a Doc", joined, 10), ("a line a Doc", lines, 250):
        for count in 1, 2:
            docs = bundled().pipe(texts, n_process=count, batch_size=size)
            bench.time(f"nlp.pipe, n_process={count}, {name}", words, exhaust, docs)
    nlp = spacy.blank("en")
    nlp.add_pipe("idle")
    docs = nlp.pipe(lines, n_process=2, batch_size=250)
    bench.time("the same, with a component that does nothing", words, exhaust, docs)


def busy(bench):
    """Time new processes beside two that keep a core busy, by default and on one BLAS thread."""
    lines, words = bench.sample(15_000)
    (path := bench.scratch / "lines.txt").write_text("\n".join(lines), encoding="utf-8")
    setup = "nlp = spacy.blank('en'); nlp.add_pipe('srl'); nlp('Go.'); L = list(open(sys.argv[1]))"
    others = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(2)]
    try:
        for name, code in ("nlp.pipe", "list(nlp.pipe(L))"), ("nlp()", "list(map(nlp, L))"):
            for threads in os.cpu_count(), 1:
                os.environ["OPENBLAS_NUM_THREADS"] = str(threads)
                case = f"{name}, busy, {threads} BLAS thread(s)"
                bench.process(case, words, "-c", TIMED.format(setup, code), path)
    finally:
        for other in others:
            other.kill()


def models(bench):
    """Time the other bundled models, and the small one in floats."""
    lines, words = bench.sample(30_000)
    for name, config in ("8 bits", {}), ("float32", {"eight_bits": False}):
        bench.time(f"small, {name}", words, exhaust, bundled(**config).pipe(lines))
    if (spanish := bench.corpus / "es/dev.spacy").exists():
        docs, nlp = list(read_docs(spanish, spacy.blank("es").vocab)), bundled("es")
        texts = [doc.text for doc in docs]
        bench.time("Spanish, AnCora's dev set", sum(map(len, docs)), exhaust, nlp.pipe(texts))
    if find_spec("peft"):
        nlp = bench.time("large, to the first result", 5, partial(bundled, size="large"))
        lines, words = bench.sample(8000)
        bench.time("large, nlp.pipe", words, exhaust, nlp.pipe(lines))
        lines, words = bench.inputs["small"]
        bench.time("large, a line a call", words, exhaust, map(nlp, lines))


def long_document(bench):
    """Time one long Doc at two sizes, with its peak memory."""
    text = "\n\n".join(bench.sample(250_000)[0])
    setup = (
        "nlp = spacy.blank('en'); nlp.add_pipe('srl'); nlp('Go.'); "
        "text = open(sys.argv[1], encoding='utf-8').read()"
    )
    for size in 100_000, 1_000_000:
        path = bench.scratch / "document.txt"
        path.write_text(text[:size], encoding="utf-8")
        words = len(spacy.blank("en")(text[:size]))
        code = TIMED.format(setup, "nlp(text)._.srl_frames")
        bench.process(f"one Doc of {size:,} characters", words, "-c", code, path)


def views(bench):
    """Time reading and exporting the frames."""
    for size, (lines, words) in bench.inputs.items():
        docs = list(bundled().pipe(lines))
        readers = {
            "doc._.srl_frames": lambda doc: doc._.srl_frames,
            "token._.srl_frame": lambda doc: [token._.srl_frame for token in doc],
            "token._.srl_roles": lambda doc: [token._.srl_roles for token in doc],
            "argument_records": lambda doc: list(spacy_srl.argument_records([doc])),
            "triples": spacy_srl.triples,
            "to_json": spacy_srl.to_json,
            "render": spacy_srl.render,
        }
        for name, read in readers.items():
            bench.time(f"{name}, {size}", words, exhaust, map(read, docs))
    lines, words = bench.inputs["small"]
    predictor = spacy_srl.allennlp.Predictor()
    predictor.predict("Go.")
    batch = [{"sentence": line} for line in lines]
    bench.time("Predictor.predict_batch_json", words, predictor.predict_batch_json, batch)


def peers(bench):
    """Time en_core_web_sm and roberta-base on the same text, if they are installed."""
    if find_spec("en_core_web_sm"):
        lines, words = bench.sample(30_000)
        nlp = spacy.load("en_core_web_sm")
        nlp("Warm the pipeline up.")
        bench.time("en_core_web_sm, nlp.pipe", words, exhaust, nlp.pipe(lines))
        bench.time("bundled, nlp.pipe, the same text", words, exhaust, bundled().pipe(lines))
    if find_spec("transformers"):
        import torch
        from transformers import AutoModel, AutoTokenizer

        name = "FacebookAI/roberta-base"
        model, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
        lines, words = bench.inputs["small"]
        nlp = bundled()
        nlp.get_pipe("srl").kinds = ["verb", "auxiliary"]
        sentences = [f.sentence.text for doc in nlp.pipe(lines) for f in doc._.srl_frames]
        batches = spacy.util.minibatch(sorted(sentences, key=len), 16)
        passes = (model(**tokenizer(b, padding=True, return_tensors="pt")) for b in batches)
        with torch.inference_mode():
            bench.time("roberta-base, a forward pass a verb", words, exhaust, passes)


GROUPS = {
    group.__name__: group
    for group in (
        start_up,
        pipeline,
        host,
        processes,
        busy,
        models,
        long_document,
        views,
        peers,
        command_cases.stream,
        command_cases.commands,
        command_cases.events,
        command_cases.training,
        command_cases.formats,
        command_cases.configs,
    )
}
