"""A tiny corpus from a few sentence patterns, and a model small enough to learn it in seconds."""

from random import Random

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Adam, Config, fix_random_seed

from spacy_srl.frames.records import Arg, Proposition, set_propositions
from spacy_srl.pretrained.catalogue import Entry

PEOPLE = ["cook", "pilot", "nurse", "judge", "farmer"]
THINGS = ["door", "crate", "window", "letter"]
VERBS = {"opened": "open", "painted": "paint", "lifted": "lift", "pushed": "push"}
DAYS = ["Monday", "Friday"]

# word/POS/head/relation, then (predicate, [(role, start, end)]).
PATTERNS = [
    (
        "The/DET/1/det {person}/NOUN/2/nsubj {verb}/VERB/2/root the/DET/4/det {thing}/NOUN/2/obj "
        "./PUNCT/2/punct",
        [(2, [("ARG0", 0, 2), ("ARG1", 3, 5)])],
    ),
    (
        "The/DET/1/det {thing}/NOUN/3/nsubj:pass was/AUX/3/aux:pass {verb}/VERB/3/root "
        "on/ADP/5/case {day}/PROPN/3/obl ./PUNCT/3/punct",
        [(2, []), (3, [("ARG1", 0, 2), ("ARGM-TMP", 4, 6)])],
    ),
    (
        "A/DET/1/det {person}/NOUN/2/nsubj {verb}/VERB/2/root up/ADP/2/compound:prt a/DET/5/det "
        "{thing}/NOUN/2/obj and/CCONJ/7/cc smiled/VERB/2/conj ./PUNCT/2/punct",
        [(2, [("ARG0", 0, 2), ("V", 3, 4), ("ARG1", 4, 6)]), (7, [("ARG0", 0, 2)])],
    ),
    ("Good/ADJ/1/amod {day}/PROPN/1/root !/PUNCT/1/punct", []),
]
LEMMAS = VERBS | {"was": "be", "smiled": "smile"}


def toy_doc(vocab, random, sentences=3):
    rows, propositions = [], []
    for _ in range(sentences):
        pattern, frames = random.choice(PATTERNS)
        choices = {"person": PEOPLE, "thing": THINGS, "verb": list(VERBS), "day": DAYS}
        text = pattern.format(**{k: random.choice(v) for k, v in choices.items()})
        at = len(rows)
        rows += [(w, p, int(h) + at, r) for w, p, h, r in (t.split("/") for t in text.split())]
        for predicate, args in frames:
            word = rows[at + predicate][0]
            number = "03" if word == "was" else "02" if ("V", 3, 4) in args else "01"
            args = [Arg(role, at + start, at + end, None) for role, start, end in args]
            roleset = f"{LEMMAS[word]}.{number}"
            propositions.append(Proposition(at + predicate, roleset, args, (at, len(rows))))
    words, pos, heads, deps = map(list, zip(*rows))
    lemmas = [LEMMAS.get(word, word.lower()) for word in words]
    doc = Doc(vocab, words, pos=pos, tags=pos, heads=heads, deps=deps, lemmas=lemmas)
    set_propositions(doc, propositions)
    return doc


def toy_examples(vocab, count=30, seed=0):
    random = Random(seed)
    docs = [toy_doc(vocab, random) for _ in range(count)]
    return [Example(Doc(vocab, [token.text for token in doc]), doc) for doc in docs]


def toy_descriptions():
    """Random vectors in place of the frame files' descriptions."""
    random = np.random.default_rng(0)
    rolesets = [f"{lemma}.{number}" for lemma in VERBS.values() for number in ("01", "02")]
    senses, roles = (random.integers(-99, 99, (9, width), dtype=np.int8) for width in (6, 4))
    role_rows = random.integers(0, 9, (9, 6), dtype=np.uint16)
    return {"rolesets": rolesets, "senses": senses, "roles": roles, "role_rows": role_rows}


def small_model(width=16):
    """The bundled architecture, narrowed."""

    def narrow(block):
        sizes = ("width", "hidden", "rank", "arc_width", "relation_width")
        changed = {key: width for key in sizes if key in block} | {"rows": 211, "depth": 2}
        return {
            key: narrow(value) if isinstance(value, dict) else changed.get(key, value)
            for key, value in block.items()
        }

    return narrow(Config().from_disk(Entry("en", "small").folder / "model.cfg")["model"])


def toy_pipeline(steps=0, model=None, examples=None):
    fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("srl", config={"model": model or small_model()})
    examples = examples(nlp.vocab) if examples else toy_examples(nlp.vocab)
    nlp.initialize(lambda: examples)
    optimizer = Adam(0.01)
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, drop=0.05)
    return nlp, examples


def summary(doc):
    """A Doc's frames as plain values, without scores."""
    return [
        (f.predicate.text, f.roleset, [(a.role, a.span.text, a.head.text) for a in f.arguments])
        for f in doc._.srl_frames
    ]
