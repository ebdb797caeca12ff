"""Docs with frames that the tests set themselves, and ways to run the commands."""

import json
import os
import subprocess
import sys

import spacy
from typer.testing import CliRunner

from spacy_srl.cli import app
from spacy_srl.frames.records import Arg, Proposition, set_propositions

ENGLISH = spacy.blank("en")
COMMAND = [sys.executable, "-m", "spacy", "srl"]
ENVIRONMENT = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}

LEND = """<frameset><predicate lemma="lend"><roleset id="lend.01" name="let someone use">
<roles>
  <role n="0" f="PAG" descr="the one who &lt;lends&gt;"><rolelinks>
    <rolelink class="lending-1" resource="VerbNet" version="verbnet3.4">agent</rolelink>
    <rolelink class="Loans" resource="FrameNet" version="1.7">owner</rolelink>
  </rolelinks></role>
  <role n="1" f="PPT" descr="what is on loan"/>
</roles>
<lexlinks>
  <lexlink class="lending-1" resource="VerbNet" version="verbnet3.4"/>
  <lexlink class="Loans" resource="FrameNet" version="1.7"/>
</lexlinks>
</roleset></predicate></frameset>"""


def with_frames(text, *propositions):
    doc = ENGLISH(text)
    set_propositions(doc, propositions)
    return doc


def story():
    """Three sentences: with a modal, a negation and a particle; with no frame; with a C- piece."""
    lend = [
        Arg("ARG0", 0, 1, 0, 0.9),
        Arg("ARGM-MOD", 1, 2, 1),
        Arg("ARGM-NEG", 2, 3, 2),
        Arg("V", 4, 5, 4),
        Arg("ARG1", 5, 8, 7, 0.75),
    ]
    say = [Arg("ARG1", 13, 14, 13), Arg("ARG0", 15, 16, 15), Arg("C-ARG1", 18, 19, 18)]
    return with_frames(
        "Ada might not lend out her red bike.\nOh dear. Prices, Bo said, rose.",
        Proposition(3, "lend.01", lend, (0, 9), "verb", 0.5),
        Proposition(16, "say.01", say, (13, 20), "verb"),
    )


def srl(*args, input=None):
    """Run a command in this process. An exception, which would be a traceback, fails the test."""
    return CliRunner().invoke(app, list(map(str, args)), input=input, catch_exceptions=False)


def start_srl(*args, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, args)], env=ENVIRONMENT, **pipes, **options)


def objects(jsonl):
    return [json.loads(line) for line in jsonl.splitlines()]


def roles(record):
    """Each frame of a JSONL object as its roleset and the text of its roles."""
    return [
        (f["roleset"], {a["role"]: a["text"] for a in f["arguments"]}) for f in record["frames"]
    ]
