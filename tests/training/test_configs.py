"""The packaged configs: spaCy accepts them as written, and the command hands them out."""

import shutil
from pathlib import Path
from random import Random

import pytest
import srsly
from parsed import small_config, trained
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data
from spacy.tokens import DocBin
from spacy.util import load_config, load_model_from_config
from spacy.vocab import Vocab
from tiny_encoder import tiny_encoder
from toy import toy_descriptions, toy_doc
from user_helpers import srl

from spacy_srl.pretrained import catalogue
from spacy_srl.training.config_files import config_files

CONFIGS = config_files()


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A folder with small files at the paths that the configs name."""
    folder = tmp_path_factory.mktemp("project")
    (folder / "corpus").mkdir()
    for name, count in ("train", 100), ("dev", 100), ("examples", 3):  # spaCy asks for 100
        random = Random(name)
        docs = [toy_doc(Vocab(), random, 1) for _ in range(count)]
        DocBin(docs=docs, store_user_data=True).to_disk(folder / f"corpus/{name}.spacy")
    (folder / "corpus/es").mkdir()
    for name, copy in (
        ("train", "large-train"),
        ("examples", "large-extra"),
        ("train", "es/train"),
        ("dev", "es/dev"),
    ):
        shutil.copy(folder / f"corpus/{name}.spacy", folder / f"corpus/{copy}.spacy")
    srsly.write_json(folder / "corpus/rolesets.json", {})
    srsly.write_msgpack(folder / "corpus/descriptions.msgpack", toy_descriptions())
    nlp = trained(small_config("pathlstm"), 1)[0]
    for member in load_config(CONFIGS["ensemble"])["paths"]["members"]:
        (folder / member).mkdir(parents=True)
        nlp.to_disk(folder / member)
    return folder


@pytest.mark.parametrize("path", CONFIGS.values(), ids=CONFIGS)
def test_spacy_finds_no_fault_in_a_config_or_its_data(path, project, monkeypatch, capsys):
    monkeypatch.chdir(project)
    overrides = {}
    if "transformer" in load_config(path)["paths"]:
        overrides["paths.transformer"] = tiny_encoder(project / "encoder")
    if "checksum" in path.read_text(encoding="utf-8"):
        overrides["components.srl.model.encoder.checksum"] = None
    debug_config(path, overrides=overrides)
    debug_data(path, config_overrides=overrides, silent=False)
    printed = capsys.readouterr().out
    assert "Config is valid" in printed and "Pipeline can be initialized with data" in printed


def test_only_the_fine_tuning_config_keeps_the_weights():
    for name, path in CONFIGS.items():
        config = load_config(path)
        if "srl" in config["components"]:
            assert config["initialize"]["components"]["srl"]["keep_weights"] is (name == "finetune")


@pytest.mark.parametrize("entry", catalogue.entries(), ids=str)
def test_a_bundled_models_config_spells_out_its_architecture(entry):
    config = load_config(CONFIGS[f"{entry.lang}-{entry.size}"])
    assert "@architectures" in config["components"]["srl"]["model"]


def test_the_student_config_is_the_small_english_models():
    same = CONFIGS["student"].read_bytes() == CONFIGS["en-small"].read_bytes()
    assert same, f"Copy {CONFIGS['en-small']} to {CONFIGS['student']}."


def test_another_language_brings_its_tokenizer():
    nlp = load_model_from_config(small_config("tensor", nlp__lang="zh"), auto_fill=True)
    assert [token.text for token in nlp.make_doc("他走了")] == ["他", "走", "了"]


def test_the_command_lists_and_writes_the_configs(tmp_path):
    listed = [line.split()[0] for line in srl("config").stdout.splitlines()]
    clone = Path(__file__).parents[2] / "configs"
    assert {"en-small", *(path.stem for path in clone.glob("*.cfg"))} <= set(listed)
    assert srl("config", "tensor.cfg").stdout == (clone / "tensor.cfg").read_text(encoding="utf-8")
    file = tmp_path / "my.cfg"
    assert srl("config", "srl", "-o", file).exit_code == 0
    assert "exists" in srl("config", "tensor", "-o", file).stderr
    assert file.read_bytes() == (clone / "srl.cfg").read_bytes()
    assert "Choose from combined" in srl("config", "nothing").stderr
