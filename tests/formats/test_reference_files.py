"""Real corpora, and the official scorers' results on them."""

import gzip
import json

import pytest
from format_samples import SHARED, needs_shared, output

from spacy_srl.formats import ewt, read_sentences
from spacy_srl.formats.annotation import head_roles
from spacy_srl.formats.frame_files import read_frame_files

pytestmark = needs_shared
REFERENCE, SAMPLES = SHARED / "reference", SHARED / "samples"


def scores(format):
    paths = (REFERENCE / f"scoring-{side}.{format}.gz" for side in ("gold", "system"))
    return json.loads(output("score", *paths, "--json"))


def test_the_conll_2009_scorer():
    found = scores("conll09")
    assert [found["arguments"][k] for k in ("correct", "predicted", "gold")] == [7721, 9507, 9435]
    assert (found["unlabelled_arguments"]["correct"], found["senses"]["correct"]) == (9060, 3409)
    names = ("labelled_with_senses", "unlabelled_with_predicates", "propositions")
    assert [found[name]["f1"] for name in names] == [78.00, 97.12, 50.72]
    assert (found["exact_match"], found["sentences"]) == (920, 2062)


def test_the_conll_2005_scorer():
    found = scores("props")
    total = [found["arguments"][k] for k in ("correct", "predicted", "gold", "f1")]
    assert total == [7943, 7943 + 903, 7943 + 1553, 86.61]
    assert found["propositions"]["recall"] == 73.04


@pytest.mark.parametrize(
    "name, options",
    [
        ("samples/CoNLL2009-ST-Catalan-trial.txt", []),
        ("samples/CoNLL2009-ST-Spanish-trial.txt", ["--syntax", "predicted"]),
        ("samples/de-up-dev.conllu.gz", []),
        ("samples/zh-up-dev.conllu.gz", []),
        ("samples/de_gsd-up-dev.conllup.gz", ["--treebank", SAMPLES / "de_gsd-ud-dev.conllu.gz"]),
        ("faults/fipb-ud-dev.head.conllu", []),
        ("faults/mr_ufal-merged.head.conllup", []),
        ("reference/en_ewt-up-dev.conllu.gz", []),
        ("reference/masc-letters.gold_conll.gz", []),
        ("reference/scoring-gold.props.gz", []),
        ("spanish/es-ancora-dev.conll09.gz", []),
    ],
)
def test_to_spacy_and_back(tmp_path, name, options):
    def lines(text):
        """Without the blank cells that end some rows."""
        return [line.rstrip("\t_") for line in text.strip().split("\n")]

    data = (SHARED / name).read_bytes()
    original = (gzip.decompress(data) if name.endswith(".gz") else data).decode()
    output("convert", SHARED / name, tmp_path / "a.spacy", *options)
    assert lines(output("convert", tmp_path / "a.spacy", "-")) == lines(original)


def test_the_join(tmp_path):
    files = []
    for asset, repository in ((ewt.TREEBANK, "UD_English-EWT"), (ewt.SKELETONS, "*-release")):
        (tmp_path / asset.name).symlink_to(next(SHARED.glob(f"mirror/*/{repository}/tar.gz/*")))
        files.append(ewt.read_asset(tmp_path, asset))
    splits = ewt.join(*files)

    def heads(sentences):
        return [sorted(head_roles(p, s.heads)) for s in sentences for p in s.propositions]

    assert [
        (len(kept), len(left_out), len(heads(kept)), sum(map(len, heads(kept))))
        for kept, left_out in splits.values()
    ] == [(12542, 1, 40482, 82452), (1974, 28, 4977, 9682), (2062, 15, 4799, 9435)]
    for name in ("dev", "test"):
        joined = splits[name].sentences
        spans = read_sentences(REFERENCE / f"ewt-{name}.gold_conll.gz")
        assert [s.propositions for s in joined] == [s.propositions for s in spans]
        assert heads(joined) == heads(read_sentences(REFERENCE / f"en_ewt-up-{name}.conllu.gz"))


def test_the_published_broken_frame_file_is_named():
    assert "malformed-frameset.xml" in read_frame_files(SAMPLES).broken[0]
