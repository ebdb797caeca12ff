"""How separate components pass candidates on, in `doc.user_data`.

Under one key, a Doc has its length and an entry for each stage that has run. An entry holds arrays
with a row for each (predicate, candidate) pair. The last stage removes it all.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from spacy.tokens import Doc
from thinc.api import Ops

from ..batch.batch import Arguments
from ..batch.pairs import LabeledPairs, Pairs, Rules, with_roles
from ..kernels.arrays import lookup, offsets
from ..kernels.functions import to_host
from ..stages.prediction import PairFilter

KEY = "srl_handover"
STAGES = ("predicates", "identifier", "labeler")
Entry = dict[str, Any]


def entries(doc: Doc) -> dict[str, Entry]:
    """By stage. A Doc that was cut or retokenized since has none."""
    stored = doc.user_data.get(KEY)
    return stored["stages"] if stored and stored["size"] == len(doc) else {}


def hand_over(doc: Doc, stage: str, entry: Entry | None) -> None:
    """Add a stage's entry, in place of its own and later ones. None removes all."""
    if entry is None:
        doc.user_data.pop(KEY, None)
        return
    earlier = {name: e for name, e in entries(doc).items() if name in STAGES[: STAGES.index(stage)]}
    doc.user_data[KEY] = {"size": len(doc), "stages": earlier | {stage: entry}}


def labeler_roles(docs: Sequence[Doc]) -> Sequence[str]:
    """The roles of the labeler that has handed pairs over on these Docs, if one has."""
    found = (entry for doc in docs if (entry := entries(doc).get("labeler")))
    return next((entry["settings"]["roles"] for entry in found), ())


class HandOver(PairFilter):
    """Gives a model the entries of the stage `source`, if any, and collects the model's own."""

    def __init__(self, ops: Ops, docs: Sequence[Doc], source: str | None, sends: bool) -> None:
        sizes = np.array([len(doc) for doc in docs])
        self.ops, self.first, self.size = ops, offsets(sizes), int(sizes.sum())
        self.source, self.sends = source, sends
        self.sent: list[dict[str, np.ndarray]] = []
        self.settings: Entry = {}
        self.received: dict[str, np.ndarray] = {}
        self.keys = np.zeros(0, dtype=np.int64)
        found = [(at, entries(doc).get(source, {})) for at, doc in zip(self.first, docs) if source]
        if found := [(at, entry) for at, entry in found if entry]:
            self.received_settings = found[0][1]["settings"]
            self.received = _joined([entry["pairs"] for _, entry in found])
            shift = np.repeat([at for at, _ in found], [len(e["pairs"]["ends"]) for _, e in found])
            self.keys = (self.received["ends"] + shift[:, None]) @ [self.size, 1]

    def _ends(self, pairs: Pairs) -> np.ndarray:
        """(pairs, 2) the positions of predicate and candidate among the tokens of all Docs."""
        columns, rows = pairs.batch.columns, np.stack([pairs.predicate_token, pairs.token], axis=1)
        return self.first[columns["document"][rows]] + columns["index"][rows]

    def _rows(self, pairs: Pairs) -> np.ndarray:
        """(pairs,) each pair's row in what was received, or -1."""
        return lookup(self.keys, self._ends(pairs) @ [self.size, 1])

    def receive(self, pairs: Pairs, needed: Arguments | None = None) -> Pairs:
        if self.source is None:
            return pairs
        rows = self._rows(pairs)
        kept = rows >= 0 if needed is None else (rows >= 0) | (pairs.match(needed) >= 0)
        pairs, rows = pairs.select(kept.nonzero()[0]), rows[kept]
        if not self.received:
            return pairs
        got = {name: X[rows].astype("f") for name, X in self.received.items()}
        hidden = (self.ops.asarray(got["hidden"]),) if "hidden" in got else ()
        pairs = replace(pairs, identified=got["identified"] * (rows >= 0), hidden=hidden)
        if "roles" not in got:
            return pairs
        settings, own = self.received_settings, pairs.batch.inventory.labels["role"].names
        if list(settings["roles"]) != own.tolist():
            raise ValueError(
                "The reranker learned after a labeler with other roles. Train it anew."
            )
        rules = Rules(np.array(settings["unique"]), settings["min_score"])
        return with_roles(pairs, got["roles"], rules, self._edges if "edges" in got else None)

    def _edges(self, pairs: Pairs) -> np.ndarray:
        return self.received["edges"][self._rows(pairs)]

    def send(self, pairs: Pairs) -> None:
        if self.sends and isinstance(pairs, LabeledPairs):
            pairs = pairs.plausible()
        if not self.sends or not len(pairs):
            return
        arrays = {"ends": self._ends(pairs), "identified": pairs.identified}
        if pairs.hidden:
            arrays["hidden"] = np.hstack([to_host(X) for X in pairs.hidden]).astype(np.float16)
        if isinstance(pairs, LabeledPairs):
            arrays["roles"] = pairs.roles
            self.settings = {
                "roles": pairs.batch.inventory.labels["role"].names.tolist(),
                "unique": pairs.rules.unique.tolist(),
                "min_score": pairs.rules.min_score,
            }
            if pairs.edges is not None:
                arrays["edges"] = pairs.edges(pairs)
        self.sent.append(arrays)

    def by_doc(self) -> list[Entry | None]:
        """What was sent, as each Doc's entry."""
        if not self.sent:
            return [{} if self.sends else None for _ in self.first]
        arrays = _joined(self.sent)
        order = arrays["ends"][:, 0].argsort(kind="stable")
        groups = np.split(order, arrays["ends"][order, 0].searchsorted(self.first[1:]))
        found: list[Entry | None] = []
        for at, rows in zip(self.first, groups):
            own = {name: X[rows] for name, X in arrays.items()}
            own["ends"] -= at
            found.append({"pairs": own, "settings": self.settings} if len(rows) else {})
        return found


def _joined(parts: Sequence[dict[str, np.ndarray]]) -> dict[str, np.ndarray]:
    """Concatenate arrays by name, padding the edges to the widest reach."""
    if "edges" in parts[0]:
        reach = max(part["edges"].shape[2] for part in parts)
        padding = [[(0, 0), (0, 0), (0, reach - part["edges"].shape[2])] for part in parts]
        parts = [part | {"edges": np.pad(part["edges"], to)} for part, to in zip(parts, padding)]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
