"""From a word to the rolesets that it can have."""

import unicodedata
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from os.path import commonprefix
from typing import Any
from zlib import crc32

from .conjugation import Conjugation, conjugation
from .respelling import other_spellings
from .spelling import plain, spelling

_LONGEST_ENDING = 5
# A rule must fit this many training words to apply to a word that is an alias as it stands.
_PRODUCTIVE = 10
N_ROLESET_FEATURES = 8
# The bits of a word's class, and how the frame files tag their aliases.
WORD_CLASSES = {"verb": 1, "noun": 2, "adjective": 4}
_ALIAS_TAGS = "vnj"
N_WORD_CLASSES = 2 ** len(WORD_CLASSES)
_NO_ROLES = [crc32(f"none {i}".encode()) for i in range(N_ROLESET_FEATURES)]


@lru_cache(maxsize=2**10)
def _pairing_features(tags: str, particles: str) -> bytes:
    """The last is the hash of the word which must follow, as `spelling` gives it, or 0."""
    first = spelling(particles.partition(" ")[0])[1][0] if particles else 0
    hashes = crc32(f"pos {tags}".encode()), crc32(f"+ {particles}".encode()), first
    return array("q", hashes).tobytes()


@lru_cache(maxsize=2**14)
def _script(character: str) -> str:
    """Such as LATIN or CJK: how the character's Unicode name begins."""
    return unicodedata.name(character, "").partition(" ")[0]


def _add(table: dict[str, Sequence[str]], key: str, value: str) -> None:
    table[key] = tuple(dict.fromkeys([*table.get(key, ()), value]))


class Lexicon:
    """
    aliases: lemma -> roleset -> how they pair: the alias's parts of speech and its particles.
    words: lower-case word -> the rolesets that training pairs with it.
    lemmas: lower-case word -> its lemmas in training.
    endings: word ending -> rules (letters to cut, letters to add, is productive), likeliest
        first. They lead from a word that training never shows to its lemma.
    roles: roleset -> its numbered roles, each with its function tag.
    open_senses: the senses that any lemma can have, where they are classes of verbs.
    """

    FIELDS = ("aliases", "words", "lemmas", "endings", "roles")

    def __init__(self, data: Mapping[str, Any] | None = None, lang: str = "") -> None:
        self.lang, self.conjugation = lang, conjugation(lang)
        self.aliases: dict[str, dict[str, list[str]]]
        self.words: dict[str, Sequence[str]]
        self.lemmas: dict[str, Sequence[str]]
        self.endings: dict[str, list]
        self.roles: dict[str, list[str]]
        for name in self.FIELDS:
            setattr(self, name, data[name] if data else {})
        self.open_senses: list[str] = list(data.get("open_senses", ())) if data else []
        self.senses = lru_cache(maxsize=2**13)(self._senses)
        self.features = lru_cache(maxsize=2**14)(self._features)

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in (*self.FIELDS, "open_senses")}

    def __reduce__(self) -> tuple:
        return Lexicon, (self.to_dict(), self.lang)

    def add_rolesets(self, rolesets: Mapping[str, Any]) -> None:
        """Take in the `rolesets.json` that `spacy srl prepare` writes."""
        for roleset, entry in rolesets.items():
            self.roles[roleset] = [f"{number}{tag}".lower() for number, tag in entry["roles"]]
            for alias, pos in entry["aliases"]:
                lemma, _, particles = alias.lower().replace("_", " ").strip().partition(" ")
                pairing = self.aliases.setdefault(lemma, {}).setdefault(roleset, ["", particles])
                pairing[:] = "".join(sorted({*pairing[0], *pos})), min(pairing[1], particles)

    def add_predicates(self, predicates: Iterable[tuple[str, str, str]]) -> None:
        """Take in (word, lemma, roleset) from annotation. The lemma may be empty."""
        for word, lemma, roleset in sorted(predicates):
            word, lemma = plain(word).lower(), lemma.lower()
            if not lemma and roleset in self._pairings(word, ""):
                continue
            _add(self.words, word, roleset)
            if lemma:
                self.aliases.setdefault(lemma, {}).setdefault(roleset, ["", ""])
                _add(self.lemmas, word, lemma)
        self.senses.cache_clear()
        vars(self).pop("_scripts", None)

    def annotated_rolesets(self) -> set[str]:
        """Return the rolesets that training has paired with some word."""
        return {roleset for found in self.words.values() for roleset in found}

    def open_shared_senses(self) -> None:
        """Let every lemma have each sense that many have."""
        counts = Counter(roleset.rpartition(".")[2] for roleset in self.annotated_rolesets())
        self.open_senses = sorted(sense for sense, n in counts.items() if n >= _PRODUCTIVE)

    def learn_endings(self) -> None:
        """Collect the rules that lead from the training words to their lemmas."""
        counts: dict[str, Counter] = defaultdict(Counter)
        totals: Counter = Counter()
        for word, lemmas in self.lemmas.items():
            for lemma in lemmas:
                shared = len(commonprefix([word, lemma]))
                rule = word[shared:], lemma[shared:]
                totals[rule] += 1
                if shared:
                    for size in range(len(rule[0]), min(len(word), _LONGEST_ENDING) + 1):
                        counts[word[len(word) - size :]][rule] += 1
        self.endings = {
            ending: [
                [len(cut), add, totals[cut, add] >= _PRODUCTIVE]
                for (cut, add), _ in rules.most_common()
            ]
            for ending, rules in counts.items()
        }

    def _guesses(self, word: str) -> Iterator[tuple[str, bool]]:
        """(Lemma, whether its rule is productive), by the longest ending first."""
        for size in range(min(len(word), _LONGEST_ENDING), -1, -1):
            for cut, add, productive in self.endings.get(word[len(word) - size :], ()):
                if cut < len(word):
                    yield word[: len(word) - cut] + add, productive
        # A doubled last letter, with a letter that training never shows doubled.
        for cut in range(1, min(len(word) - 2, _LONGEST_ENDING)):
            stem = word[:-cut]
            rules = self.endings.get(word[-cut:], ())
            if stem[-1] == stem[-2] and [cut, "", True] in map(list, rules):
                yield stem[:-1], True

    def _lemmas(self, word: str) -> list[str]:
        is_alias = word in self.aliases
        found = list(self.lemmas.get(word, ()))
        if self.conjugation and not any(map(self.conjugation.is_infinitive, found)):
            found += self._infinitives(word, self.conjugation)
        if not found:
            guesses = [g for g in self._guesses(word) if g[0] != word and g[0] in self.aliases]
            found = [lemma for lemma, productive in guesses if productive][:2]
            if not found and not is_alias:
                found = [lemma for lemma, _ in guesses][:1]
        return [*found, word] if is_alias else found

    def _infinitives(self, word: str, rules: Conjugation) -> list[str]:
        """Return the likeliest known verbs that a word can be a form of."""
        known = (list(filter(self.aliases.__contains__, some)) for some in rules.infinitives(word))
        return list(dict.fromkeys(next(filter(None, known), ())))

    @cached_property
    def _scripts(self) -> set[str]:
        return set(map(_script, set("".join([*self.aliases, *self.words]))))

    def knows_script(self, word: str) -> bool:
        """Whether any known predicate is written in the word's script, or none is known."""
        return not self._scripts or not self._scripts.isdisjoint(map(_script, plain(word)))

    def has_word(self, word: str) -> bool:
        """Tell whether a lower-case word is a form of a known predicate."""
        return word in self.words or bool(self._lemmas(word))

    def word_class(self, word: str) -> int:
        """Which parts of speech the frame files give a lower-case word's lemmas, as bits."""
        found = {
            pos
            for lemma in self._lemmas(word)
            for tags, particles in self.aliases.get(lemma, {}).values()
            if not particles
            for pos in tags
        }
        return sum(bit for bit, pos in zip(WORD_CLASSES.values(), _ALIAS_TAGS) if pos in found)

    def _pairings(self, word: str, lemma: str) -> dict[str, list[str]]:
        pairings: dict[str, list[str]] = {}
        for known in [lemma] if lemma in self.aliases else [] if lemma else self._lemmas(word):
            pairings = self.aliases.get(known, {}) | pairings
        for roleset in self.words.get(word, ()):
            pairings.setdefault(roleset, ["", ""])
        for roleset, (tags, particles) in pairings.items():
            # Training pairs "looked" with look_over.06 also where the frame files do not.
            verb, _, named = roleset.rpartition(".")[0].partition("_")
            if named and not particles and not tags and verb in (lemma, *self._lemmas(word)):
                pairings[roleset] = ["", named.replace("_", " ")]
        names = {roleset.rpartition(".")[0] for roleset in pairings if "_" not in roleset}
        if not pairings:
            regular = (guess for guess, productive in self._guesses(word) if productive)
            names = {lemma or next(regular, word)}
        rules = self.conjugation if self.open_senses and not lemma else None
        if rules and not any(map(rules.is_infinitive, names)):
            names.update(islice(rules.regular(word), 1))
        senses = self.open_senses or ["01"] * (not pairings)
        verbs = set(filter(rules.is_infinitive, names)) if rules else ()
        opened = ((n, s) for n in names for s in senses if not (s[0] == "n" and n in verbs))
        return {f"{name}.{sense}": ["", ""] for name, sense in opened} | pairings

    def _senses(self, word: str, lemma: str = "") -> tuple[list[str], bytes]:
        """The word's rolesets, and for each the int64 hashes of its features and its pairing."""
        word, lemma = plain(word).lower(), lemma.lower()
        if self.roles and not lemma and not self.has_word(word):  # frame files list most words
            word = next(filter(self.has_word, other_spellings(word, self.lang)), word)
        pairings = sorted(self._pairings(word, lemma).items())
        hashes = [self.features(name) + _pairing_features(*pairing) for name, pairing in pairings]
        return [roleset for roleset, _ in pairings], b"".join(hashes)

    def _features(self, roleset: str) -> bytes:
        """The int64 hashes of a roleset, its sense and its roles, so that rare ones share."""
        names = [roleset, "." + roleset.rpartition(".")[2], *self.roles.get(roleset, ["?"])]
        hashes = [*map(crc32, map(str.encode, names)), *_NO_ROLES[len(names) :]]
        return array("q", hashes[:N_ROLESET_FEATURES]).tobytes()
