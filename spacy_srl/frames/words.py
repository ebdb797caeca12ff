"""A Doc as the model read it: its words with their tree, and its frames counted in those words.

The words are not always the host's tokens, which may have been merged or split since.
"""

from bisect import bisect_left, bisect_right
from typing import NamedTuple

from spacy.tokens import Doc

from ..pretrained.catalogue import FALLBACK_LANGUAGE
from ..pretrained.language import event_words
from .guessing import guess_trees
from .records import Arg, Proposition, place_records, stored_tree, valid_records
from .text import DocText
from .trees import FORMS, POS, RELATIONS, Word


class Role(NamedTuple):
    """An argument on words `start:end`."""

    name: str
    start: int
    end: int
    head: int


class Event(NamedTuple):
    """A frame on words. `record` has its offset and what is stored there, if anything is."""

    word: int
    roleset: str
    kind: str
    score: float
    roles: list[Role]
    sentence: tuple[int, int]
    record: tuple[int, tuple] | None

    def get(self, name: str) -> Role | None:
        """Return its first argument with this role."""
        for role in self.roles:
            if role[0] == name:
                return role
        return None


class Words:
    """The words of a Doc's sentences that have frames, as a list for each of their fields.

    A root is its own head. This holds no reference to the Doc, so that it can be cached for as long
    as the Doc lives.
    """

    def __init__(self, doc: Doc) -> None:
        self.lang: str = doc.vocab.lang or FALLBACK_LANGUAGE
        self.rules = event_words(self.lang)
        self.layout = DocText(doc)
        text = self.layout.whole
        records = valid_records(doc, text)
        self._stored = rows = stored_tree(records, len(text))
        if bare := [(at, record) for at, record in records if record[0] == 1 or not record[8]]:
            frames = place_records(bare, self.layout.starts, len(text))
            guessed = guess_trees(doc, self.layout, frames, self.lang)
            rows = sorted({row[0]: row for row in (*guessed, *rows)}.values())
        self.starts, self.ends, heads, pos, forms, relations = zip(*rows) if rows else [()] * 6
        self.texts = [text[start:end] for start, end in zip(self.starts, self.ends)]
        self.lower = list(map(str.lower, self.texts))
        self.pos = [POS[code] for code in pos]
        self.forms = [FORMS[code] for code in forms]
        self.relations = [RELATIONS[code] for code in relations]
        number = dict(zip(self.starts, range(len(rows))))
        self.heads: list[int] = list(map(number.get, heads, range(len(rows))))
        self.children: list[list[int]] = [[] for _ in rows]
        for i, head in enumerate(self.heads):
            if head != i:
                self.children[head].append(i)
        self.events = [self._event(at, record) for at, record in records] if rows else []

    def _event(self, at: int, record: tuple) -> Event:
        starts, ends, size = self.starts, self.ends, len(self.layout.whole)
        roles = []
        for name, first, last, anchor, _ in record[7]:
            head = -1 if anchor is None else bisect_right(ends, at + anchor)
            if first is None:
                if at + anchor >= 0 and head < len(ends):
                    roles.append(Role(name, *self.subtree(head), head))
            elif at + first >= 0 and at + last <= size:
                start, end = bisect_right(ends, at + first), bisect_left(starts, at + last)
                if start < end:
                    head = head if start <= head < end else self.top(start, end)
                    roles.append(Role(name, start, end, head))
        sentence = self.between(at + record[5], at + record[6])
        word = min(bisect_right(ends, at), len(ends) - 1)
        return Event(word, record[2], record[3], record[4], roles, sentence, (at, record))

    def on_tokens(self, event: Event) -> Proposition:
        """Return the frame as it counts in the Doc's tokens."""
        if event.record:
            return place_records([event.record], self.layout.starts, len(self.layout.whole))[0]
        args = [Arg(r.name, *self.tokens(r.start, r.end), self.token(r.head)) for r in event.roles]
        return Proposition(self.token(event.word), "", args, self.tokens(*event.sentence), "noun")

    def top(self, start: int, end: int) -> int:
        """Return the first of words `start:end` whose head lies outside them, if not a mark."""
        inside = range(start, end)
        tops = [i for i in inside if self.heads[i] == i or self.heads[i] not in inside]
        return min(tops, key=lambda i: self.pos[i] in ("PUNCT", "ADP", "DET"), default=start)

    def subtree(self, word: int) -> tuple[int, int]:
        """Return the stretch from a word's leftmost descendant to its rightmost."""
        first = last = word
        children = self.children
        while children[first] and children[first][0] < first:
            first = children[first][0]
        while children[last] and children[last][-1] > last:
            last = children[last][-1]
        return first, last + 1

    def described(self, clause: int, name: str) -> Role:
        """Return as an argument the phrase that a clause modifies, up to that clause."""
        head = self.heads[clause]
        start, end = self.subtree(head)
        if head < clause:
            end = max(self.subtree(clause)[0], head + 1)
        return Role(name, start, end, head)

    def child(self, word: int, relation: str) -> int | None:
        """Return the word's first dependent with this relation."""
        for child in self.children[word]:
            if self.relations[child] == relation:
                return child
        return None

    def preposition(self, word: int) -> str:
        """Return the preposition of a phrase's head, or ""."""
        case = self.child(word, "case")
        return self.lower[case] if case is not None and case < word else ""

    def text(self, start: int, end: int) -> str:
        """Return words `start:end` on one line."""
        return " ".join(self.layout.whole[self.starts[start] : self.ends[end - 1]].split())

    def between(self, start_char: int, end_char: int) -> tuple[int, int]:
        """Return the words that overlap these characters."""
        return bisect_right(self.ends, start_char), bisect_left(self.starts, end_char)

    def token(self, word: int) -> int:
        """Return the token that stands for a word: the last, if it has several."""
        return bisect_left(self.layout.starts, self.ends[word]) - 1

    def tokens(self, start: int, end: int) -> tuple[int, int]:
        """Return the tokens that hold words `start:end`."""
        return bisect_right(self.layout.starts, self.starts[start]) - 1, self.token(end - 1) + 1

    def part(self, start_char: int, end_char: int) -> list[Word]:
        """Return the stored words within these characters, counting from the first of them."""
        low, high = (bisect_left(self._stored, (at,)) for at in (start_char, end_char))
        return [
            (start - start_char, end - start_char, head - start_char, pos, form, relation)
            for start, end, head, pos, form, relation in self._stored[low:high]
        ]
