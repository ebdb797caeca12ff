"""Every function that setup.cfg registers loads, and says in a sentence what it is."""

import inspect
import re
from configparser import ConfigParser
from pathlib import Path
from pkgutil import resolve_name

import pytest
import typer

# Words from a capital to a full stop, with no arrow or equation among them.
SENTENCE = re.compile(r"(?!.*(->|=))[A-Z][a-z]*( \S+){2,}\.")


def entry_points():
    setup = ConfigParser()
    setup.read(Path(__file__).parents[1] / "setup.cfg", encoding="utf-8")
    lines = "\n".join(setup["options.entry_points"].values()).splitlines()
    return [line.partition("=")[2].strip() for line in lines if line]


@pytest.mark.parametrize("target", entry_points())
def test_its_docstring_opens_with_a_sentence(target):
    found = resolve_name(target)
    text = found.info.help if isinstance(found, typer.Typer) else found.__doc__
    first, *rest = inspect.cleandoc(text or "").split("\n")
    assert SENTENCE.fullmatch(first)
    assert not rest or not rest[0], "the sentence must fit one line"
