"""The manual's examples run.

A page's Python blocks share one namespace. A `text` block right after one is its output, and
`<!-- not run -->` on the line before one skips it.
"""

import re
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest
from user_helpers import srl

from spacy_srl import FramesNotDownloaded
from spacy_srl.formats.download import import_frames
from spacy_srl.frames.rolesets import CACHE_VARIABLE, MODIFIERS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
MIRROR = ROOT.parent / "shared/mirror/propbank/propbank-frames/tar.gz"
OPTIONAL = ("en_core_web_sm", "pandas", "spacy_transformers")
EXAMPLE = re.compile(
    r"(?<!<!-- not run -->\n)^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```)?", re.M | re.S
)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_python_examples(page, capsys):
    namespace = {}
    for code, output in EXAMPLE.findall(text_of(page)):
        if any(name in code and not find_spec(name) for name in OPTIONAL):
            continue
        if ".description" in code and MIRROR.exists():
            import_frames(next(MIRROR.iterdir()))
        try:
            exec(compile(code, page.name, "exec"), namespace)
        except FramesNotDownloaded:
            pytest.skip("needs the frame files in ../shared")
        printed = capsys.readouterr().out
        assert not output or printed.split() == output.split()


def test_command_examples():
    Path("texts").mkdir()
    for name in "story.txt", "texts/a.txt":
        Path(name).write_text("Mary sold the car.\nShe walks to work now.\n")
    Path("patterns.yml").write_text("sale: ['[seller: Ann] sold [goods: a bike].']")
    Path("posts.csv").write_text("url,body\n/1,Mary sold the car.\n")
    Path("treebank.conllu").write_text("1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n\n")
    commands = re.findall(
        r"^spacy srl ((?:label|render|convert|extract|graph|rolesets) .*)",
        text_of("docs/cli.md"),
        re.M,
    )
    assert commands
    for command in commands:
        if "--scheduler" not in command:
            result = srl(*shlex.split(command))
            assert result.exit_code == 0, (command, result.stderr)


def test_the_table_of_modifiers_matches_the_code():
    assert dict(re.findall(r"\| ARGM-(\w+) \| (.*?) \|", text_of("docs/roles.md"))) == MODIFIERS


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\(([\w./-]+)[#)]", text_of(page))
    assert [target for target in targets if not (page.parent / target).exists()] == []
