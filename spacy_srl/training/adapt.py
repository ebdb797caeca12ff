"""Adapts the bundled small model to a domain, from a teacher's shards of its text.

The teacher also labels the language's rehearsal sentences, which stand in for a gold corpus, and
some sentences that are taken out of the shards, on which the student is scored.
"""

import shutil
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.strings import StringStore
from spacy.util import load_config

from ..corpora.job import label_docs
from ..corpora.options import PipelineOptions
from ..formats.docbin import write_docbin
from ..frames.records import KINDS
from ..pipeline.loading import load_pipeline
from ..pretrained import catalogue
from ..vocabulary.inventory import Inventory
from .config_files import config_files
from .distill import Distillation, distill
from .folders import replacing_folder
from .reader import create_corpus
from .run import BEST
from .silver import read_shard, shard_bytes, shard_paths
from .teacher import sentence_docs

SHARDS, _DEV, _GENERAL, _REST, _MODEL = "shards", "dev.spacy", "general.spacy", "rest.npz", "model"
WRITTEN = (f"{SHARDS}/manifest.json", _DEV, _GENERAL, _REST, _MODEL, BEST)
_PASSES, _BATCH, _RATE, _REHEARSED_SHARE = 4, 4000, 0.0006, 0.1
_LEAST_SENTENCES, _MOST_HELD_OUT = 50, 500


def adapt(teacher: PipelineOptions, output: Path, *, report: Callable[[str], None]) -> None:
    """Train `output/model` on the shards that the teacher has written to `output/shards`."""
    shards = shard_paths(output / SHARDS)
    sizes = [len(read_shard(path, StringStore(), Inventory())) for path in shards]
    lang = _prepare(teacher, shards.pop(int(np.argmax(sizes))), output)
    rehearses = (output / _GENERAL).exists()

    config = load_config(config_files()["finetune"])
    config["nlp"]["lang"], steps = lang, _PASSES * sum(sizes) // _BATCH + 20
    config["paths"]["train"] = str(output / (_GENERAL if rehearses else _DEV))
    config["paths"]["dev"] = str(output / _DEV)
    config["training"] |= {"max_steps": steps, "eval_frequency": min(steps, 500)}
    config["training"]["batcher"]["size"] = _BATCH
    config["training"]["optimizer"]["learn_rate"]["initial_rate"] = _RATE
    text, share = config.to_str(interpolate=False), _REHEARSED_SHARE * rehearses
    distill(Distillation(text, [output / _REST, *shards], output, share, gpu_id=teacher.gpu_id))
    with replacing_folder(output / _MODEL) as folder:
        shutil.copytree(output / BEST, folder, dirs_exist_ok=True)

    students = load_pipeline(lang=lang), spacy.load(output / _MODEL)
    before, after = (_agreement(student, output / _DEV) for student in students)
    report(f"Span F1 against the teacher, held out: {before:.1%} before, {after:.1%} after.")


def _prepare(teacher: PipelineOptions, shard: Path, output: Path) -> str:
    """Write the two corpora and what remains of the shard. Returns the teacher's language."""
    batch = read_shard(shard, StringStore(), Inventory())
    if (count := len(batch.lengths)) < _LEAST_SENTENCES:
        raise ValueError(f"The text has {count} sentences. It takes at least {_LEAST_SENTENCES}.")
    is_held_out = np.random.default_rng(0).permutation(count) < min(count // 10, _MOST_HELD_OUT)
    (output / _REST).write_bytes(shard_bytes(batch.sentences((~is_held_out).nonzero()[0])))

    nlp = replace(teacher, kinds=KINDS).load()
    held_out = sentence_docs(batch.sentences(is_held_out.nonzero()[0]), nlp.vocab)
    write_docbin(label_docs(nlp, held_out), output / _DEV)
    if (rehearsal := catalogue.ROOT / (nlp.lang or "") / catalogue.REHEARSAL).is_file():
        general = map(nlp.make_doc, rehearsal.read_text(encoding="utf-8").splitlines())
        write_docbin(label_docs(nlp, general), output / _GENERAL)
    return nlp.lang or ""


def _agreement(student: Language, corpus: Path) -> float:
    return student.evaluate(list(create_corpus(corpus)(student)))["srl_span_f"] or 0.0
