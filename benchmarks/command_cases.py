"""What the benchmark times of the commands, the formats and the configs."""

import io
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import spacy
from spacy.training import minibatch_by_words
from spacy.util import load_config, load_model_from_config, registry, resolve_dot_names
from timing import exhaust

from spacy_srl.formats import read_docs, write_docs

ROOT = Path(__file__).parent.parent
CONFIGS = ROOT / "configs"


def _text_file(bench, size):
    path = bench.scratch / f"{size}.txt"
    path.write_text("\n".join(bench.inputs[size][0]), encoding="utf-8")
    return path


def _label(bench, size, name, *options):
    words, source, target = (
        bench.inputs[size][1],
        _text_file(bench, size),
        bench.scratch / "labelled",
    )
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


def events(bench):
    """Time the commands that find events."""
    (patterns := bench.scratch / "patterns.yml").write_text("sale: ['[a: Ann] sold [b: a bike].']")
    for size, (_, words) in bench.inputs.items():
        options = _text_file(bench, size), "--lines", "--output", bench.scratch / "events.csv"
        bench.command(f"label triples, {size}", words, "label", *options, "--format", "triples")
        bench.command(f"extract, {size}", words, "extract", patterns, *options)
        bench.command(f"graph, {size}", words, "graph", *options[:-1], bench.scratch / "a.gexf")


def training(bench):
    """Time the commands that prepare and adapt a model."""
    scratch, (_, words) = bench.scratch, bench.inputs["small"]
    if (assets := ROOT / "assets").joinpath("ud-ewt.tar.gz").exists():
        bench.command("prepare", 254_000, "prepare", assets, scratch / "prepared")
    text, labelled = _text_file(bench, "small"), scratch / "small.jsonl"
    bench.command("label jsonl, small", words, "label", text, "--lines", "-o", labelled)
    bench.command("finetune, small", words, "finetune", labelled, scratch / "tuned")
    text, shards = _text_file(bench, "large"), scratch / "shards"
    words = bench.inputs["large"][1]
    bench.command(
        "teach with the small model, large", words, "teach", "small", text, "--lines", "-o", shards
    )
    settings = {"paths.train": bench.corpus / "dev.spacy", "paths.dev": bench.corpus / "dev.spacy"}
    settings |= {"training.max_steps": 20, "training.batcher.size": 5000}
    options = [f"--{name}={value}" for name, value in settings.items()]
    config = CONFIGS / "finetune.cfg"
    bench.command(
        "distill, 20 steps", 100_000, "distill", config, shards, scratch / "run", *options
    )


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
