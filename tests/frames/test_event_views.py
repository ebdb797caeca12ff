"""Lemmas, parents, participants and the stored tree."""

import json
import pickle

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span
from spacy.vocab import Vocab
from user_helpers import with_frames

import spacy_srl
from spacy_srl.formats.json_records import from_json
from spacy_srl.frames.lemmas import singular, verb_lemma
from spacy_srl.frames.records import Arg, Proposition

TEXT = "Officials said that President Dana Whitfield and Mr. Okoro, a welder, sold the old ships."
SOLD = [
    ("Dana Whitfield", "sell", "ship", "reported", "Officials"),
    ("Okoro", "sell", "ship", "reported", "Officials"),
]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("srl")
    return nlp


def sales(docs):
    keys = "agent", "lemma", "patient", "status", "source"
    return [tuple(map(row.get, keys)) for row in spacy_srl.triples(docs) if row["lemma"] == "sell"]


def frame_of(doc, word):
    return next(frame for frame in doc._.srl_frames if word in frame.predicate.text)


def as_format_1(doc):
    doc.user_data = {key: (1, *record[1:8]) for key, record in doc.user_data.items()}
    return doc


def test_participants(nlp):
    doc = nlp(TEXT)
    doc.ents = [Span(doc, 4, 6, "PERSON")]
    found = frame_of(doc, "sold").get("ARG0").participants
    assert [(p.span.text, p.name) for p in found] == [
        ("President Dana Whitfield", "Dana Whitfield"),
        ("Mr. Okoro", "Okoro"),
    ]
    assert [p.entity for p in found] == ["PERSON", ""] and found[0].head.text == "Whitfield"
    assert frame_of(doc, "said").get("ARG1").participants == ()


def test_an_entity_is_not_divided_at_its_conjunction(nlp):
    doc = nlp("Trinidad and Tobago sold the ships.")
    assert [row[0] for row in sales(doc)] == ["Trinidad", "Tobago"]
    doc.ents = [Span(doc, 0, 3, "GPE")]
    assert [row[0] for row in sales(doc)] == ["Trinidad and Tobago"]


def test_a_pronoun_takes_its_antecedents_name(nlp):
    doc = nlp("Dr. Lena Brandt bought two ships. She sold them.")
    agent = frame_of(doc, "sold").get("ARG0")
    assert agent.participants[0].name == "she" and sales(doc)[0][2] == "they"
    doc.spans["coref_clusters_1"] = [doc[0:3], doc[7:8]]
    doc.spans["coref_clusters_2"] = [doc[4:6], doc[9:10]]
    assert agent.participants[0].name == "Lena Brandt" and sales(doc)[0][2] == "ship"


def test_parents_and_children(nlp):
    doc = nlp("She said that he wants to give up.")
    said, wants, give = doc._.srl_frames
    assert (said.parent, wants.parent, give.parent) == (None, said, wants)
    assert (said.children, give.children, give.lemma) == ((wants,), (), "give up")


def test_a_relative_clause_is_not_its_antecedents_parent(nlp):
    doc = nlp("We regret the decision that angered them.")
    assert frame_of(doc, "decision").parent == frame_of(doc, "regret")


def test_frames_that_hold_each_other_form_no_circle():
    doc = with_frames(
        "go see run",
        *(
            Proposition(i, "go.01", [Arg("ARG1", j, j + 1, j)], (0, 3))
            for i, j in enumerate([1, 2, 0])
        ),
    )
    assert [frame.parent is None for frame in doc._.srl_frames] == [True, False, False]
    assert [frame.status for frame in doc._.srl_frames] == ["asserted"] * 3


@pytest.mark.parametrize(
    "word, roleset, lemma",
    [
        ("has", "have.03", "have"),
        ("'re", "be.01", "be"),
        ("stopped", "stop.01", "stop"),
        ("realised", "realize.01", "realise"),
        ("overtook", "overtake.01", "overtake"),
        ("found", "found.01", "found"),
        ("found", "find_out.03", "find"),
        ("tries", "", "try"),
    ],
)
def test_verb_lemmas(word, roleset, lemma):
    assert verb_lemma(word, roleset, "en") == lemma


def test_singulars():
    plurals = "cities boxes women crises olives lives houses series people"
    wanted = "city box woman crisis olive life house series people"
    assert [singular(word, "en") for word in plurals.split()] == wanted.split()


def test_events_survive_storage(nlp):
    doc = nlp(TEXT)
    stored = DocBin(docs=[doc], store_user_data=True).to_bytes()
    assert sales(doc) == SOLD
    assert sales(Doc(nlp.vocab).from_bytes(doc.to_bytes())) == SOLD
    assert sales(pickle.loads(pickle.dumps(doc))) == SOLD
    assert sales(DocBin().from_bytes(stored).get_docs(Vocab())) == SOLD
    assert sales(nlp.pipe([TEXT] * 2, n_process=2, batch_size=1)) == SOLD * 2
    assert sales(Doc.from_docs([nlp("Yes."), doc, doc])) == SOLD * 2
    assert sales(doc[3:].as_doc(copy_user_data=True)) == [(*r[:3], "asserted", None) for r in SOLD]


def test_events_survive_retokenizing(nlp):
    doc = nlp(TEXT)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:6])
        retokenizer.merge(doc[14:17])
        retokenizer.split(doc[8], ["Ok", "oro"], heads=[(doc[8], 1), doc[13]])
    assert sales(doc) == SOLD
    (ships,) = frame_of(doc, "sold").get("ARG1").participants
    assert (ships.name, ships.head.text) == ("ship", "the old ships")


def test_a_name_is_made_of_the_models_words(nlp):
    assert sales(nlp("The co-founder sold the ships.[12]"))[0][:3] == ("co-founder", "sell", "ship")


def test_jsonl_keeps_the_tree_unless_the_text_has_changed(nlp):
    doc = nlp(f"Well. {TEXT}")
    doc.user_data["offset"] = 70
    record = json.loads(json.dumps(spacy_srl.to_json(doc)))
    assert spacy_srl.to_json(from_json(record, nlp.vocab)) == record and "tree" in record
    assert sales(from_json(spacy_srl.to_json(doc[2:]), Vocab())) == SOLD
    tree = record["tree"]
    tree["end_char"] = [at + 1 for at in tree["end_char"]]
    assert "tree" not in spacy_srl.to_json(from_json(record, nlp.vocab))
    tree["head"].pop()
    with pytest.raises(ValueError, match="lists of one length"):
        from_json(record, nlp.vocab)


def test_format_1_has_events_from_its_words(nlp):
    assert sales(as_format_1(nlp(TEXT))) == SOLD


def test_format_1_has_events_from_the_hosts_parse():
    pytest.importorskip("en_core_web_sm")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("srl")
    doc = as_format_1(nlp("The ships and the power lines were sold by the mayor, who has left."))
    assert [row[:3] for row in sales(doc)] == [("mayor", "sell", n) for n in ("ship", "power line")]


def test_a_word_is_stored_at_most_twice(nlp):
    doc = nlp.make_doc("the cook opened the door and " * 165 + "left")
    doc = nlp.get_pipe("srl")(Doc(nlp.vocab, [t.text for t in doc], sent_starts=[1] + [-1] * 990))
    assert len(doc.user_data) > 100
    assert sum(len(record[8]) for record in doc.user_data.values()) <= 2 * 13 * len(doc)
