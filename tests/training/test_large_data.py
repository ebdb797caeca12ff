"""The large model's training data: copies in other styles, unknown nouns and descriptions."""

from random import Random

import pytest
from tiny_encoder import tiny_encoder

from spacy_srl.formats.annotation import Sentence
from spacy_srl.formats.frame_files import Alias, Role, Roleset
from spacy_srl.frames.records import Arg, Proposition
from spacy_srl.training.large import copies
from spacy_srl.training.large.nouns import unannotated_nouns
from spacy_srl.vocabulary.descriptions import Descriptions


def sentence(rows, *frames):
    """From "word/lemma/POS/tag/head/relation" and (predicate, {role: (start, end)})."""
    words, lemmas, pos, tags, heads, deps = map(list, zip(*(r.split("/") for r in rows.split())))
    propositions = [
        Proposition(i, f"{lemmas[i]}.01", [Arg(r, *at, None) for r, at in args.items()], (0, 0))
        for i, args in frames
    ]
    columns = {"lemmas": lemmas, "pos": pos, "tags": tags, "deps": deps}
    return Sentence(words, heads=list(map(int, heads)), propositions=propositions, **columns)


ACTIVE = sentence(
    "The/the/DET/DT/1/det firm/firm/NOUN/NN/2/nsubj cut/cut/VERB/VBD/2/root the/the/DET/DT/4/det "
    "fee/fee/NOUN/NN/2/obj after/after/SCONJ/IN/6/mark losing/lose/VERB/VBG/2/advcl "
    "././PUNCT/./2/punct",
    (2, {"ARG0": (0, 2), "ARG1": (3, 5), "ARGM-TMP": (5, 7)}),
    (6, {"ARG0": (0, 2)}),
)
PASSIVE = sentence(
    "Salt/salt/NOUN/NN/2/nsubj:pass was/be/AUX/VBD/2/aux:pass added/add/VERB/VBN/2/root",
    (1, {}),
    (2, {"ARG1": (0, 1)}),
)


def shown(copy):
    words = copy.words
    frames = [
        (words[p.predicate], {a.role: " ".join(words[a.start : a.end]) for a in p.args})
        for p in copy.propositions
    ]
    return " ".join(words), frames


def test_copies_keep_their_annotation():
    assert shown(copies.as_headline(ACTIVE, Random(0))) == (
        "Firm cuts fee after losing",
        [
            ("cuts", {"ARG0": "Firm", "ARG1": "fee", "ARGM-TMP": "after losing"}),
            ("losing", {"ARG0": "Firm"}),
        ],
    )
    text, frames = shown(copies.with_fronted_clause(ACTIVE, Random(0)))
    assert text == "After losing , the firm cut the fee ."
    assert frames[0] == ("losing", {"ARG0": "the firm"})
    copy = copies.without_passive_auxiliary(PASSIVE, Random(0))
    assert shown(copy) == ("Salt added", [("added", {"ARG1": "Salt"})]) and copy.heads == [1, 1]
    assert copies.without_passive_auxiliary(ACTIVE, Random(0)) is None


def roleset(name, meaning="", *roles, pos="n"):
    numbered = tuple(Role(str(n), "", text, (), ()) for n, text in enumerate(roles))
    return Roleset(f"{name}.01", meaning, (Alias(name, pos),), numbered, (), (), ())


def test_only_event_nouns_that_never_have_a_frame_are_unknown():
    rows = " ".join(f"{w}/{w}/NOUN/NN/0/dep" for w in ("sale", "lawsuit", "cage", "table", "sale"))
    rolesets = [*map(roleset, ("sale", "lawsuit", "cage")), roleset("table", pos="v")]
    assert unannotated_nouns([sentence(rows, (0, {}))], rolesets, {"cage"}) == {"lawsuit"}


def test_descriptions_are_looked_up_by_roleset_and_role(tmp_path, monkeypatch):
    pytest.importorskip("peft")

    from spacy_srl.training.large import descriptions

    for name in "_NAME_WIDTH", "_EXAMPLE_WIDTH", "_ROLE_WIDTH":
        monkeypatch.setattr(descriptions, name, 2)
    monkeypatch.setattr(descriptions, "_LAYERS", 1)
    found = [roleset("cut", "slice", "agent", "cake"), roleset("lose", "mislay", "agent")]
    found.append(roleset("add", "sum", "cook", "salt", "soup"))
    encoders = dict.fromkeys(["text_encoder", "word_encoder"], tiny_encoder(tmp_path))
    data = descriptions.describe_rolesets({r.id: r for r in found}, [ACTIVE, PASSIVE], **encoders)
    senses = Descriptions(data).senses(["cut.01", "lose.01", "zap.01"])
    cut, lose, unknown = Descriptions(data).roles(["cut.01", "lose.01", "zap.01"])
    assert senses[0].any() and (senses[0] != senses[1]).any() and not senses[2].any()
    assert (cut[0] == lose[0]).all() and (cut[0] != cut[1]).any() and not unknown.any()
    assert (lose[:, -1] > 0).tolist() == [True, False, False, False, False, False]
