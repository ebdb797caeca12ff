"""The workflows, from tiny archives to an installed package."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from random import Random

import pytest
import spacy
import srsly
from parsed import small_config
from spacy.cli import app
from spacy.tokens import DocBin
from spacy.vocab import Vocab
from thinc.api import Optimizer
from toy import small_model, summary, toy_doc, toy_examples
from typer.main import get_command
from weasel.cli.run import project_run
from weasel.util import load_project_config

import spacy_srl.cli  # it adds `srl` to spaCy's commands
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
    doc, nlp.get_pipe("srl").predicates = nlp.make_doc("The cook nudged the door."), "given"
    spacy_srl.mark_predicates(doc, [2])
    assert summary(nlp(doc))[0][:2] == ("nudged", "nudge.04")

    (tmp_path / "assets/text").mkdir()
    lines = [toy_doc(nlp.vocab, Random(seed)).text for seed in range(60)]
    (tmp_path / "assets/text/a.txt").write_text("\n".join(lines))
    teacher = "--vars.teacher", "training/srl/model-best"
    spacy_command(tmp_path, "project", "run", "distill", ".", *options, *teacher)
    assert json.loads((tmp_path / "metrics/student.json").read_text())["srl_span_f"] > 0.9
    student = spacy.load(tmp_path / "training/student/model-best")
    assert isinstance(student.resume_training(), Optimizer)


def test_the_scripts_survive_interpolation_and_windows(tmp_path):
    """Weasel joins two scripts that meet in variables, and keeps quote marks on Windows."""
    shutil.copy(ROOT / "project.yml", tmp_path)
    written, filled = (load_project_config(tmp_path, interpolate=x) for x in (False, True))
    for before, after in zip(written["commands"], filled["commands"], strict=True):
        assert len(before["script"]) == len(after["script"])
        for script in after["script"]:
            assert script.startswith("python ") and "$" not in script
            assert shlex.split(script) == shlex.split(script, posix=False)


def test_the_documented_workflows_and_variables_exist():
    project = srsly.read_yaml(ROOT / "project.yml")
    names = {*project["workflows"], *(command["name"] for command in project["commands"])}
    text = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("docs/*.md"))
    assert set(re.findall(r"(?:project run |Workflow `)([a-z][\w-]*)", text)) <= names
    assert set(re.findall(r"--vars\.(\w+)", text)) <= set(project["vars"])


def test_the_papers_workflows_train_and_score(tmp_path, corpus, monkeypatch, capsys):
    """The scripts run in this process, since starting Python for each would take minutes."""
    monkeypatch.chdir(tmp_path)
    for folder in "configs", "corpus":
        Path(folder).mkdir()
    shutil.copy(ROOT / "project.yml", ".")
    for split in "train", "dev":
        shutil.copy(corpus, f"corpus/{split}.spacy")
    srsly.write_json("corpus/rolesets.json", {})
    for name in "ensemble", "no-reranker":
        shutil.copy(ROOT / f"configs/{name}.cfg", "configs")
    for name in "tensor", "pathlstm", "combined":
        config = small_config(name, interpolate=False)
        config["training"].update(max_steps=2, eval_frequency=2)
        config.to_disk(f"configs/{name}.cfg", interpolate=False)

    def run_command(command, capture):
        assert not get_command(app).main(command[3:], standalone_mode=False)

    monkeypatch.setattr("weasel.cli.run.run_command", run_command)
    commands = "train-tensor ablate-tensor train-pathlstm ablate-pathlstm train-ensemble"
    for command in [*commands.split(), "train-combined"]:
        project_run(tmp_path, command, overrides={"vars.split": "dev", "vars.vectors": None})
    assert capsys.readouterr().out.count("exact match:") == 13
    assert len(spacy.load("training/ensemble/model-best").get_pipe("srl_ensemble").members) == 3
    assert len(list(tmp_path.glob("training/*/dev.spacy"))) == 13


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
