"""A Doc's frames as events: what the views, the triples and the matcher all read."""

from bisect import bisect_left, bisect_right
from functools import cached_property

from spacy.tokens import Doc, Span

from ..pretrained.verb_classes import verb_class
from .clauses import roleset_classes
from .lemmas import class_lemma, singular, verb_lemma
from .links import Link, find_links
from .participants import Names
from .records import PARTICLE_ROLES
from .status import Statuses
from .words import Event, Role, Words

_SHARED = ("ARGM-TMP", "ARGM-LOC")


class Events:
    """The frames of a Doc with all that is derived from them, each part on first use."""

    def __init__(self, doc: Doc) -> None:
        self.words = Words(doc)
        self.names = Names(self.words)
        self._places = [event.word for event in self.words.events]

    @cached_property
    def links(self) -> dict[int, Link]:
        """The link of each predicate that has a parent, by its word."""
        return find_links(self.words)

    @cached_property
    def children(self) -> dict[int, list[Event]]:
        """The children of each predicate that has any, by its word."""
        found: dict[int, list[Event]] = {}
        for event in self.words.events:
            if link := self.links.get(event.word):
                found.setdefault(link.parent.word, []).append(event)
        return found

    @cached_property
    def _statuses(self) -> Statuses:
        return Statuses(self.words, self.links)

    def status(self, event: Event) -> tuple[str, Role | None]:
        """Return a frame's status, and the argument that names its source."""
        return self._statuses.of(event)

    def between(self, start: int, end: int) -> list[Event]:
        """Return the frames whose predicate is one of the words `start:end`."""
        return self.words.events[bisect_left(self._places, start) : bisect_left(self._places, end)]

    def words_of(self, item: Doc | Span) -> tuple[int, int]:
        """Return the words whose last token lies in the Doc or in a Span of it."""
        ends = self.words.ends
        if isinstance(item, Doc):
            return 0, len(ends)
        return bisect_right(ends, item.start_char), bisect_right(ends, item.end_char)

    def event_in(self, start_char: int, end_char: int, roleset: str) -> Event:
        """Return the frame with this roleset in a token, which may be that of a plain noun."""
        start, end = self.words.between(start_char, end_char)
        found = [event for event in self.between(start, end) if event.roleset == roleset]
        return found[0] if found else self.noun_event(self.words.top(start, end))

    def span(self, doc: Doc, role: Role) -> Span:
        """Return the `Names.core` of an argument as a Span."""
        return Span(doc, *self.words.tokens(*self.names.core(doc, role)))

    def word_lemma(self, word: int) -> str:
        """Return the lemma of a word that is no verb."""
        words = self.words
        lower = words.lower[word]
        return singular(lower, words.lang) if words.forms[word] == "plural" else lower

    def lemma(self, event: Event) -> str:
        """Return a predicate's lemma with its particles."""
        words = self.words
        if verb_class(event.roleset):
            return class_lemma(event.roleset, event.kind, words.lang)
        if event.kind in ("noun", "adjective"):
            lemma = self.word_lemma(event.word)
        else:
            lemma = verb_lemma(words.lower[event.word], event.roleset, words.lang)
        particles = [
            i
            for name, start, end, _ in event.roles
            if name in PARTICLE_ROLES
            for i in range(start, end)
        ]
        if not particles and event.kind == "verb":
            particle = words.child(event.word, "compound:prt")
            if particle is None or any(r.start <= particle < r.end for r in event.roles):
                return lemma
            particles = [particle]
        kept = [words.lower[i] for i in particles if i != event.word and words.pos[i] != "PUNCT"]
        return " ".join([lemma, *kept])

    def is_light(self, event: Event) -> bool:
        """Tell whether a frame is a light verb, whose noun's frame is the event."""
        noun = event.get("ARGM-PRR")
        return noun is not None and bool(self.between(noun.start, noun.end))

    def noun_event(self, word: int) -> Event:
        """Return a frame for a noun, read off the tree.

        Its possessor or agent is ARG0, and another phrase has its preposition as the role.
        """
        words = self.words
        near = bisect_left(self._places, word)
        sentences = [event.sentence for event in words.events[max(near - 1, 0) : near + 1]]
        sentence = next((s for s in sentences if s[0] <= word < s[1]), (word, word + 1))
        return Event(word, "", "noun", 1.0, self._phrases(word), sentence, None)

    def _phrases(self, head: int) -> list[Role]:
        words, found = self.words, []
        for child in words.children[head]:
            relation, name = words.relations[child], words.preposition(child)
            if relation == "nmod:poss" or name in words.rules.agent_marks:
                name = "ARG0"
            if name and relation in ("nmod", "nmod:poss", "obl"):
                found.append(Role(name, *words.subtree(child), child))
        return found

    def roles(self, event: Event) -> list[Role]:
        """Return a frame's arguments, with a noun's possessor and what its support verb lends."""
        words, roles = self.words, event.roles
        if event.kind != "noun":
            # AnCora does not count the noun that a participle describes among its arguments.
            is_bare = words.relations[event.word] == "acl" and not event.get("ARG1")
            if is_bare and event.kind == "adjective" and verb_class(event.roleset):
                return [words.described(event.word, "ARG1"), *roles]
            return roles
        owner = words.child(event.word, "nmod:poss")
        if owner is not None and event.get("ARG1") and not event.get("ARG0"):
            is_free = not any(role.start <= owner < role.end for role in roles)
            roles = roles + [Role("ARG0", *words.subtree(owner), owner)] * is_free
        if (verb := self._support(event)) is None:
            return roles
        classes = roleset_classes(verb.roleset, words.lang)
        offered = [
            role for role in verb.roles if role.name in _SHARED and "undergoing" not in classes
        ]
        if (agent := verb.get("ARG0")) and not agent.start <= event.word < agent.end:
            name = "ARG1" if "undergoing" in classes else "ARG0"
            # In "Norvale completed its purchase" the pronoun stands for the verb's agent.
            roles = [r for r in roles if r.name != name or words.pos[r.head] != "PRON"]
            if all(role.head != agent.head for role in roles):
                offered.append(agent._replace(name=name))
        if not event.record:
            offered += self._phrases(verb.word)
        own = {role.name for role in roles}
        return roles + [role for role in offered if role.name not in own]

    def _support(self, noun: Event) -> Event | None:
        words = self.words
        relation, place = words.relations[noun.word], words.heads[noun.word]
        if relation not in ("obj", "nsubj", "nsubj:pass"):
            place = -1
            for child in words.children[noun.word]:  # "a lawsuit filed by the union"
                if words.relations[child] in ("acl", "acl:relcl"):
                    place = child
        for verb in self.between(place, place + 1):
            classes = roleset_classes(verb.roleset, words.lang)
            if verb.get("ARGM-PRR"):
                return verb
            if not classes.isdisjoint(["supporting", "undergoing"]):
                # The subject of a verb with an object is no event that the verb supports.
                acts = relation == "nsubj" and words.child(place, "obj") is not None
                return None if acts and not verb.get("V") else verb
        return None
