"""What the benchmark times, in groups."""

import io
import sys
import time
from collections import deque
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import spacy
from spacy.training import minibatch_by_words
from spacy.util import load_config, load_model_from_config, registry, resolve_dot_names

import spacy_srl
from spacy_srl.formats import read_docs, write_docs

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "configs"
TIMED = "import spacy, sys, time; {}; t = time.perf_counter(); {}; print(time.perf_counter() - t)"


def bundled():
    """Return the default pipeline, with its weights loaded."""
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    nlp("Warm the pipeline up.")
    return nlp


def exhaust(items):
    """Run through an iterator, keeping nothing."""
    deque(items, maxlen=0)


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
    for name, texts, size in ("40 lines a Doc", joined, 10), ("a line a Doc", lines, 1000):
        for count in 1, 2:
            docs = bundled().pipe(texts, n_process=count, batch_size=size)
            bench.time(f"nlp.pipe, n_process={count}, {name}", words, exhaust, docs)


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


def _label(bench, size, name, *options):
    lines, words = bench.inputs[size]
    source, target = bench.scratch / f"{size}.txt", bench.scratch / "labelled"
    source.write_text("\n".join(lines), encoding="utf-8")
    options = [*options, "--gpu-id", bench.gpu_id, "--lines", "--output", target]
    bench.command(f"label {name}, {size}", words, "label", source, *options)


def stream(bench):
    """Time `label` into JSONL, with one process and with several."""
    for count in (1, 2) if bench.gpu_id < 0 else (1, 8):
        _label(bench, "large", f"jsonl, {count} processes", "-f", "jsonl", "--n-process", count)


def commands(bench):
    """Time the other commands and output formats."""
    for size in bench.inputs:
        for form in "table", "csv", "allennlp", "spacy":
            _label(bench, size, form, "--format", form)
    page = bench.scratch / "page.html"
    bench.command(
        "render, small", bench.inputs["small"][1], "render", bench.scratch / "small.txt", "-o", page
    )
    for split in "dev", "train":
        gold = bench.corpus / f"{split}.spacy"
        words = sum(map(len, read_docs(gold, spacy.blank("en").vocab)))
        bench.command(
            f"convert, {split}", words, "convert", gold, bench.scratch / f"{split}.conll09"
        )
        bench.command(f"score, {split}", words, "score", gold, gold)
        bench.command(f"compare, {split}", words, "compare", gold, gold, gold)
        bench.command(f"analyze, {split}", words, "analyze", gold, gold, "--train", gold)


def formats(bench):
    """Time writing and reading each corpus format."""
    vocab = spacy.blank("en").vocab
    for split in "dev", "train":
        docs = list(read_docs(bench.corpus / f"{split}.spacy", vocab))
        words = sum(map(len, docs))
        for form in "spacy", "conll09", "up1", "up1-en", "gold_conll", "props":
            path, file = bench.scratch / "corpus", io.BytesIO()
            bench.time(f"write {form}, {split}", words, write_docs, docs, file, form)
            path.write_bytes(file.getvalue())
            bench.time(f"read {form}, {split}", words, exhaust, read_docs(path, vocab, format=form))


def configs(bench):
    """Time each config early in training, when the identifier prunes least and it is slowest."""
    for name in "srl", "tensor", "pathlstm", "combined", "transformer":
        if name == "transformer" and not find_spec("peft"):
            continue
        config = load_config(CONFIGS / f"{name}.cfg")
        config["paths"].update({k: str(bench.corpus / f"{k}.spacy") for k in ("train", "dev")})
        config["paths"].update({k: None for k in ("examples", "rolesets") if k in config["paths"]})
        nlp = load_model_from_config(config, auto_fill=True)
        config = nlp.config.interpolate()
        settings = config["training"]
        train, dev = (
            list(c(nlp)) for c in resolve_dot_names(config, ["corpora.train", "corpora.dev"])
        )
        optimizer = registry.resolve({"optimizer": settings["optimizer"]})["optimizer"]
        nlp.initialize(lambda train=train: train, sgd=optimizer)
        size = settings["batcher"]["size"]
        count = (10_000 if name == "transformer" else 60_000) // size
        batches = list(islice(minibatch_by_words(train, size), count))

        def update(batch, nlp=nlp, optimizer=optimizer, settings=settings):
            annotates = settings["annotating_components"]
            nlp.update(batch, sgd=optimizer, drop=settings["dropout"], annotates=annotates)
            optimizer.step_schedules()

        words = sum(len(example) for batch in batches for example in batch)
        bench.time(f"train {name}.cfg", words, exhaust, map(update, batches))
        docs = [example.predicted for example in dev[: 60 if name == "transformer" else None]]
        bench.time(f"predict {name}.cfg", sum(map(len, docs)), exhaust, nlp.pipe(docs))


GROUPS = {
    group.__name__: group
    for group in (
        start_up,
        pipeline,
        host,
        processes,
        long_document,
        views,
        peers,
        stream,
        commands,
        formats,
        configs,
    )
}
