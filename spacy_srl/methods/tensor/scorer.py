"""Sparse templates plus a low-rank tensor over indicator features (Lei et al. 2015)."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from thinc.api import Model, NumpyOps

from ...batch.pairs import Pairs
from ...features.keys import frequent_keys, key, key_numbers, slots
from ...kernels.arrays import Array, Table
from ...kernels.functions import add_rows, to_host
from ...kernels.products import multiply, project
from ...layers.classes import ADD_CLASS
from ...layers.corpus_features import COLLECT
from ...layers.naming import LEARNED, resize
from ...layers.pair_sum import PairScores
from .features import path_atoms, template_atoms, template_keys, token_atoms
from .voice import VoiceFinder, make_voice

# Parameter name -> (rows, their gradients). Rows may repeat.
Gradient = dict[str, tuple[np.ndarray, np.ndarray]]
# (pairs, roles, weights) of some scores -> the gradient of their weighted sum.
GradientOf = Callable[[np.ndarray, np.ndarray, np.ndarray], Gradient]
_MODES = ("predicate", "argument", "path", "path and role")


@dataclass
class Features(Table):
    """Where each pair's features are in the parameters."""

    templates: np.ndarray  # (pairs, templates) in w: alone, followed by one weight for each role
    predicate: np.ndarray  # (pairs, atoms) rows of F
    argument: np.ndarray  # (pairs, atoms)
    path: np.ndarray  # (pairs, 2)
    path_and_role: np.ndarray  # (pairs, roles) in a 3-way tensor, else (pairs, 0)
    vectors: np.ndarray  # (pairs, 2, width) of predicate and argument; the width may be 0


class SparseTensor(Model):
    """A pair scorer that adds sparse templates and a low-rank tensor (Lei et al. 2015).

        score(p, a, r) = gamma * w . f(p, a, r) + (1 - gamma) * sum_i P_i Q_i R_i S_i

    P, Q, R and S are sums of rows of F, for the atoms of predicate, argument, path and role.
    A 3-way tensor has one such sum for path and role together. No role scores 0.

    F has a zero row for unknown atoms, then a row for each atom of training, mode by mode, then
    one for each role (that of no role is the constant), then the projections of word vectors.
    """

    def __init__(
        self,
        *,
        gamma: float,
        rank: int,
        ways: int,
        rows: int,
        vectors: bool,
        lemmas: bool,
        voice: VoiceFinder,
    ) -> None:
        if not 0 <= gamma <= 1 or ways not in (3, 4):
            raise ValueError(f"gamma is {gamma} and ways is {ways}. Give 0 to 1, and 3 or 4.")
        self.columns = template_atoms(lemmas=lemmas)
        super().__init__(
            "sparse_tensor",
            _forward,
            init=_init,
            dims={
                "nO": None,
                "rows": rows,
                "rank": rank,
                "ways": ways,
                "templates": self.columns.shape[1],
            },
            params={"w": None, "F": None},
            attrs={
                COLLECT: _collect,
                ADD_CLASS: _add_role,
                LEARNED: ("vector_width", *_MODES),
                "vector_width": 0,
                **dict.fromkeys(_MODES),
            },
            ops=NumpyOps(),
        )
        self.gamma, self.has_vectors, self.voice = gamma, vectors, voice

    def blocks(self) -> dict[str, slice]:
        """Return the rows of F for each mode's atoms, the roles, and either word's vector."""
        sizes = {mode: len(self.attrs[mode]) for mode in _MODES} | {"role": self.get_dim("nO")}
        sizes |= dict.fromkeys(["predicate vector", "argument vector"], self.attrs["vector_width"])
        ends = 1 + np.cumsum(list(sizes.values()))
        return {name: slice(end - sizes[name], end) for name, end in zip(sizes, ends.tolist())}

    def params(self) -> dict[str, Any]:
        """Return the parameters by name."""
        return {name: self.get_param(name) for name in self.param_names}

    def features(self, pairs: Pairs) -> Features:
        """Look up the pairs' features."""
        atoms, paths, blocks = token_atoms(pairs, self.voice), path_atoms(pairs), self.blocks()

        def rows(mode: str, keys: np.ndarray) -> np.ndarray:
            found = key_numbers(self.attrs[mode], keys)
            return found + (blocks[mode].start - 1) * (found > 0)

        roles = np.arange(self.get_dim("nO") if self.get_dim("ways") == 3 else 0)
        distinct, path = np.unique(paths[:, 1], return_inverse=True)
        return Features(
            slots(template_keys(pairs, atoms, paths, self.columns), self.get_dim("rows")),
            rows("predicate", atoms[pairs.batch.predicates.token])[pairs.predicate],
            rows("argument", atoms)[pairs.token],
            rows("path", paths),
            rows("path and role", key("role", distinct[:, None], roles))[path],
            self._vectors(pairs),
        )

    def _vectors(self, pairs: Pairs) -> np.ndarray:
        width = self.attrs["vector_width"]
        if not width:
            return np.zeros((len(pairs), 2, 0), dtype="f")
        vocab = pairs.batch.docs[0].vocab
        if vocab.vectors_length != width:
            raise ValueError(
                f"The tensor was trained on word vectors of width {width}, and this pipeline's "
                f"have width {vocab.vectors_length}. Give it the vectors that it was trained on."
            )
        words, word = np.unique(pairs.batch.columns["ORTH"], return_inverse=True)
        found = np.stack([to_host(vocab.get_vector(orth)) for orth in words.tolist()])
        found /= np.linalg.norm(found, axis=1, keepdims=True) + 1e-8
        return found[word[np.stack([pairs.predicate_token, pairs.token], axis=1)]]


class ScoreFunction:
    """Computes a SparseTensor's scores and gradients on any parameters, such as a learner's own."""

    def __init__(self, model: SparseTensor, params: Mapping[str, np.ndarray], gamma: float) -> None:
        self.gamma, self.F, self.blocks = gamma, params["F"], model.blocks()
        self.windows = sliding_window_view(params["w"], model.get_dim("nO"))
        self.is_3_way = model.get_dim("ways") == 3

    def __call__(self, X: Features) -> tuple[np.ndarray, GradientOf]:
        """Return the (pairs, roles) scores, and a function for their gradients."""
        sparse = self.windows[X.templates.T].sum(axis=0)
        scores = self.gamma * (sparse + sparse[:, :1])
        if self.gamma < 1:
            tensor, tensor_gradient = self._tensor(X)
            scores += (1 - self.gamma) * tensor
        scores[:, 0] = 0

        def gradient_of(pair: np.ndarray, role: np.ndarray, weight: np.ndarray) -> Gradient:
            alone = X.templates[pair]
            cells = np.concatenate([alone, alone + role[:, None]], axis=1)
            gradient = {"w": (cells.ravel(), (self.gamma * weight).repeat(cells.shape[1]))}
            if self.gamma < 1:
                gradient["F"] = tensor_gradient(pair, role, (1 - self.gamma) * weight[:, None])
            return gradient

        return scores, gradient_of

    def _tensor(self, X: Features) -> tuple[np.ndarray, Callable]:
        F, first_role = self.F, self.blocks["role"].start
        P, Q, R = (F.take(rows.T, axis=0).sum(axis=0) for rows in (X.predicate, X.argument, X.path))
        projections = self.blocks["predicate vector"], self.blocks["argument vector"]
        if has_vectors := X.vectors.size > 0:
            P += project(X.vectors[:, 0], F[projections[0]])
            Q += project(X.vectors[:, 1], F[projections[1]])
        S, PQ = F[self.blocks["role"]], P * Q
        if self.is_3_way:
            joint = F.take(X.path_and_role, axis=0)
            scores = project(PQ, S.T) + multiply(joint, PQ[:, :, None])[:, :, 0]
            scores += (PQ * R).sum(axis=1)[:, None]
        else:
            S = S + S[0]
            scores = project(PQ * R, S.T)

        def gradient_of(pair: np.ndarray, role: np.ndarray, weight: np.ndarray) -> tuple:
            d_rest, role_row = weight * PQ[pair], first_role + role
            if self.is_3_way:
                rest = weight * (R[pair] + S[role] + joint[pair, role])
                rows = np.column_stack([X.path[pair], role_row, X.path_and_role[pair, role]])
                parts = [(rows, d_rest)]
            else:
                rest = weight * R[pair] * S[role]
                rows = np.column_stack([role_row, role_row - role])
                parts = [(X.path[pair], d_rest * S[role]), (rows, d_rest * R[pair])]
            dP, dQ = rest * Q[pair], rest * P[pair]
            parts += [(X.predicate[pair], dP), (X.argument[pair], dQ)]
            all_rows = [rows.ravel() for rows, _ in parts]
            values = [d.repeat(rows.shape[1], axis=0) for rows, d in parts]
            for side, (block, d) in enumerate(zip(projections, (dP, dQ)) if has_vectors else ()):
                all_rows.append(np.arange(block.start, block.stop))
                values.append(multiply(X.vectors[pair, side].T, d))
            rows = np.concatenate(all_rows)
            return rows[rows > 0], np.concatenate(values)[rows > 0]

        return scores, gradient_of


def _collect(model: SparseTensor, corpus: Sequence[Pairs]) -> None:
    found: dict[str, list[np.ndarray]] = {mode: [np.zeros(0, np.uint64)] for mode in _MODES}
    for pairs in corpus if model.gamma < 1 else ():
        batch, atoms = pairs.batch, token_atoms(pairs, model.voice)
        found["predicate"].append(atoms[batch.predicates.token])
        found["argument"].append(atoms[np.unique(pairs.token)])
        found["path"].append(path_atoms(pairs))
        if model.get_dim("ways") == 3:
            pairs = pairs.annotated()
            roles = batch.arguments.role[pairs.match(batch.arguments)]
            numbers = batch.inventory.labels["role"].numbers(roles)
            found["path and role"].append(key("role", path_atoms(pairs)[:, 1], numbers))
    model.attrs.update({mode: frequent_keys(keys, 1) for mode, keys in found.items()})


def _init(model: SparseTensor, X: Pairs, Y: np.ndarray) -> None:
    """Start with no sparse weights, and a random unit vector for each mode and rank."""
    if model.has_vectors:
        model.attrs["vector_width"] = X.batch.docs[0].vocab.vectors_length
        if not model.attrs["vector_width"]:
            raise ValueError("The tensor has `vectors = true`. Name some as [initialize] vectors.")
    resize(model, "nO", Y.shape[1])
    blocks = model.blocks()
    shape = blocks["argument vector"].stop, model.get_dim("rank")
    F: Array = np.random.normal(size=shape).astype("f")
    F[0] = 0
    modes = [["predicate", "predicate vector"], ["argument", "argument vector"], ["path"], ["role"]]
    if model.get_dim("ways") == 3:
        modes[2:] = [["path", "role", "path and role"]]
    for mode in modes:
        norm = np.sqrt(sum((F[blocks[name]] ** 2).sum(axis=0) for name in mode))
        for name in mode:
            F[blocks[name]] /= norm
    model.set_param("F", F)
    model.set_param("w", model.ops.alloc1f(model.get_dim("rows") + Y.shape[1]))


def _add_role(model: SparseTensor) -> None:
    """Give a new role the mean of the others' rows, and one more place at the end of w."""
    params, roles = model.params(), model.blocks()["role"]
    F: Array = np.insert(params["F"], roles.stop, params["F"][roles].mean(axis=0), axis=0)
    w: Array = np.pad(params["w"], (0, 1))
    model.set_param("F", F)
    model.set_param("w", w)
    resize(model, "nO", model.get_dim("nO") + 1)


def _forward(model: SparseTensor, pairs: Pairs, is_train: bool) -> tuple[PairScores, Callable]:
    scores, gradient_of = ScoreFunction(model, model.params(), model.gamma)(model.features(pairs))

    def backprop(dY: np.ndarray) -> None:
        pair, role = dY[:, 1:].nonzero()
        for name, (rows, values) in gradient_of(pair, role + 1, dY[pair, role + 1]).items():
            model.inc_grad(name, add_rows(np.zeros_like(model.get_param(name)), rows, values))

    return PairScores(scores), backprop


def build_sparse_tensor(
    *,
    gamma: float = 0.9,
    rank: int = 50,
    ways: int = 4,
    rows: int = 2**23,
    vectors: bool = False,
    lemmas: bool = True,
    voice: VoiceFinder | None = None,
) -> Model:
    """Build the pair scorer of Lei et al. (2015): sparse templates plus a low-rank tensor.

    gamma: the weight of the sparse part. At 1 there is no tensor.
    rank: the number of the tensor's components.
    ways: 4 for a mode each for path and role, or 3 for one mode of both.
    rows: the size of the table that the sparse weights are hashed into.
    vectors: predicate and argument also have the pipeline's word vectors as atoms.
    lemmas: add sparse templates over lemmas to the paper's, which are over word forms.
    voice: tells which predicates are passive. The default fits Universal Dependencies.
    """
    return SparseTensor(
        gamma=gamma,
        rank=rank,
        ways=ways,
        rows=rows,
        vectors=vectors,
        lemmas=lemmas,
        voice=voice or make_voice(),
    )
