"""How the lexicon and the sentence narrow down predicates and senses."""

import numpy as np
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from spacy_srl.batch.collect import collect
from spacy_srl.batch.gold import read_gold
from spacy_srl.formats.irregular import with_irregular_forms
from spacy_srl.frames.records import Arg, Proposition, set_propositions
from spacy_srl.layers.senses import Senses
from spacy_srl.stages.kinds import make_kinds
from spacy_srl.training.styles import without_tokens
from spacy_srl.training.vetting import vetted

ALIASES = {"turn.01": "turn v", "turn_on.02": "turn_on v", "turn_down.03": "turn_down v"}
ALIASES |= {"turn_in.04": "turn_in v", "offer.01": "offer n", "lamp.01": "lamp v"}
ROLESETS = {name: {"aliases": [alias.split()], "roles": []} for name, alias in ALIASES.items()}
VOCAB = spacy.blank("en").vocab


def batch_of(*frames):
    doc = Doc(
        VOCAB,
        "turn the offer down in the lamp".split(),
        heads=[0, 2, 0, 0, 6, 6, 0],
        deps="root det obj prt case det obl".split(),
        pos="VERB DET NOUN ADP ADP DET NOUN".split(),
    )
    set_propositions(doc, [Proposition(*frame, (0, 7)) for frame in frames])
    inventory = collect([], lang="en", rolesets=ROLESETS, max_words=0)
    return read_gold([Example(doc, doc)], inventory)


def test_where_each_particle_stands():
    senses = Senses.of(batch_of((0, "", [])))
    places = dict(zip(senses.rolesets[senses.entry], senses.particle_places()))
    assert places == {"turn.01": 0, "turn_on.02": 1, "turn_in.04": 2, "turn_down.03": 3}


def test_vetting_drops_nouns_without_a_roleset_and_foreign_senses():
    thing = [Arg("ARG1", 1, 2, 1)]
    silver = batch_of((0, "tern.01", []), (2, "offer.01", thing), (6, "lamp.01", thing))
    kept = vetted(silver, make_kinds())
    assert list(zip(kept.predicates.token, kept.predicates.roleset)) == [(0, ""), (2, "offer.01")]
    assert kept.arguments.predicate.tolist() == [1]


def test_omitted_tokens_move_the_rest_but_an_argument_stays():
    batch = batch_of((0, "", [Arg("ARG1", 1, 3, None)]), (6, "", [Arg("ARG0", 5, 6, None)]))
    short = without_tokens(batch, np.isin(np.arange(7), [1, 5]))
    words = [VOCAB.strings[key] for key in short.columns["ORTH"]]
    assert words == "turn offer down in the lamp".split() and short.lengths.tolist() == [6]
    assert short.heads.tolist() == [0, 0, 0, 5, 5, 0] and short.predicates.token.tolist() == [0, 5]
    args = short.arguments
    assert list(zip(args.start, args.end, args.head)) == [(1, 2, -1), (4, 5, -1)]


def test_irregular_forms_become_aliases():
    aliases = with_irregular_forms([("overtake", "v"), ("dig_out", "v"), ("sing", "n")])
    assert aliases[3:] == [("overtook", "v"), ("overtaken", "v"), ("dug out", "v")]


def test_other_spellings_find_the_frame_files_rolesets_but_new_words_keep_their_own():
    nlp = spacy.blank("en")
    lexicon = nlp.add_pipe("srl").inventory.lexicon
    wanted = {"authorised": "authorize.01", "honoured": "honor.01", "re-wording": "reword.01"}
    wanted |= {"recieved": "receive.01", "glamped": "glamp.01", "advised": "advise.01"}
    assert {word: lexicon.senses(word)[0][0] for word in wanted} == wanted
