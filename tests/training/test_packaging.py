"""The sdist, and the wheel that is built from it."""

import os
import shutil
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from spacy_srl.training.config_files import config_files

ROOT = Path(__file__).parents[2]
FOLDERS = ["spacy_srl", "configs", "tests", "docs", "benchmarks"]


def files_in(*folders):
    paths = (path for folder in folders for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.relative_to(ROOT).as_posix() for path in paths if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    for file in filter(Path.is_file, ROOT.iterdir()):
        shutil.copy(file, clone)
    for name in FOLDERS:
        shutil.copytree(ROOT / name, clone / name)
    command = [sys.executable, "-m", "build", "--no-isolation"]
    subprocess.run(command, cwd=clone, check=True, capture_output=True)
    return clone / "dist"


def test_the_sdist_holds_all_that_the_tests_read(dist):
    with tarfile.open(next(dist.glob("*.tar.gz"))) as sdist:
        names = {name.partition("/")[2] for name in sdist.getnames()}
    assert files_in(*FOLDERS) | {"project.yml", "pyproject.toml", "MANIFEST.in"} <= names


def test_the_wheel_holds_the_package_and_the_configs(dist, tmp_path):
    with zipfile.ZipFile(next(dist.glob("*.whl"))) as wheel:
        sizes = {item.filename: item.file_size for item in wheel.infolist()}
        wheel.extractall(tmp_path)
    configs = {f"spacy_srl/training/{name}" for name in files_in("configs")}
    assert {name for name in sizes if ".dist-info" not in name} == files_in("spacy_srl") | configs
    for model, most in ("en/small", 30), ("en/large", 20), ("es/small", 15):
        assert sizes[f"spacy_srl/pretrained/{model}/weights.msgpack"] <= most * 1_000_000
    assert sum(size for name, size in sizes.items() if name.endswith(".msgpack")) <= 65_000_000
    code = "from spacy_srl.training.config_files import *; print(*config_files().values(), sep='|')"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment)
    found = [Path(path) for path in printed.decode().strip().split("|")]
    assert len(found) == len(config_files()) and all(p.is_relative_to(tmp_path) for p in found)
