"""Counting triples into a graph of participants, and writing it."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import IO, Any

from spacy.tokens import Doc

from ..frames.patterns import DEFAULT_STATUSES
from ..frames.text import MODEL
from ..pretrained.catalogue import FALLBACK_LANGUAGE
from ..pretrained.language import event_words
from .events import triples
from .pictures.network import Edge, Example, draw_network

EXAMPLES = 3
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass
class _Tally:
    """How often each (agent, lemma, patient) has each status, and its first sentences."""

    edges: dict[tuple[str, str, str], tuple[Counter[str], list[Example]]] = field(
        default_factory=dict
    )
    models: set[str] = field(default_factory=set)

    def add(self, key: Iterable[str], statuses: dict[str, int], examples: Iterable[Any]) -> None:
        agent, lemma, patient = key
        counts, kept = self.edges.setdefault((agent, lemma, patient), (Counter(), []))
        counts.update(statuses)
        for example in map(Example._make, examples):
            if len(kept) < EXAMPLES and all(example.sentence != e.sentence for e in kept):
                kept.append(example)


@dataclass(frozen=True, kw_only=True)
class GraphWriter:
    """Writes the graph of Docs as "html", "graphml" or "gexf". A body is the count of some of them.

    names: If there are any, keep only the edges with one of them, as whole words in any case.
    pronouns: Also count pronouns that have no antecedent.
    top: How many edges a page shows.
    """

    format: str
    min_count: int = 1
    statuses: tuple[str, ...] = DEFAULT_STATUSES
    names: tuple[str, ...] = ()
    pronouns: bool = False
    top: int = 30

    @property
    def suffix(self) -> str:
        """The suffix of its files."""
        return f".{self.format}"

    def identity(self) -> dict[str, Any]:
        """Return, as JSON data, all that its output depends on besides the Docs."""
        return asdict(self)

    def body(self, docs: Iterable[Doc]) -> bytes:
        """Return these Docs' counts."""
        tally = _Tally()
        names = "|".join(map(re.escape, self.names))
        wanted = re.compile(rf"(?<!\w)(?:{names})(?!\w)" if names else "", re.IGNORECASE)
        for doc in docs:
            pronouns = event_words(doc.vocab.lang or FALLBACK_LANGUAGE).pronouns.values()
            unwanted = {None} if self.pronouns else {None, *pronouns}
            tally.models.add(doc.user_data.get(MODEL, ""))
            seen = set()  # "two ships and three ships" are one mention of ships
            for row in triples(doc):
                agent, patient, status = row["agent"], row["patient"], row["status"]
                if agent in unwanted or patient in unwanted or status not in self.statuses:
                    continue
                mention = agent, patient, row["predicate_start_char"]
                if mention not in seen and wanted.search(f"{agent}\n{patient}"):
                    seen.add(mention)
                    place = str(doc.user_data.get("id", ""))
                    example = " ".join(row["sentence"].split()), status, place
                    tally.add((agent, row["lemma"], patient), {status: 1}, [example])
        edges = [(key, *value) for key, value in tally.edges.items()]
        return json.dumps([sorted(tally.models), edges]).encode()

    def write(self, bodies: Iterable[bytes], stream: IO[bytes]) -> None:
        """Add up the bodies, and write the graph with its strongest edges first."""
        tally = _Tally()
        for body in bodies:
            models, counted = json.loads(body)
            tally.models.update(models)
            for edge in counted:
                tally.add(*edge)
        edges = [Edge(*key, *value) for key, value in tally.edges.items()]
        edges = [edge for edge in edges if edge.statuses.total() >= self.min_count]
        edges.sort(key=lambda edge: -edge.statuses.total())
        model = ", ".join(sorted(tally.models - {""}))
        if self.format == "html":
            stream.write(draw_network(edges[: self.top], total=len(edges), model=model).encode())
        else:
            self._write_xml(edges, model, stream)

    def _write_xml(self, edges: list[Edge], model: str, stream: IO[bytes]) -> None:
        import networkx

        def clean(text: str) -> str:
            return _NOT_XML.sub("\ufffd", text)

        graph = networkx.MultiDiGraph(name=clean(model), model=clean(model))
        for number, edge in enumerate(edges):
            ends, count = (clean(edge.agent), clean(edge.patient)), edge.statuses.total()
            graph.add_edge(
                *ends,
                key=number,
                label=clean(edge.lemma),
                weight=count,
                **{status: edge.statuses[status] for status in self.statuses},
                examples=clean("\n".join(example.sentence for example in edge.examples)),
            )
        for name, count in graph.degree(weight="weight"):
            graph.nodes[name].update(label=name, count=count)
        (networkx.write_gexf if self.format == "gexf" else networkx.write_graphml)(graph, stream)
