"""The workflows, from tiny archives to an installed package."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from random import Random

import pytest
import spacy
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from thinc.api import Optimizer
from toy import small_model, summary, toy_doc, toy_examples

from spacy_srl.formats import write_docs

ROOT = Path(__file__).parents[2]
FRAME_FILE = """<frameset><predicate><roleset id="nudge.04" name="push a little">
<aliases><alias pos="v">nudged</alias></aliases><roles><role n="0" f="PAG" descr="pusher"/></roles>
<example><text>Cats nudged it</text><propbank><rel relloc="1">nudged</rel>
<arg type="ARG0" start="0" end="0">Cats</arg></propbank></example>
</roleset></predicate></frameset>"""


def spacy_command(folder, *args):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-m", "spacy", *map(str, args)]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def write_mirror(folder, assets):
    """The three archives, at the paths that project.yml asks for."""
    treebank, skeletons, frames = (folder / "source" / name for name in ("ud", "pb", "frames"))
    for path in treebank, skeletons / "data/google/ewt/toy/00", frames / "frames":
        path.mkdir(parents=True)
    for split, size in ("train", 80), ("dev", 20), ("test", 20):
        doc = toy_doc(Vocab(), Random(split), size)
        blocks = []
        for n, sentence in enumerate(doc.sents):
            blocks.append(f"# sent_id = toy-{split}-{n + 1:04d}")
            for i, t in enumerate(sentence, 1):
                head = 0 if t.head == t else t.head.i - sentence.start + 1
                cells = i, t.text, t.lemma_, t.pos_, t.tag_, "_", head, t.dep_, "_", "_"
                blocks.append("\t".join(map(str, cells)))
            blocks.append("")
        (treebank / f"en_ewt-ud-{split}.conllu").write_text("\n".join(blocks) + "\n")
        write_docs([doc], skeletons / f"data/google/ewt/toy/00/{split}.xml.gold_skel", "gold_conll")
    (frames / "frames/nudge.xml").write_text(FRAME_FILE)
    for asset, source in zip(assets, (treebank, skeletons, frames)):
        path = folder / asset["url"].split("}/")[1]
        path.parent.mkdir(parents=True)
        with tarfile.open(path, "w:gz") as archive:
            archive.add(source, "repository")


def shrink(name, folder, steps):
    config = spacy.util.load_config(ROOT / "configs" / name)
    config["components"]["srl"]["model"] = small_model()
    config["training"].update(max_steps=steps, eval_frequency=20)
    config["training"]["batcher"]["size"] = 300
    config["training"]["optimizer"]["learn_rate"].update(initial_rate=0.02, warmup_steps=2)
    config["initialize"]["components"]["srl"].pop("word_vectors", None)
    config.to_disk(folder / name, interpolate=False)
    return config


def test_from_assets_to_a_package_and_a_student(tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    (tmp_path / "configs").mkdir()
    for name in "srl.cfg", "student.cfg":
        shrink(name, tmp_path / "configs", 80)
    write_mirror(tmp_path / "mirror", srsly.read_yaml(ROOT / "project.yml")["assets"])
    options = ["--vars.github", "mirror", "--vars.verify", "no-verify", "--vars.build", "none"]
    printed = spacy_command(tmp_path, "project", "run", "all", ".", *options)
    assert "SRL_SPAN_F" in printed
    assert json.loads((tmp_path / "metrics/srl.json").read_text())["srl_span_f"] > 0.9
    package = tmp_path / "packages/en_srl_ewt-0.1.0"
    meta = json.loads((package / "meta.json").read_text())
    assert any(name.replace("-", "_").startswith("spacy_srl") for name in meta["requirements"])
    nlp = spacy.load(package / "en_srl_ewt/en_srl_ewt-0.1.0")
    assert summary(nlp("The cook nudged the door."))[0][:2] == ("nudged", "nudge.04")

    (tmp_path / "assets/text").mkdir()
    lines = [toy_doc(nlp.vocab, Random(seed)).text for seed in range(60)]
    (tmp_path / "assets/text/a.txt").write_text("\n".join(lines))
    teacher = "--vars.teacher", "training/srl/model-best"
    spacy_command(tmp_path, "project", "run", "distill", ".", *options, *teacher)
    assert json.loads((tmp_path / "metrics/student.json").read_text())["srl_span_f"] > 0.9
    student = spacy.load(tmp_path / "training/student/model-best")
    assert isinstance(student.resume_training(), Optimizer)


@pytest.fixture
def corpus(tmp_path):
    docs = [example.reference for example in toy_examples(Vocab())]
    DocBin(docs=docs, store_user_data=True).to_disk(tmp_path / "toy.spacy")
    return str(tmp_path / "toy.spacy")


def test_the_fine_tuning_config_starts_from_the_bundled_weights(tmp_path, corpus):
    paths = "--paths.train", corpus, "--paths.dev", corpus, "--training.max_steps", "1"
    spacy_command(tmp_path, "train", ROOT / "configs/finetune.cfg", "-o", "tuned", *paths)
    nlp = spacy.load(tmp_path / "tuned/model-best")
    assert isinstance(nlp.resume_training(), Optimizer)
    frames = summary(nlp("Nobody bought it."))
    assert frames == [("bought", "buy.01", [("ARG0", "Nobody", "Nobody"), ("ARG1", "it", "it")])]
