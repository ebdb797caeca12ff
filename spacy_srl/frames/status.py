"""Whether a frame happened, and who says so.

A frame's own clause may negate it or leave it open. The frame that governs it then keeps, reverses
or suspends that, by its class in the language's table, and so on up the chain.
"""

from functools import lru_cache
from typing import NamedTuple

from ..pretrained.language import event_words
from .lemmas import roleset_name
from .links import Link
from .words import Event, Role, Words

STATUSES = ("asserted", "negated", "possible", "reported", "denied")
# Truth values. Their product is the truth of one inside the other.
_YES, _OPEN, _NO = 1, 0, -1
_SUBJECTS = ("nsubj", "nsubj:pass", "csubj", "expl")
_AUXILIARIES = ("aux", "aux:pass", "cop")
_CUES = ("advmod", "amod", "mark", "case", "aux", "aux:pass", "cop", "cc", "det", "obl:tmod")


class _State(NamedTuple):
    """A frame's truth, whether that is only somebody's word, and whose."""

    truth: int = _YES
    is_said: bool = False
    source: Role | None = None


class _Clause(NamedTuple):
    """What a frame's own words say.

    head: The clause's head in the tree. marks: Its subordinating words.
    form: "finite", "infinitive", "gerund", "participle" or "nominal".
    """

    head: int
    form: str
    marks: list[str]
    state: _State


_PLAIN, _UNKNOWN = _State(), _State(_OPEN)


@lru_cache(maxsize=2**13)
def roleset_classes(roleset: str, lang: str) -> frozenset[str]:
    """Return the classes that the language's table gives a roleset."""
    classes, none = event_words(lang).classes, frozenset[str]()
    return classes.get(roleset, none) | classes.get(roleset_name(roleset), none)


class Statuses:
    """Works out the status of a Doc's frames, each once."""

    def __init__(self, words: Words, links: dict[int, Link]) -> None:
        self.words, self.rules, self.links = words, words.rules, links
        self.events = {event.word: event for event in words.events}
        self._states: dict[int, _State] = {}

    def of(self, event: Event) -> tuple[str, Role | None]:
        """Return a frame's status, and the argument that names its source."""
        truth, is_said, source = self._states.get(event.word) or self._resolve(event)
        if truth == _OPEN:
            return "possible", None
        if is_said:
            return "reported" if truth == _YES else "denied", source
        return "asserted" if truth == _YES else "negated", None

    def _resolve(self, event: Event) -> _State:
        """Climb to a frame that is known or has no governor, and work down from there."""
        chain, states = [], self._states
        above: Event | None = event
        while above is not None and above.word not in states:
            states[above.word] = _PLAIN  # which also ends a circle
            clause = self._clause(above)
            governor, how = self._governor(above, clause)
            chain.append((above, clause, governor, how))
            above = governor
        for below, clause, governor, how in reversed(chain):
            if governor is None:
                outer = self._alone(below, clause)
            else:
                outer = self._under(governor, how, below, clause)
            own = clause.state
            if own is not _PLAIN:
                said = own if own.is_said else outer
                outer = _State(own.truth * outer.truth, said.is_said, said.source)
            states[below.word] = outer
        return states[event.word]

    def _clause(self, event: Event) -> _Clause:
        words, rules = self.words, self.rules
        lower, relations, forms = words.lower, words.relations, words.forms
        head = verb = event.word
        if relations[head] in _AUXILIARIES:
            head = words.heads[head]
        is_nominal = event.kind == "noun" or event.kind == "adjective"
        link = self.links.get(event.word)
        # A light verb or a copula has the clause's cues, and passes on what they say.
        if is_nominal and link and link.role.head == head and relations[link.parent.word] == "cop":
            return _Clause(head, "nominal", [], _PLAIN)
        marks, cues, has_subject = [], [], False
        for child in words.children[head]:
            relation = relations[child]
            if relation in _CUES:
                cues.append(child)
                if relation == "mark" or relation == "case":
                    marks.append(lower[child])
                elif relation in _AUXILIARIES and child < verb and not is_nominal:
                    verb = child
            elif relation in _SUBJECTS:
                has_subject = True
        if (
            not marks
            and link
            and link.role.head == head
            and lower[link.role.start] in rules.conditions
        ):
            marks.append(lower[link.role.start])
        form, has_to = forms[verb], not rules.infinitive_marks.isdisjoint(marks)
        if is_nominal:
            form = "nominal"
        elif form == "base" and has_subject and not has_to and not link:
            form = "finite"  # a bare form after its subject is a present tense
        elif form == "base" or (has_to and not form):
            form = "infinitive"
        elif form != "gerund" and form != "participle":
            form = "finite"
        return _Clause(head, form, marks, self._own_state(event, verb, cues, marks))

    def _own_state(self, event: Event, verb: int, cues: list[int], marks: list[str]) -> _State:
        """Return what a frame's arguments and its small words say. `verb` has the tense."""
        words, rules = self.words, self.rules
        lower, form = words.lower, words.forms[verb]
        modal, is_negated, source = lower[verb] if form == "modal" else "", False, None
        is_open = "future" in roleset_classes(event.roleset, words.lang)
        is_open |= not rules.conditions.isdisjoint(marks)
        for name, start, end, head in event.roles:
            first = lower[start]
            if name == "ARGM-MOD":
                modal = modal or first
            elif name == "ARGM-NEG":
                is_negated |= not self._is_false_negation(end - 1)
            elif first in rules.attributions:
                source = Role(name, min(start + 2, head), end, head)
            elif first in rules.negative_phrases and name in ("ARG0", "ARG1", "ARG2", "ARGM-TMP"):
                is_negated |= self._is_negative_phrase(start, head)
            elif name == "ARGM-TMP" and form == "present":
                is_open |= first in rules.future_times
        is_said = source is not None
        for i in cues:
            word, relation = lower[i], words.relations[i]
            if word in rules.negations or (word in rules.replacing_marks and relation != "advmod"):
                is_negated |= not self._is_false_negation(i)
            elif word in rules.negative_phrases:
                is_negated |= relation == "det"
            elif word in rules.near_misses:
                is_negated |= i + 1 == event.word and words.forms[i + 1] in ("past", "participle")
            elif word in rules.hedges:
                is_open = True
            elif word in rules.hearsay:
                is_said = True
        if is_open or (modal and not (is_negated and modal in rules.firm_modals)):
            return _UNKNOWN
        return (
            _State(_NO if is_negated else _YES, is_said, source)
            if is_negated or is_said
            else _PLAIN
        )

    def _is_false_negation(self, word: int) -> bool:
        return not self.rules.false_negations.isdisjoint(self.words.lower[word + 1 : word + 2])

    def _is_negative_phrase(self, first: int, head: int) -> bool:
        """Tell "no ship" and "nobody" from "no fewer than ten" and from a clause that starts so."""
        words = self.words
        is_own = first == head or words.heads[first] == head
        return is_own and words.relations[first] != "nsubj" or first == head

    def _governor(self, event: Event, clause: _Clause) -> tuple[Event | None, str]:
        """Return the frame that decides about this one, and the role or relation between them."""
        words, head = self.words, clause.head
        link, top = self.links.get(event.word), self._first_conjunct(head)
        if top != head and clause.form not in ("finite", "nominal"):
            first = self._event_of(words.heads[head])
            if first and not (link and link.role.head == top and clause.marks):
                return first, "conj"
        if link and link.role.head in (head, top, event.word):
            return link.parent, link.role.name.removeprefix("C-")
        relation = words.relations[top]
        if relation in ("xcomp", "ccomp", "advcl") or (relation == "obj" and not event.record):
            return self._event_of(words.heads[top], copula=False), relation
        if relation == "acl:relcl" and link and link.role.head == words.heads[top]:
            return link.parent, relation
        return None, ""

    def _event_of(self, head: int, *, copula: bool = True) -> Event | None:
        """Return the frame of a clause's head, or that of its copula."""
        verb = self.words.child(head, "cop")
        own = self.events.get(head)
        return own if verb is None or (own and not copula) else self.events.get(verb, own)

    def _alone(self, event: Event, clause: _Clause) -> _State:
        """Return what holds of a frame that nothing governs, before its own cues."""
        if clause.form == "infinitive":
            return _UNKNOWN
        return _UNKNOWN if clause.form != "nominal" and self._is_asked(event, clause) else _PLAIN

    def _is_asked(self, event: Event, clause: _Clause) -> bool:
        """Tell whether a main clause asks if it happened, rather than how, or nothing at all."""
        words, head = self.words, clause.head
        relations, (start, end) = words.relations, event.sentence
        if "?" not in "".join(words.lower[max(start, end - 2) : end]):
            return False
        top = self._first_conjunct(head)
        if relations[top] not in ("root", "parataxis", "dep"):
            return False
        subject = next((i for i in words.children[head] if relations[i] in _SUBJECTS), None)
        if subject is None and head != top:
            head = top
            subject = next((i for i in words.children[top] if relations[i] in _SUBJECTS), head)
        verbs = [i for i in words.children[head] if relations[i] in _AUXILIARIES] or [head]
        opening = words.lower[max(start, verbs[0] - 4) : verbs[0]]
        if not self.rules.question_words.isdisjoint(opening):
            return False
        if subject is None or verbs[0] < subject:
            return True
        # In a statement's order, it is asked only if the mark can belong to no other clause.
        others = (words.child(top, relation) for relation in ("conj", "parataxis"))
        return head == top and all(other is None for other in others)

    def _under(self, governor: Event, how: str, event: Event, clause: _Clause) -> _State:
        """Return what holds of a frame by virtue of its governor, before its own cues."""
        outer, rules, form = self._states[governor.word], self.rules, clause.form
        if how == "ARGM-PRR":
            return self._shared(outer, clause.state)
        if how == "acl:relcl":
            is_sought = outer.truth == _OPEN and self._describes_any(clause)
            return _UNKNOWN if is_sought or form == "infinitive" else _PLAIN
        if how == "conj":
            verbs = [governor.word, *self.words.children[governor.word]]
            if form == "infinitive" and all(self.words.forms[i] != "base" for i in verbs):
                return _UNKNOWN  # an order after a statement
            is_own = clause.state.truth == _NO or self.words.child(clause.head, "cc") is None
            return outer._replace(truth=_YES) if outer.truth == _NO and is_own else outer
        if how == "advcl" or (how.startswith("ARGM") and how != "ARGM-DSP"):
            return self._adjunct(outer, clause)
        classes = roleset_classes(governor.roleset, self.words.lang)
        is_subject = how == "ARG0" or self.words.relations[clause.head] == "nsubj"
        if form == "nominal":
            if event.kind == "adjective" and self.words.relations[governor.word] == "cop":
                return outer
            if is_subject or self._is_definite(clause.head):
                # It is taken for granted, unless the verb is about its happening.
                classes &= (
                    {"supporting"} if is_subject else {"supporting", "excluding", "intending"}
                )
            elif "reporting" in classes and not clause.marks:
                classes -= {"reporting"}
            if not classes & {"excluding", "denying", "reporting", "intending"}:
                return outer if "supporting" in classes and not clause.marks else _PLAIN
        elif how == "ARG0":
            return _UNKNOWN if form == "infinitive" else _PLAIN
        if "excluding_from" in classes and not rules.excluding_marks.isdisjoint(clause.marks):
            return outer._replace(truth=-outer.truth)
        if "presupposing" in classes and form != "infinitive":
            return _PLAIN
        if form == "finite" and self._opening(clause) in rules.question_words:
            return _PLAIN
        if "obliging" in classes and self.words.forms[governor.word] in ("past", "participle"):
            return outer._replace(truth=max(outer.truth, _OPEN))
        if "believing" in classes and form == "gerund":
            return _UNKNOWN
        if "denying" in classes:
            return _State(_NO, True, governor.get("ARG0")) if outer.truth == _YES else _UNKNOWN
        if "excluding" in classes:
            return outer._replace(truth=-outer.truth)
        if "reporting" in classes and (form != "infinitive" or "reporting_infinitives" in classes):
            truth = outer.truth if "believing" in classes else max(outer.truth, _OPEN)
            return _State(truth, True, governor.get("ARG0"))
        if "intending" in classes:
            return _UNKNOWN
        if form == "infinitive" and "implying" not in classes:
            is_perfect = any(
                self.words.lower[i] in rules.perfect_auxiliaries and i != event.word
                for i in self.words.children[clause.head]
            )
            return outer if is_perfect else _UNKNOWN
        return outer if form != "finite" or "implying" in classes else self._adjunct(outer, clause)

    def _shared(self, outer: _State, own: _State) -> _State:
        """Return a light verb's state for its noun, so that a negation of both counts once."""
        return outer._replace(truth=_YES) if outer.truth == own.truth == _NO else outer

    def _describes_any(self, clause: _Clause) -> bool:
        """Tell whether a relative clause may be of nothing real, as in "a law that cuts taxes"."""
        words, top = self.words, self._first_conjunct(clause.head)
        noun = words.heads[top]
        if words.forms[clause.head] != "present" or words.pos[noun] != "NOUN":
            return False
        if (article := words.child(noun, "det")) is not None:
            return words.lower[article] in self.rules.indefinites
        return words.forms[noun] != "plural" and not self._is_definite(noun)

    def _first_conjunct(self, word: int) -> int:
        words = self.words
        while words.relations[word] in ("conj", "parataxis") and words.heads[word] < word:
            word = words.heads[word]
        return word

    def _is_definite(self, noun: int) -> bool:
        return self.words.child(noun, "nmod:poss") is not None

    def _opening(self, clause: _Clause) -> str:
        return self.words.lower[self.words.subtree(clause.head)[0]]

    def _adjunct(self, outer: _State, clause: _Clause) -> _State:
        """Return what holds of a clause that gives a time, a cause, a purpose or the like."""
        words = self.words
        if clause.form == "nominal":
            return _PLAIN
        if clause.form == "infinitive":
            return _UNKNOWN
        if clause.form == "gerund" and not self.rules.agent_marks.isdisjoint(clause.marks):
            return outer  # the means of doing it
        is_open = outer.truth == _OPEN and clause.form == "gerund"
        if outer.truth == _OPEN and clause.form == "finite" and words.forms[clause.head] != "past":
            is_open = not self.rules.time_marks.isdisjoint([self._opening(clause), *clause.marks])
        return _UNKNOWN if is_open else outer._replace(truth=_YES)
