"""From a verb's form to the infinitives that it could have, by a language's `verbs.cfg`."""

from collections.abc import Iterator
from functools import cache

from ..pretrained import catalogue
from ..pretrained.language import irregular_verbs, read_sections

_UNSTRESSED = str.maketrans("áéíóú", "aeiou")


class Conjugation:
    """Rules that find too many infinitives, for a lexicon to choose among. The sections:

    endings: each ending of an infinitive, and those of its forms.
    vowels: what the last vowel of a stem may stand for.
    stems: what the last letters of a stem may stand for. _ is nothing.
    irregular stems: the ends of those that take the `irregular endings`, and of their infinitives.
    pronouns: those that can be written onto a verb, up to two.
    """

    def __init__(
        self, sections: dict[str, dict[str, str]], irregular: dict[str, list[str]]
    ) -> None:
        lists = {
            name: {key: [word.strip("_") for word in text.split()] for key, text in rows.items()}
            for name, rows in sections.items()
        }
        self.vowels, self.stems = lists["vowels"], lists["stems"]
        self.irregular_stems = sections["irregular stems"]
        self.irregular_endings = tuple(lists["other"]["irregular endings"])
        self.pronouns, self.infinitive_endings = lists["other"]["pronouns"], tuple(lists["endings"])
        self.endings, self.irregular = _inverted(lists["endings"]), _inverted(irregular)

    def is_infinitive(self, lemma: str) -> bool:
        """Tell whether a lemma ends like an infinitive, with or without a pronoun."""
        return any(bare.endswith(self.infinitive_endings) for bare in self._bare(lemma))

    def regular(self, word: str) -> Iterator[str]:
        """Yield the infinitives that have this regular form, by the longest ending first."""
        return (stem + ending for stem, ending in self._stems(word))

    def infinitives(self, word: str) -> Iterator[list[str]]:
        """Yield lists of possible infinitives, the likeliest first."""
        for bare in self._bare(word):
            yield self.irregular.get(bare, [])
            yield list(self.regular(bare))
            changed = (new + end for stem, end in self._stems(bare) for new in self._changed(stem))
            yield [*changed, *self._with_irregular_stem(bare)]

    def _bare(self, word: str, most: int = 2) -> Iterator[str]:
        """Yield the word, and the word without pronouns and the accent that they bring."""
        yield word
        for pronoun in self.pronouns if most else ():
            if word.endswith(pronoun) and len(word) > len(pronoun) + 1:
                yield from self._bare(word.removesuffix(pronoun).translate(_UNSTRESSED), most - 1)

    def _stems(self, word: str) -> Iterator[tuple[str, str]]:
        for i in range(max(len(word) - 8, 1), len(word)):
            yield from ((word[:i], ending) for ending in self.endings.get(word[i:], ()))

    def _with_irregular_stem(self, word: str) -> Iterator[str]:
        for ending in filter(word.endswith, self.irregular_endings):
            stem = word.removesuffix(ending)
            for i in range(max(len(stem) - 5, 0), len(stem)):
                if infinitive := self.irregular_stems.get(stem[i:]):
                    yield stem[:i] + infinitive

    def _changed(self, stem: str) -> Iterator[str]:
        stems = [stem]
        for old, news in self.stems.items():
            stems += [stem.removesuffix(old) + new for new in news if stem.endswith(old)]
        yield from stems
        for own in stems:
            for old, news in self.vowels.items():
                before, found, after = own.rpartition(old)
                if found and len(after) < 4:
                    yield from (before + new + after for new in news)


def _inverted(table: dict[str, list[str]]) -> dict[str, list[str]]:
    inverted: dict[str, list[str]] = {}
    for key, values in table.items():
        for value in values:
            inverted.setdefault(value, []).append(key)
    return inverted


@cache
def conjugation(lang: str) -> Conjugation | None:
    """Return a language's rules, if it has any."""
    sections = read_sections(catalogue.ROOT / lang / "verbs.cfg")
    return Conjugation(sections, irregular_verbs(lang)) if sections else None
