"""The toy corpus with its parse as input, and small pipelines of the papers' configs."""

from pathlib import Path

import spacy
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import load_config, load_model_from_config
from thinc.api import Adam, fix_random_seed
from toy import toy_examples

from spacy_srl import mark_predicates
from spacy_srl.batch.collect import collect
from spacy_srl.batch.gold import read_gold
from spacy_srl.batch.pairs import Pairs
from spacy_srl.batch.paths import find_paths
from spacy_srl.frames.records import get_propositions
from spacy_srl.stages.prediction import without_vectors
from spacy_srl.stages.targets import all_heads
from spacy_srl.vocabulary.inventory import Inventory

CONFIGS = Path(__file__).parents[2] / "configs"
SEPARATE = ["srl_predicates", "srl_identifier", "srl_labeler", "srl_reranker"]
SYNTAX = ["LEMMA", "POS", "TAG", "MORPH", "DEP", "HEAD"]
SMALL = {"rows": 4001, "hidden": 16, "width": 16, "path_width": 8, "rank": 4, "held_out": 0.0}


def parsed(reference, marked=True):
    """A Doc with the reference's words and parse, and without its frames."""
    doc = Doc(
        reference.vocab, [t.text for t in reference], [bool(t.whitespace_) for t in reference]
    )
    doc.from_array(SYNTAX, reference.to_array(SYNTAX))
    if marked:
        mark_predicates(doc, [p.predicate for p in get_propositions(reference)])
    return doc


def parsed_examples(vocab, count=20, seed=0):
    references = [example.reference for example in toy_examples(vocab, count, seed)]
    return [Example(parsed(reference), reference) for reference in references]


def gold_pairs(count=4):
    """All candidates of a gold batch, whose arguments are heads."""
    examples = parsed_examples(spacy.blank("en").vocab, count)
    gold = read_gold(examples, Inventory())
    gold.arguments = all_heads(gold, gold.tree)
    gold.inventory = collect([(gold, gold.arguments)], lang="en", rolesets={}, max_words=100)
    paths = find_paths(gold.tree, gold.relations, gold.predicates.token, up=7, down=2)
    return Pairs.of(without_vectors(gold), paths)


def small_config(name, *, interpolate=True, **overrides):
    """One of the repository's configs with small layers. Overrides have __ for each dot."""

    def shrink(block):
        for key, value in block.items():
            if isinstance(value, dict):
                shrink(value)
            elif key in SMALL:
                block[key] = SMALL[key]

    overrides = {key.replace("__", "."): value for key, value in overrides.items()}
    config = load_config(CONFIGS / f"{name}.cfg", overrides, interpolate=interpolate)
    shrink(config["components"])
    return config


def fit(nlp, examples, steps, **options):
    optimizer, losses = Adam(0.02), {}
    for _ in range(steps):
        nlp.update(examples, sgd=optimizer, losses=losses, **options)
    return losses


def trained(config, steps, examples=parsed_examples):
    fix_random_seed(0)
    nlp = load_model_from_config(config, auto_fill=True)
    examples = examples(nlp.vocab)
    nlp.initialize(lambda: examples)
    fit(nlp, examples, steps, annotates=nlp.config["training"]["annotating_components"])
    return nlp, examples


def labelled(nlp, examples):
    """The pipeline's propositions for each example."""
    return [get_propositions(doc) for doc in nlp.pipe(parsed(eg.reference) for eg in examples)]


def weights(component):
    model = component.model
    return [
        node.get_param(name).tobytes()
        for node in model.walk()
        for name in node.param_names
        if node.has_param(name)
    ]
