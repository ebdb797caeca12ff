"""The bundled weights on plain strings under default settings, as users call them."""

import re
import warnings
from pathlib import Path

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from toy import summary

from spacy_srl import mark_predicates
from spacy_srl.features.breaks import MAX_SENTENCE
from spacy_srl.layers.naming import named_layers

# The bundled model's F1 on sentences.txt lies just above this.
FLOOR = 94.3
_MARKED = re.compile(r"\[(\S+) ([^\]]+)\]|\{([^}]+)\}")


def make(**options):
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config=options)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return make()


def cases():
    """Yield each line's text, its predicate's offset, and its (role, start, end) arguments."""
    for line in Path(__file__).with_name("sentences.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        text, done, arguments = "", 0, set()
        for match in _MARKED.finditer(line):
            text += line[done : match.start()]
            if match[3]:
                predicate = len(text)
            else:
                prefix, _, name = match[1].rpartition("-")
                role = f"{prefix}{'-' * bool(prefix)}ARG{'M-' * name.isalpha()}{name}"
                arguments.add((role, len(text), len(text) + len(match[2])))
            text, done = text + (match[2] or match[3]), match.end()
        yield text + line[done:], predicate, arguments


def f1(nlp):
    right = total = 0
    for doc, (predicate, gold) in nlp.pipe(((c[0], c[1:]) for c in cases()), as_tuples=True):
        frames = [frame for frame in doc._.srl_frames if frame.predicate.idx == predicate]
        found = {(a.role, a.span.start_char, a.span.end_char) for f in frames for a in f.arguments}
        right, total = right + len(found & gold), total + len(found) + len(gold)
    return 200 * right / total


def test_accuracy_stays_above_its_floor(nlp):
    assert f1(nlp) >= FLOOR


@pytest.mark.parametrize("layer", ["labeler/scorer/tensor", "labeler/scorer/path", "mixer"])
def test_the_floor_notices_a_missing_layer(layer):
    nlp = make()
    nlp("Load the weights.")
    for node in dict(named_layers(nlp.get_pipe("srl").model))[layer].walk():
        for name in node.param_names:
            node.get_param(name).fill(0)
    assert f1(nlp) < FLOOR


def test_single_sentences_stay_whole(nlp):
    docs = nlp.pipe(text for text, _, _ in cases())
    assert [doc.text for doc in docs if len(list(doc.sents)) > 1] == []


@pytest.mark.parametrize(
    "marked",
    [
        "Dr. Lee met Mr. and Mrs. Roy at 5 p.m. on Friday. |They left at 6 p.m. |The end came.",
        "J. R. Vance wrote it. |It sold well in the U.S. and in Canada.",
        "The effect is small (Kim et al. 2004; see Fig. 3). |We ignore it.",
        'She asked, "Are you coming?" |Nobody answered.',
        '"Stop!" he shouted. |The bus went on.',
        "The river flooded.[3] |Nobody was hurt.[4][5] |The town was rebuilt.",
        "Opening Hours\n|The shop opens at nine.\n\n|Returns\n\n|We accept them for a month.",
        "The committee met on Tuesday to discuss the plan that the\n"
        "Ministry of Transport had sent, "
        "and after a long debate it\nvoted to accept it. |The work starts in May and will take\n"
        "about two years.",
        "Before you leave:\n|- Close the windows\n|- Feed the cat\n|- Lock the door",
        "|1. Boil the water\n|2. Add the rice",
        "The buyer shall:\n(a) pay the price;\n(b) collect the goods; and\n(c) sign the receipt.",
        "<p>We moved.</p>|<p>Write to us</p>|<p>Or call.</p>",
        "i went home. |then i slept.",
    ],
)
def test_sentences(nlp, marked):
    expected = [part.strip() for part in marked.lstrip("|").split("|")]
    doc = nlp(marked.replace("|", ""))
    if "<p>" in marked:  # the tokens hold parts of the tags
        assert len(list(doc.sents)) == len(expected)
        return
    assert [sentence.text.strip() for sentence in doc.sents] == expected
    assert {frame.sentence.text for frame in doc._.srl_frames} <= set(expected)


def test_a_transcript_is_divided_only_once_it_runs_long(nlp):
    said = (
        "so we went down to the harbour and the boat was not there i asked the man in the office "
        "and he said it had left at noon well that was a surprise we had to find a hotel "
    )
    assert len(list(nlp(said).sents)) == 1
    lengths = [len(sentence) for sentence in nlp(said * 10).sents]
    assert len(lengths) >= 5 and max(lengths) < 100


def test_one_sentence_for_each_doc_if_asked():
    nlp = make(split_sentences=False)
    doc = nlp("We ate. They left.")
    assert len(list(doc.sents)) == 1 and {len(f.sentence) for f in doc._.srl_frames} == {6}


def test_set_starts_are_respected_and_the_others_are_written(nlp):
    text = "We ate. They left. She sang and he danced."
    for token, value, starts in (1, False, [0, 3, 6]), (3, False, [0, 6]), (8, True, [0, 3, 6, 8]):
        doc = nlp.make_doc(text)
        doc[token].is_sent_start = value
        assert [sentence.start for sentence in nlp(doc).sents] == starts
        assert sorted({frame.sentence.start for frame in doc._.srl_frames}) == starts
        assert None not in [token.is_sent_start for token in doc]


@Language.component("peek_at_starts", assigns=["token.is_sent_start"])
def peek_at_starts(doc):
    doc.user_data["had starts"] = doc.has_annotation("SENT_START")
    return doc


def test_no_starts_are_written_before_a_component_that_sets_them():
    nlp = make()
    nlp.add_pipe("peek_at_starts")
    doc = nlp("We ate. They left.")
    assert not doc.user_data["had starts"] and doc._.srl_frames[1].sentence.text == "They left."
    with nlp.select_pipes(disable="peek_at_starts"):
        assert len(list(nlp("We ate. They left.").sents)) == 2


def test_a_long_sentence_is_whole_and_a_longer_one_is_cut_at_its_strongest_marks(nlp):
    clause = "the seller, the agent and the bank keep the papers, the keys and the money"
    doc = nlp("; ".join([clause] * 50) + ".")
    assert 800 < len(doc) <= MAX_SENTENCE and {len(f.sentence) for f in doc._.srl_frames} == {
        len(doc)
    }
    sentences = list(nlp("; ".join([clause] * 130) + ".").sents)
    assert [sentence[-1].text for sentence in sentences] == [";", ";", "."]
    assert max(map(len, sentences)) <= MAX_SENTENCE


def roles(doc):
    return [(f.roleset, sorted(a.role for a in f.arguments)) for f in doc._.srl_frames]


@pytest.mark.parametrize(
    "clean, typed",
    [
        (
            "The dam collapsed. Engineers rebuilt it.",
            "The dam collapsed.[7] Engineers rebuilt it.²",
        ),
        ("We shouldn't open it.", "We SHOULDN'T open it."),
        ("He isn't coming.", "He isn´t coming."),
        ("They demolished the tower.", "They demol-\r\nished the tower."),
        ("She coauthored the paper.", "She co-authored the paper."),
        ("Read the manual first.", "Read <a href='m.html'>the manual</a> _first_."),
        ("Read the manual first.", "## **Read** [the manual](http://example.org/m) first."),
    ],
)
def test_typed_text_gives_the_frames_of_clean_text(nlp, clean, typed):
    doc = nlp(typed)
    assert roles(doc) == roles(nlp(clean)) != []
    assert [token.text for token in doc] == [token.text for token in nlp.make_doc(typed)]


def test_merged_tokens_are_read_as_their_words(nlp):
    text = "The new owner of the mill hired two young bakers."
    doc = nlp.make_doc(text)
    with doc.retokenize() as retokenizer:
        for start, end in (0, 3), (4, 6), (7, 10):
            retokenizer.merge(doc[start:end])
    found, expected = (
        [(f.roleset, [(a.role, a.span.text, a.score) for a in f.arguments]) for f in frames]
        for frames in (nlp(doc)._.srl_frames[-1:], nlp(text)._.srl_frames[-1:])
    )
    assert found == expected and found[0][0] == "hire.01"


def test_two_arguments_that_want_one_role_both_get_one(nlp):
    (frame,) = nlp("Vets vaccinated the herd against rabies.")._.srl_frames
    assert [argument.role for argument in frame.arguments] == ["ARG0", "ARG1", "ARG2"]


def test_a_phrasal_roleset_needs_its_particle(nlp):
    verbs = "looked turned eked picked ran gave broke set wound took".split()
    endings = ["after the children", "a living", "into it", "it", "through the papers"]
    for doc in nlp.pipe(f"She {verb} {ending}." for verb in verbs for ending in endings):
        for frame in doc._.srl_frames:
            particle = frame.roleset.rpartition(".")[0].split("_")[1:2]
            assert set(particle) <= {token.text for token in doc}, frame


FOREIGN = [
    "Die Stadt hat die alte Brücke im letzten Jahr abgerissen und eine neue gebaut.",
    "El gobierno no ha dicho cuándo se abrirá la nueva estación de tren.",
    "Le train est parti sans nous, et nous avons attendu le suivant pendant deux heures.",
    "Wij hebben de hele dag in de tuin gewerkt, maar het is nog niet klaar.",
    "Вчера мы долго гуляли по городу и зашли в музей.",
    "我们昨天在公园里走了很久，然后去博物馆看了展览。",
]
ENGLISH = [
    "Pembrolizumab potentiates intratumoral lymphocyte cytotoxicity.",
    "Ludwig van der Rohe and Maria de la Cruz met Jean-Luc de Villiers in Aix-en-Provence.",
    "Lindqvist et al. sequenced de novo transcriptomes in vitro.",
    "kubectl restarts nginx pods via systemd",
    "He ordered coq au vin, pommes frites and a café au lait.",
    "The sign said Вход.",
]


def test_another_language_gets_no_frames_and_one_warning():
    nlp = make()
    with pytest.warns(UserWarning, match="plainly not in its language") as caught:
        docs = [*map(nlp, FOREIGN), *nlp.pipe(FOREIGN + ENGLISH)]
    assert len(caught) == 1 and nlp.get_pipe("srl").passed_over == 2 * len(FOREIGN)
    assert not any(doc._.srl_frames for doc in docs[: -len(ENGLISH)])
    assert all(doc._.srl_frames for doc in docs[-len(ENGLISH) :])


def test_given_predicates_are_labelled_in_any_language():
    nlp = make(predicates="given")
    doc = Doc(nlp.vocab, FOREIGN[0].split())
    mark_predicates(doc, [2])
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert [frame[0] for frame in summary(nlp(doc))] == ["hat"]
