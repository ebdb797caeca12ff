"""The features of Lei et al. (2015): sparse templates, and the atoms of the tensor's modes."""

import numpy as np

from ...batch.pairs import Pairs
from ...features.keys import key, neighbour_values, token_values
from .voice import VoiceFinder

# What is known of a predicate or an argument. Voice is also joined with word and tag, so that
# each of the paper's sparse templates has a place in the tensor.
ATOMS = (
    "1",
    *(f"{name}{side}" for name in ("word", "lemma", "tag") for side in ("", "-1", "+1")),
    "tag-1 tag",
    "tag tag+1",
    "tag word",
    "tag-1 tag tag+1",
    "voice",
    "voice word",
    "voice tag",
)
# Each template joins an atom of the predicate, one of the argument, and the path or not.
TEMPLATES = (
    ("word", "1", False),
    ("tag", "1", False),
    ("1", "word", False),
    ("1", "tag", False),
    ("word", "word", False),
    ("tag", "tag", False),
    ("voice word", "1", False),
    ("voice tag", "1", False),
    ("voice tag", "tag", False),
    ("1", "1", True),
    ("1", "tag", True),
    ("tag", "1", True),
    ("1", "word", True),
    ("word", "1", True),
)
# Not in the paper. They pool the forms of a word, of which some languages have many.
LEMMA_TEMPLATES = (
    ("lemma", "1", False),
    ("1", "lemma", False),
    ("lemma", "lemma", False),
    ("lemma", "tag", True),
    ("lemma", "1", True),
    ("1", "lemma", True),
)


def template_atoms(*, lemmas: bool) -> np.ndarray:
    """Return the (3, templates) columns of each template's predicate, argument and path atoms."""
    chosen = TEMPLATES + LEMMA_TEMPLATES * lemmas
    return np.array([(ATOMS.index(p), ATOMS.index(a), path) for p, a, path in chosen]).T


def token_atoms(pairs: Pairs, voice: VoiceFinder) -> np.ndarray:
    """Return the (tokens, atoms) keys of each token's `ATOMS`."""
    batch = pairs.batch
    values = token_values(batch) | {"1": np.zeros(len(batch), dtype=bool), "voice": voice(batch)}
    for name in ("word", "lemma", "tag"):
        for step in -1, 1:
            values[f"{name}{step:+}"] = neighbour_values(batch, values[name], step)
    return np.stack([key(atom, *(values[name] for name in atom.split())) for atom in ATOMS], axis=1)


def path_atoms(pairs: Pairs) -> np.ndarray:
    """Return the (pairs, 2) keys of the path's atoms: the constant, and the path itself."""
    path = key("path", pairs.paths.key[pairs.rows])
    return np.stack([np.broadcast_to(key("any path"), path.shape), path], axis=1)


def template_keys(
    pairs: Pairs, atoms: np.ndarray, paths: np.ndarray, columns: np.ndarray
) -> np.ndarray:
    """Return the (pairs, templates) keys, from those of the atoms and from `template_atoms`."""
    predicate = atoms[pairs.predicate_token[:, None], columns[0]]
    return key("template", predicate, atoms[pairs.token[:, None], columns[1]], paths[:, columns[2]])
