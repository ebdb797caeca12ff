"""The bundled Spanish model on plain text. The sentences are our own."""

import pickle

import pytest
import spacy
from user_helpers import objects, srl

import spacy_srl
from spacy_srl.frames.rolesets import CACHE_VARIABLE
from spacy_srl.pipeline.component import ForeignTextWarning
from spacy_srl.vocabulary.conjugation import conjugation


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("es")
    nlp.add_pipe("srl")
    return nlp


@pytest.fixture(autouse=True)
def without_frame_files(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))


def frame_of(doc, word):
    return next(frame for frame in doc._.srl_frames if frame.predicate.text == word)


def test_sentences_frames_and_descriptions(nlp):
    doc = nlp("La Sra. Pérez llegó ayer. La fábrica fue comprada por un grupo alemán en 2019.")
    assert [sentence[0].text for sentence in doc.sents] == ["La", "La"]
    frame = frame_of(pickle.loads(pickle.dumps(doc)), "comprada")
    assert (frame.roleset, frame.lemma) == (
        "comprar.b2",
        "comprar",
    ) and "passive" in frame.description
    assert [(a.role, a.description, a.span.text) for a in frame.arguments] == [
        ("ARG1", "patient", "La fábrica"),
        ("ARG0", "agent", "por un grupo alemán"),
        ("ARGM-TMP", "time", "en 2019"),
    ]


@pytest.mark.parametrize(
    ("text", "word", "status", "negated", "modal"),
    [
        ("El Gobierno no vendió la empresa.", "vendió", "negated", True, None),
        (
            "Los sindicatos, sin embargo, convocaron una huelga.",
            "convocaron",
            "asserted",
            False,
            None,
        ),
        ("La inflación no ha dejado de crecer.", "crecer", "asserted", False, None),
        ("Nadie contestó el teléfono.", "contestó", "negated", False, None),
        ("Los ministros podrían dimitir.", "dimitir", "possible", False, "podrían"),
        ("La empresa cerrará la fábrica.", "cerrará", "possible", False, None),
        ("La empresa no cerrará la fábrica.", "cerrará", "negated", True, None),
        ("Tras ganar las elecciones, visitó Lisboa.", "ganar", "asserted", False, None),
        ("Según el banco, los precios subieron.", "subieron", "reported", False, None),
        ("El ministro negó que la policía hubiera disparado.", "disparado", "denied", False, None),
        ("La policía impidió que los hinchas entraran.", "entraran", "negated", False, None),
    ],
)
def test_status_negation_and_modals(nlp, text, word, status, negated, modal):
    doc = nlp(text)
    frame = frame_of(doc, word)
    (row,) = (row for row in spacy_srl.frame_records(doc) if row["predicate"] == word)
    assert (frame.status, frame.negated, frame.modal) == (status, negated, modal)
    assert (row["negated"], row["modal"]) == (negated, modal)


def test_triples_name_conjuncts_antecedents_and_described_nouns(nlp):
    texts = [
        "El presidente Pedro Sánchez visitó Lisboa y Oporto.",
        "Las mujeres que compraron los pisos viven en Sevilla.",
        "El libro, escrito por una periodista, gustó mucho.",
    ]
    found = {(t["agent"], t["lemma"], t["patient"]) for t in spacy_srl.triples(nlp.pipe(texts))}
    assert found >= {
        ("Pedro Sánchez", "visitar", "Lisboa"),
        ("Pedro Sánchez", "visitar", "Oporto"),
        ("mujer", "comprar", "piso"),
        ("periodista", "escribir", "libro"),
    }


def test_an_example_finds_the_passive(nlp):
    matcher = spacy_srl.FrameMatcher(nlp)
    matcher.add("compra", ["[buyer: El banco] compró [target: la fábrica]."])
    (match,) = matcher(nlp("La cadena fue comprada por un grupo alemán."))
    assert {k: v.text for k, v in match.slots.items()} == {
        "buyer": "un grupo alemán",
        "target": "La cadena",
    }


def test_a_noun_has_no_verbs_lemma_and_a_phrase_needs_all_its_words(nlp):
    doc = nlp("Tras las elecciones, puso en marcha el plan y puso en la mesa una oferta.")
    rolesets = [frame.roleset.rpartition(".")[0] for frame in doc._.srl_frames]
    assert [name for name in rolesets if name != "oferta"] == [
        "elección",
        "poner_en_marcha",
        "poner",
    ]


@pytest.mark.parametrize(
    "pair",
    "vendré:venir piensas:pensar pidieron:pedir durmiendo:dormir dámelo:dar supe:saber "
    "propusimos:proponer cantabais:cantar releyendo:releer jugárselo:jugar conozco:conocer".split(),
)
def test_conjugation(nlp, pair):
    word, lemma = pair.split(":")
    lexicon = nlp.get_pipe("srl").inventory.lexicon
    known = [
        [i for i in some if i in lexicon.aliases or i == lemma]
        for some in conjugation("es").infinitives(word)
    ]
    assert lemma in next(filter(None, known))


def test_english_gets_no_frames():
    nlp = spacy.blank("es")
    nlp.add_pipe("srl")
    with pytest.warns(ForeignTextWarning):
        assert not nlp("The council sold the old bridge and nobody noticed it.")._.srl_frames


def test_the_commands_take_the_language():
    options = "--lang", "es", "--text", "El Gobierno vendió la empresa."
    assert "agent" in srl("label", *options).stdout
    (record,) = objects(srl("label", *options, "--format", "jsonl", "--descriptions").stdout)
    assert record["frames"][0]["arguments"][0]["description"] == "agent"
    assert "Gobierno" in srl("label", *options, "--format", "triples").stdout
    assert "vender.a3" in srl("rolesets", "vendió", "--lang", "es").stdout
