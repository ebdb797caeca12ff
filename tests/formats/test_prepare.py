import io
import json
import re
import tarfile
from itertools import starmap

import pytest
from format_samples import GOLD_CONLL, TREEBANK, failure, output, run, saved
from spacy.vocab import Vocab

from spacy_srl.formats import read_docs
from spacy_srl.formats.frame_examples import example_sentences
from spacy_srl.formats.frame_files import Link, parse_frame_files, read_frame_files
from spacy_srl.frames.coverage import is_partial
from spacy_srl.frames.records import get_propositions


def example(text, relation, *args):
    """An example whose texts are what its offsets point at."""
    words = text.split()
    spans = [
        f'<arg type="{role}" start="{a}" end="{b}">{" ".join(words[a : b + 1])}</arg>'
        for role, a, b in args
    ]
    spelled = " ".join(words[int(i)] for i in relation.split())
    rel = f'<rel relloc="{relation}">{spelled}</rel>'
    return f"<example><text>{text}</text><propbank>{rel}{''.join(spans)}</propbank></example>"


def frameset(*examples):
    return f"""<frameset><predicate><roleset id="look_up.05" name="seek  facts">
    <aliases><alias pos="v">look_up</alias><alias pos="n">lookup</alias></aliases>
    <roles><role n="0" f="pag" descr="seeker"><rolelinks>
      <rolelink class="old-1" resource="VerbNet" version="verbnet3.3">actor</rolelink>
      <rolelink class="new-1" resource="VerbNet" version="verbnet3.4">agent</rolelink>
      <rolelink class="Hunt" resource="FrameNet" version="1.7">hunter</rolelink>
    </rolelinks></role><role n="1" f="PPT" descr="fact"/></roles>
    <lexlinks><lexlink class="Hunt" resource="FrameNet" version="1.7"/></lexlinks>
    {"".join(examples)}</roleset></predicate></frameset>"""


SOUND = example("Al looked `` it '' up", "5 1", ("ARG0", 0, 0), ("ARG1", 2, 4))
IN_DEV = example("Zoë tried to look it up", "3 5", ("ARG0", 0, 0))


def archive(path, files):
    with tarfile.open(path, "w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"repository-commit/{name}")
            member.size = len(text.encode())
            tar.addfile(member, io.BytesIO(text.encode()))


@pytest.fixture
def assets(tmp_path):
    # The second sentence of dev has another length than its skeleton, and that of test has none.
    treebanks = {
        "train": TREEBANK,
        "dev": re.sub(r"2\t!.*\n", "", TREEBANK),
        "test": TREEBANK.replace("0002", "0003"),
    }
    archive(tmp_path / "ud-ewt.tar.gz", {f"en_ewt-ud-{k}.conllu": v for k, v in treebanks.items()})
    skeleton = re.sub(r"(?m)^(\S+\t\d\t\d)\t\S+", r"\1  [WORD]", GOLD_CONLL).replace("\t", " ")
    name = "data/google/ewt/notes/00/a.xml.gold_skel"
    archive(tmp_path / "propbank-release.tar.gz", {name: skeleton})
    frames = {"frames/look.xml": frameset(SOUND, IN_DEV), "frames/bad.xml": "<frameset><roleset>"}
    archive(tmp_path / "propbank-frames.tar.gz", frames)
    return tmp_path


def test_prepare(assets):
    result = run("prepare", assets, assets / "out", "--no-verify")
    assert "Skipped frames/bad.xml" in result.stderr
    assert result.stdout.splitlines()[:5] == [
        "train: 2 sentences (0 left out), 2 predicates, 5 head arguments",
        "dev: 1 sentences (1 left out), 2 predicates, 5 head arguments",
        "test: 1 sentences (1 left out), 2 predicates, 5 head arguments",
        "examples: 1 sentences, 1 predicates",
        "  1 left out: overlaps held-out text",
    ]
    (doc,) = read_docs(assets / "out/train.spacy", Vocab())
    assert (doc.text, doc.user_data["id"]) == ("Zoë tried to look it up. Oh! ", "notes-a")
    argument = doc._.srl_frames[0].get("ARG1")
    assert (argument.span.text, argument.head.text) == ("to look it up", "look")
    (doc,) = read_docs(assets / "out/examples.spacy", Vocab())
    assert doc.text == 'Al looked " it " up ' and is_partial(doc)
    ((predicate, roleset, args, *_),) = get_propositions(doc)
    assert (predicate, roleset) == (1, "look_up.05")
    assert [arg[:3] for arg in args] == [("ARG0", 0, 1), ("ARG1", 2, 5), ("C-V", 5, 6)]
    assert json.loads((assets / "out/rolesets.json").read_text()) == {
        "look_up.05": {
            "aliases": [["look_up", "v"], ["lookup", "n"]],
            "roles": [["0", "PAG"], ["1", "PPT"]],
        }
    }


def test_exclude(assets):
    words = ["So", "Al", "looked", "it", "up", "twice"]
    other = saved(assets, "other", "".join(starmap("d 0 {} {} X * - -\n".format, enumerate(words))))
    assert "examples: 0" in output("prepare", assets, assets, "--no-verify", "--exclude", other)


def test_wrong_damaged_and_missing_assets(assets):
    command, path = ["prepare", assets, assets / "out"], assets / "ud-ewt.tar.gz"
    assert "not those of the pinned commit" in failure(*command)
    path.write_bytes(path.read_bytes()[:100])
    assert "not a complete tar archive" in failure(*command)
    path.unlink()
    assert "ud-ewt.tar.gz is missing" in failure(*command)
    assert not (assets / "out").exists()


def test_frame_files_from_a_folder_or_an_archive(assets):
    saved(assets, "look.xml", frameset(SOUND, IN_DEV))
    rolesets, broken = read_frame_files(assets / "propbank-frames.tar.gz")
    assert len(broken) == 1 and "line 1" in broken[0]
    assert read_frame_files(assets) == (rolesets, [])
    roleset = rolesets["look_up.05"]
    assert (roleset.name, roleset.verbnet, roleset.framenet) == ("seek facts", (), ("Hunt",))
    role = roleset.roles[0]
    assert (role.description, role.framenet) == ("seeker", (Link("Hunt", "hunter"),))
    assert role.verbnet == (Link("new-1", "agent"), Link("old-1", "actor"))


def usable(*examples):
    rolesets = parse_frame_files({"a": frameset(*examples).encode()}).rolesets.values()
    return example_sentences(rolesets, {"ARG0", "ARG1", "ARG2", "ARGM-PRP"}, [])


@pytest.mark.parametrize(
    "text, reason",
    [
        (example("Al looks", "1"), "no predicate or no argument"),
        (example("*PRO* look up Al", "1 2", ("ARG1", 3, 3)), "trace tokens"),
        (SOUND.replace('end="4"', 'end="3"'), "wrong offsets"),
        (SOUND.replace('start="0"', 'start="?"'), "wrong offsets"),
        (example("look up Al", "0 1", ("ARG1", 2, 3)), "wrong offsets"),
        (SOUND.replace("ARG1", "ARG2"), "unknown role"),
        (SOUND.replace("ARG1", "ARG0"), "repeated role"),
        (example("Al was looking", "1 2", ("ARG0", 0, 0)), "unclear predicate"),
        (example("Al looks", "1", ("ARG0", 0, 1)), "overlapping spans"),
    ],
)
def test_unsound_examples_are_left_out(text, reason):
    assert usable(text) == ([], {reason: 1})


def test_examples_of_one_sentence_are_merged():
    text = "Look up to look"
    (sentence,), _ = usable(
        example(text, "3", ("ARG1", 0, 0)), example(text, "0 1", ("ARGM-PNC", 2, 3))
    )
    assert [(p.predicate, [a[:3] for a in p.args]) for p in sentence.propositions] == [
        (0, [("V", 1, 2), ("ARGM-PRP", 2, 4)]),
        (3, [("ARG1", 0, 1)]),
    ]
