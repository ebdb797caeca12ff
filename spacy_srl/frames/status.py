"""Whether a frame happened, and who says so.

A frame's own clause may negate it or leave it open. The frame that governs it then keeps, reverses
or suspends that, by its class in the language's table, and so on up the chain.
"""

from .clauses import (
    NO,
    OPEN,
    PLAIN,
    UNKNOWN,
    YES,
    Clause,
    State,
    is_asked,
    read_clause,
    roleset_classes,
)
from .links import Link
from .words import Event, Role, Words

STATUSES = ("asserted", "negated", "possible", "reported", "denied")


class Statuses:
    """Works out the status of a Doc's frames, each once."""

    def __init__(self, words: Words, links: dict[int, Link]) -> None:
        self.words, self.rules, self.links = words, words.rules, links
        self.events = {event.word: event for event in words.events}
        self._states: dict[int, State] = {}

    def of(self, event: Event) -> tuple[str, Role | None]:
        """Return a frame's status, and the argument that names its source."""
        truth, is_said, source = self._states.get(event.word) or self._resolve(event)
        if truth == OPEN:
            return "possible", None
        if is_said:
            return "reported" if truth == YES else "denied", source
        return "asserted" if truth == YES else "negated", None

    def _resolve(self, event: Event) -> State:
        """Climb to a frame that is known or has no governor, and work down from there."""
        chain, states = [], self._states
        above: Event | None = event
        while above is not None and above.word not in states:
            states[above.word] = PLAIN  # which also ends a circle
            clause = read_clause(self.words, above, self.links.get(above.word))
            governor, how = self._governor(above, clause)
            chain.append((above, clause, governor, how))
            above = governor
        for below, clause, governor, how in reversed(chain):
            if governor is not None:
                outer = self._under(governor, how, below, clause)
            elif clause.form == "infinitive":
                outer = UNKNOWN  # an order, or a thing to do
            else:
                asks = clause.form != "nominal" and is_asked(self.words, below, clause)
                outer = UNKNOWN if asks else PLAIN
            own = clause.state
            if own is not PLAIN:
                said = own if own.is_said else outer
                outer = State(own.truth * outer.truth, said.is_said, said.source)
            states[below.word] = outer
        return states[event.word]

    def _governor(self, event: Event, clause: Clause) -> tuple[Event | None, str]:
        """Return the frame that decides about this one, and the role or relation between them."""
        words, head, top = self.words, clause.head, clause.top
        link = self.links.get(event.word)
        if top != head and clause.form not in ("finite", "nominal"):
            first = self._event_of(words.heads[head])
            if first and not (link and link.role.head == top and clause.marks):
                return first, "conj"
        if link and link.role.head in (head, top, event.word):
            return link.parent, link.role.name.removeprefix("C-")
        relation = words.relations[top]
        if relation in ("xcomp", "ccomp", "csubj", "advcl") or (
            relation == "obj" and not event.record
        ):
            above = words.heads[top]
            return self.events.get(above) or self._event_of(above), relation
        if relation == "acl:relcl" and link and link.role.head == words.heads[top]:
            return link.parent, relation
        return None, ""

    def _event_of(self, head: int) -> Event | None:
        """Return the frame of a clause's copula, or else that of its head."""
        copula, own = self.words.child(head, "cop"), self.events.get(head)
        return own if copula is None else self.events.get(copula, own)

    def _under(self, governor: Event, how: str, event: Event, clause: Clause) -> State:
        """Return what holds of a frame by virtue of its governor, before its own cues."""
        words, outer = self.words, self._states[governor.word]
        if how == "ARGM-PRR" or how == "conj":
            if clause.form == "infinitive" and not self._has_base_form(governor):
                return UNKNOWN  # an order after a statement
            # A negation that both of them have counts once, and a comma does not carry one over.
            is_own = clause.state.truth == NO or (
                how == "conj" and words.child(clause.head, "cc") is None
            )
            return outer._replace(truth=YES) if outer.truth == NO and is_own else outer
        if how == "acl:relcl":
            is_sought = outer.truth == OPEN and self._describes_any(clause)
            return UNKNOWN if is_sought or clause.form == "infinitive" else PLAIN
        if how == "advcl" or (how.startswith("ARGM") and how != "ARGM-DSP"):
            return self._adjunct(outer, clause)
        classes = roleset_classes(governor.roleset, words.lang)
        if words.relations[governor.word] == "cop":
            if event.kind == "adjective":
                return outer
            if clause.head != (quality := words.heads[governor.word]):  # "it is false that"
                classes |= roleset_classes(words.lower[quality], words.lang)
        if clause.form == "nominal":
            classes = self._about_noun(classes, how, event, clause)
            if not classes - {"supporting"}:
                return outer if classes else PLAIN
        elif how == "ARG0":
            return UNKNOWN if clause.form == "infinitive" else PLAIN
        return self._complement(outer, governor, classes, event, clause)

    def _about_noun(
        self, classes: frozenset[str], how: str, noun: Event, clause: Clause
    ) -> frozenset[str]:
        """Return those of a governor's classes that decide about a noun, which else is a fact."""
        words = self.words
        own = roleset_classes(noun.roleset, words.lang)
        if "reporting" in own and "dismissing" in classes:
            return frozenset(["denying"])
        kept = set() if clause.marks else {"supporting"}
        if how != "ARG0" and words.relations[clause.head] != "nsubj":
            kept.add("intending")
            if "intending" not in own:  # a rejected offer was made all the same
                kept.add("excluding")
            if words.child(clause.head, "nmod:poss") is None:
                kept |= {"denying", "reporting"} if "accusing" in classes else {"denying"}
        return classes & kept

    def _complement(
        self, outer: State, governor: Event, classes: frozenset[str], event: Event, clause: Clause
    ) -> State:
        """Return what holds of the clause or noun that a governor of these classes is about."""
        words, rules, form = self.words, self.rules, clause.form
        if "excluding_from" in classes and not rules.excluding_marks.isdisjoint(clause.marks):
            return outer._replace(truth=-outer.truth)
        if "presupposing" in classes and form != "infinitive":
            return PLAIN
        if form == "finite" and self._opening(clause) in rules.question_words:
            return PLAIN
        if "obliging" in classes and words.forms[governor.word] in ("past", "participle"):
            return outer._replace(truth=max(outer.truth, OPEN))
        if "denying" in classes or ("dismissing" in classes and form == "finite"):
            return State(NO, True, governor.get("ARG0")) if outer.truth == YES else UNKNOWN
        if "excluding" in classes:
            return outer._replace(truth=-outer.truth)
        if "believing" in classes and form == "gerund":
            return UNKNOWN
        if "reporting" in classes and (form != "infinitive" or "reporting_infinitives" in classes):
            if governor.kind == "noun" and outer.is_said and outer.truth == NO:
                return outer  # "denied reports that"
            truth = outer.truth if "believing" in classes else max(outer.truth, OPEN)
            return State(truth, True, governor.get("ARG0"))
        if "intending" in classes:
            return UNKNOWN
        if form == "infinitive" and "implying" not in classes:
            others = [words.lower[i] for i in words.children[clause.head] if i != event.word]
            return UNKNOWN if rules.perfect_auxiliaries.isdisjoint(others) else outer
        return outer if form != "finite" or "implying" in classes else self._adjunct(outer, clause)

    def _adjunct(self, outer: State, clause: Clause) -> State:
        """Return what holds of a clause that gives a time, a cause, a purpose or the like."""
        if clause.form == "nominal":
            return PLAIN
        if clause.form == "infinitive":
            return UNKNOWN
        if clause.form == "gerund":
            is_means = not self.rules.agent_marks.isdisjoint(clause.marks)
            if is_means or outer.truth == OPEN:
                return outer
        elif outer.truth == OPEN and self.words.forms[clause.head] != "past":
            marks = [self._opening(clause), *clause.marks]
            if clause.form == "finite" and not self.rules.time_marks.isdisjoint(marks):
                return UNKNOWN
        return outer._replace(truth=YES)

    def _describes_any(self, clause: Clause) -> bool:
        """Tell whether a relative clause may be of nothing real, as in "a law that cuts taxes"."""
        words = self.words
        noun = words.heads[clause.top]
        if words.forms[clause.head] != "present" or words.pos[noun] != "NOUN":
            return False
        if (article := words.child(noun, "det")) is not None:
            return words.lower[article] in self.rules.indefinites
        return words.forms[noun] != "plural" and words.child(noun, "nmod:poss") is None

    def _has_base_form(self, event: Event) -> bool:
        words = self.words
        return any(words.forms[i] == "base" for i in [event.word, *words.children[event.word]])

    def _opening(self, clause: Clause) -> str:
        return self.words.lower[self.words.subtree(clause.head)[0]]
