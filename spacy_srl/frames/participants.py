"""The people and things that an argument names, and the names to count them by."""

from bisect import bisect_left
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Doc

from .lemmas import singular
from .words import Role, Words

COREFERENCE = "coref_clusters_"
_LEADING = ("case", "cc", "cc:preconj", "punct", "fixed", "mark")
_IN_NUMBER = ("nmod", "advmod")
_ASIDES = ("acl:relcl", "appos", "parataxis")
_INSIDE_ENTITY = 1
_PAIRS = {")": "(", "]": "[", "”": "“", '"': '"'}
_MAX_NAME = 12  # words on each side of the head


class Mention(NamedTuple):
    """A participant on words `start:end`."""

    start: int
    end: int
    head: int
    name: str


class Names:
    """Finds participants. The methods that take the Doc read its entities and coreference."""

    def __init__(self, words: Words) -> None:
        self.words, self.rules = words, words.rules
        self._antecedents: dict[int, int] | None = None

    def of(self, doc: Doc, role: Role) -> list[Mention]:
        """Return an argument's participants, one for each conjunct. A clause has none."""
        if self._is_clause(role):
            return []
        found = []
        for start, end, head in self._conjuncts(doc, role):
            if (whole := self._counted(head, end)) is None:
                found.append(self._mention(doc, start, end, head))
                continue
            parts = self._conjuncts(doc, Role("", self.words.subtree(whole)[0], end, whole))
            for first, last, part in parts:
                mention = self._mention(doc, first, last, part)
                found.append(mention._replace(start=start) if part == whole else mention)
        return found

    def core(self, doc: Doc, role: Role) -> tuple[int, int]:
        """Return an argument without preposition, possessive mark, relative clause or appositive.

        A clause stays whole, and "after the war" keeps the word without which it is another time.
        """
        if self._is_clause(role):
            return role.start, role.end
        conjuncts = self._conjuncts(doc, role)
        mark = self.words.preposition(role.head)
        is_relative = role.name == "ARGM-TMP" and mark in self.rules.relative_times
        return role.start if is_relative else conjuncts[0][0], conjuncts[-1][1]

    def _for_relative(self, role: Role) -> Role:
        """Return what a relative pronoun stands for, unless an `R-` role says that it does."""
        words, clause = self.words, role.head
        if words.lower[clause] in self.rules.relatives and not role.name.startswith("R-"):
            clause = words.heads[clause]
            while words.relations[clause] in ("xcomp", "conj") and words.heads[clause] < clause:
                clause = words.heads[clause]
            if words.relations[clause] == "acl:relcl" and words.heads[clause] < role.start:
                return words.described(clause, role.name)
        return role

    def _is_clause(self, role: Role) -> bool:
        """Tell whether an argument says something, rather than names something."""
        words = self.words
        if words.pos[role.head] in ("VERB", "AUX"):
            return words.child(role.head, "det") is None and words.relations[role.head] != "amod"
        if words.pos[role.head] == "ADJ" and words.relations[role.head] in ("xcomp", "amod"):
            return words.texts[role.head].islower()  # "make sure", but not "Soviet invasion"
        copula = words.child(role.head, "cop")
        return copula is not None and role.start <= copula < role.end

    def _conjuncts(self, doc: Doc, role: Role) -> list[tuple[int, int, int]]:
        """Return the (start, end, head) of each conjunct, without what leads or trails it."""
        _, start, end, head = self._for_relative(role)
        if end - start == 1:
            return [(start, end, head)]
        words, heads = self.words, [head]
        for word in heads:
            for child in words.children[word]:
                relation = words.relations[child]
                if word < child < end and relation == "conj" and words.pos[child] != "VERB":
                    heads.append(child)
        if len(heads) == 1:
            return [self._trimmed(start, end, head)]
        heads = [head, *(h for h in sorted(heads[1:]) if not self._is_within_name(doc, h))]
        edges = [start, *(max(words.subtree(b)[0], a + 1) for a, b in zip(heads, heads[1:])), end]
        return list(map(self._trimmed, edges, edges[1:], heads))

    def _is_within_name(self, doc: Doc, conjunct: int) -> bool:
        """Tell whether a conjunction is part of a name, as in "Procter & Gamble"."""
        words = self.words
        joint = words.child(conjunct, "cc")
        if joint is None or words.pos[conjunct] != "PROPN":
            return False
        is_joiner = words.lower[joint] in self.rules.name_joiners
        return is_joiner or doc[words.token(joint)].ent_iob == _INSIDE_ENTITY

    def _trimmed(self, start: int, end: int, head: int) -> tuple[int, int, int]:
        words = self.words
        relations = words.relations
        for i in range(start, head):  # an adverb may stand before the preposition
            if relations[i] == "case" and words.heads[i] == head:
                start = i + 1
        while start < head and relations[start] in _LEADING:
            above = words.heads[start]
            if relations[start] == "case" and above < head and relations[above] in _IN_NUMBER:
                break  # "at least five"
            start += 1
        for i in range(head + 1, end):
            relation = relations[i]
            if relation in _ASIDES or (relation == "acl" and self._is_reduced_relative(i)):
                first = max(words.subtree(i)[0], head + 1)
                # "the poet Ada Lund" is one phrase
                if relation != "appos" or "PUNCT" in words.pos[first - 1 : first + 1]:
                    end = first
                    break
        while end - 1 > head and (relations[end - 1] in _LEADING or words.pos[end - 1] == "PUNCT"):
            if _PAIRS.get(words.texts[end - 1]) in words.texts[start : end - 1]:
                break
            end -= 1
        return start, end, head

    def _is_reduced_relative(self, word: int) -> bool:
        words = self.words
        return words.forms[word] in ("participle", "gerund") and words.child(word, "mark") is None

    def _counted(self, head: int, end: int) -> int | None:
        """Return "ships" for the head of "dozens of ships"."""
        words = self.words
        if words.lower[head] in self.rules.partitives or words.pos[head] == "NUM":
            for child in words.children[head]:
                if head < child < end and words.preposition(child) in self.rules.partitive_marks:
                    return child
        return None

    def _is_pronoun(self, word: int) -> bool:
        words = self.words
        return words.lower[word] in self.rules.pronouns and words.pos[word] not in ("PROPN", "NOUN")

    def _mention(self, doc: Doc, start: int, end: int, head: int) -> Mention:
        words = self.words
        if self._is_pronoun(head):
            name = self._antecedent(doc, head) or self.rules.pronouns[words.lower[head]]
            return Mention(start, end, head, name)
        if words.pos[head] == "NOUN" and head + 1 < end and words.pos[head + 1] == "PROPN":
            head += 1  # "spokesman Ivo Marek"
        if words.pos[head] != "PROPN":
            is_number = words.pos[head] in ("NUM", "SYM")
            name = words.text(start, end) if is_number else self._common_name(start, head)
            return Mention(start, end, head, name)
        first, last = self._proper(start, end, head)
        last = self._entity_end(doc, last, end)
        first = self._after_title(first, last)
        name = words.text(first, last)
        if last - first == 1 and first:
            earlier = self._full_names.get(name, [])
            at = bisect_left(earlier, (first,))
            name = earlier[at - 1][1] if at else name
        # In the tree, a title heads the name after it.
        return Mention(start, end, head if head >= first else last - 1, name)

    def _common_name(self, start: int, head: int) -> str:
        """Return a head's lemma with its compounds."""
        words = self.words
        pos, lower = words.pos[head], words.lower[head]
        name = singular(lower, words.lang) if words.forms[head] == "plural" else lower
        written = words.texts[head]
        if (
            written[1:] != lower[1:] or pos == "ADJ" and self._is_name_adjective(head)
        ):  # "NGOs", "Soviet"
            name = written[: len(name)] if lower.startswith(name) else name
        first = head
        for child in reversed(words.children[head]):
            if start <= child < first:
                if words.relations[child] != "compound" and words.lower[child] != "-":
                    break
                first = max(words.subtree(child)[0], start)
        while first > start and words.pos[first - 1] == "PROPN":
            first -= 1
        for i in reversed(range(first, head)):
            is_name = words.pos[i] == "PROPN" or words.texts[i][1:] != words.lower[i][1:]
            space = " " * (words.ends[i] < words.starts[i + 1])
            name = (words.texts if is_name else words.lower)[i] + space + name
        return name

    def _proper(self, start: int, end: int, head: int) -> tuple[int, int]:
        """Return the run of capitalized words around a head, with what joins them."""
        words, rules = self.words, self.rules
        pos, lower = words.pos, words.lower
        start, end = max(start, head - _MAX_NAME), min(end, head + _MAX_NAME)
        first, last = head, head + 1
        for i in range(head - 1, start - 1, -1):
            is_titled = (
                pos[i] == "ADJ" and words.texts[i][0].isupper() and words.relations[i] == "amod"
            )
            if pos[i] == "PROPN" or (is_titled and self._is_name_adjective(i)):
                first = i
            elif first > i + 1 or lower[i] not in rules.name_joiners:
                break
        for i in range(head + 1, end):
            if pos[i] == "PROPN" or (words.relations[i] in ("flat", "nummod") and last == i):
                last = i + 1
            elif lower[i] in rules.partitive_marks and last == i:
                if lower[i - 1] not in rules.institutions and lower[i - 1] not in rules.titles:
                    break
            elif lower[i] in rules.articles or words.texts[i][0].isupper():
                if last == i and lower[i] in rules.articles:
                    break
            elif lower[i] not in rules.name_joiners and lower[i] not in rules.titles:
                break
        return first, last

    def _is_name_adjective(self, word: int) -> bool:
        """Tell whether an adjective's capital may be due to more than the sentence's start."""
        words = self.words
        opens = word == 0 or words.pos[word - 1] == "PUNCT"
        return not opens or words.lower[word] in self.rules.place_starts

    def _entity_end(self, doc: Doc, last: int, end: int) -> int:
        """Return where a name ends if the host's entity goes on after `last`."""
        words, at = self.words, last
        while at < end and doc[words.token(at)].ent_iob == _INSIDE_ENTITY:
            at += 1
            last = at if words.pos[at - 1] == "PROPN" else last
        return last

    def _after_title(self, first: int, last: int) -> int:
        """Return where a name starts once its titles are left out."""
        lower, rules = self.words.lower, self.rules
        ending = lower[last - 1].rstrip(".")
        if last - first == 1 or ending in rules.institutions or ending in rules.company_endings:
            return first
        for i in range(last - 2, first - 1, -1):
            if lower[i].rstrip(".") in rules.titles:
                if lower[i + 1] not in rules.partitive_marks:
                    return i + 1 + (self.words.pos[i + 1] == "PUNCT" and i + 2 < last)
                # "Secretary of State Ada Lund", but not "President of South Korea"
                after = (
                    i + 3 + (lower[i + 2] in rules.articles or lower[i + 2] in rules.place_starts)
                )
                return after if last - after > 1 else first
        return first

    @cached_property
    def _full_names(self) -> dict[str, list[tuple[int, str]]]:
        """For each word that can stand for a longer name, where such names end, and their text."""
        words, rules = self.words, self.rules
        found: dict[str, list[tuple[int, str]]] = {}
        pos, last = words.pos, 0
        not_persons = rules.institutions, rules.place_starts, rules.titles
        for i in [i for i in range(len(pos) - 1) if pos[i] == "PROPN" == pos[i + 1]]:
            if i < last:
                continue
            start, last = self._proper(i, len(pos), i)
            first = self._after_title(start, last)
            lower = [word.rstrip(".") for word in words.lower[first:last]]
            shorts = []
            if lower[-1] in rules.company_endings:
                shorts = [first]
            elif not any(w in known for w in lower for known in not_persons):
                # Only a title shows that the first word is a given name.
                shorts = [last - 1, first] if first > start else [last - 1]
            for short in shorts if len(lower) > 1 else ():
                found.setdefault(words.texts[short], []).append((last - 1, words.text(first, last)))
        return found

    def _antecedent(self, doc: Doc, pronoun: int) -> str | None:
        """Return the name of what a pronoun stands for, if the host's coreference says."""
        words = self.words
        if self._antecedents is None:
            self._antecedents = {}
            for key, cluster in doc.spans.items():
                if key.startswith(COREFERENCE):
                    places = sorted(words.between(s.start_char, s.end_char) for s in cluster)
                    heads = [words.top(start, end) for start, end in places if start < end]
                    nouns = [i for i in heads if not self._is_pronoun(i)]
                    if nouns:
                        best = min(nouns, key=lambda i: words.pos[i] != "PROPN")
                        self._antecedents |= dict.fromkeys(heads, best)
        head = self._antecedents.get(pronoun)
        if head is None:
            return None
        return self._mention(doc, *self._trimmed(*words.subtree(head), head)).name
