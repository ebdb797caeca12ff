"""Chooses a config for a corpus, and trains the model and its sentence splitter."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.util import load_config
from thinc.api import Config

from ...formats import read_sentences
from ...formats.annotation import Sentence, has_spans
from ...formats.docbin import write_docbin
from ...formats.docs import to_docs
from ..config_files import config_files
from ..folders import replacing_folder
from ..reader import corpus_files
from ..run import BEST
from ..splitter.train import gold_passages, train_splitter
from ..train import train
from .corpus import as_plain_text, hold_out

# Training makes so many passes, in at least so many updates and at most the config's own.
_PASSES, _LEAST_STEPS = 40, 400
# A small corpus gets smaller batches, of at least so many words.
_LEAST_BATCH, _BATCHES_A_PASS = 1000, 50
_EVALUATIONS = 8
WRITTEN = ("train.spacy", "dev.spacy", "config.cfg", "model", BEST)
_PENN_KINDS = {"NN*": "noun", "JJ*": "adjective"}


def fit(
    corpus: Path,
    output: Path,
    *,
    lang: str,
    dev: Path | None = None,
    treebank: Path | None = None,
    overrides: Mapping[str, Any],
    gpu_id: int = -1,
    report: Callable[[str], None] = print,
) -> None:
    """Train `output/model`, and keep the converted corpus, the config and the run beside it."""
    nlp = _blank(lang)

    def read(path: Path) -> list[Sentence]:
        found = (s for file in corpus_files(path) for s in read_sentences(file, treebank=treebank))
        sentences = as_plain_text(found, nlp)
        if not any(p.args for sentence in sentences for p in sentence.propositions):
            raise ValueError(f"{path} has no words with frames. Give --treebank if they lie apart.")
        return sentences

    parts = (read(corpus), read(dev)) if dev else hold_out(read(corpus))
    paths = {name: output / f"{name}.spacy" for name in ("train", "dev")}
    for path, sentences in zip(paths.values(), parts):
        write_docbin(to_docs(sentences, nlp.vocab), path)
    chosen = _fitting_config(parts[0], report)
    chosen["nlp"]["lang"] = lang
    chosen["paths"] |= {name: str(path) for name, path in paths.items()}
    text = chosen.to_str(interpolate=False)
    config = Config().from_str(text, overrides=dict(overrides), interpolate=False)
    config.to_disk(output / "config.cfg", interpolate=False)
    train(config, output, gpu_id=gpu_id)

    report("Training the sentence splitter.")
    trained = spacy.load(output / BEST)
    passages = gold_passages(to_docs(parts[0], trained.vocab))
    steps = config["training"]["max_steps"] // 4 + 1
    train_splitter(trained, [], passages, steps=steps, gold_share=1.0, report=lambda _: None)
    with replacing_folder(output / "model") as folder:
        trained.to_disk(folder)


def _blank(lang: str) -> Language:
    try:
        return spacy.blank(lang)
    except ImportError as error:
        raise ValueError(f"{error}\nThe language code `xx` works for any spaced text.") from None


def _fitting_config(sentences: Sequence[Sentence], report: Callable[[str], None]) -> Config:
    """Return srl.cfg, changed to suit the corpus's size and annotation."""
    config = load_config(config_files()["srl"])
    config["paths"] |= {"examples": None, "rolesets": None}
    config["corpora"]["train"]["repeats"] = 1
    training, model = config["training"], config["components"]["srl"].setdefault("model", {})
    words, batcher = sum(len(s.words) for s in sentences), training["batcher"]
    batcher["size"] = min(max(words // _BATCHES_A_PASS, _LEAST_BATCH), batcher["size"])
    steps = min(max(_PASSES * words // batcher["size"], _LEAST_STEPS), training["max_steps"])
    training |= {"max_steps": steps, "eval_frequency": -(-steps // _EVALUATIONS)}

    frames = [frame for sentence in sentences for frame in sentence.propositions]
    report(f"Training on {len(sentences):,} sentences with {len(frames):,} frames.")
    if not has_spans(frames):
        report("The arguments are heads, so the model will give each the words of its subtree.")
        model.setdefault("labeler", {})["edges"] = None
        training["score_weights"] = {"srl_span_f": None, "srl_head_f": 0.9}
    if not any(sentence.pos for sentence in sentences):
        kinds = {"@misc": "spacy_srl.Kinds.v1", "column": "TAG", "tags": _PENN_KINDS}
        model.setdefault("predicates", {})["kinds"] = kinds
    senses = [frame.roleset.rpartition(".")[2] for frame in frames if "." in frame.roleset]
    if 2 * sum(not sense.isdigit() for sense in senses) > len(senses):
        config["initialize"]["components"]["srl"]["open_senses"] = True
    return config
