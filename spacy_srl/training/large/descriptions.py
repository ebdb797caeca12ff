"""Turns what the frame files say of each roleset into vectors. Needs the `transformers` extra."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from ...formats.annotation import Sentence
from ...formats.frame_files import Roleset
from ...layers.transformer_files import quietly
from ...vocabulary.descriptions import N_NUMBERED, SCALE

_NAME_WIDTH, _EXAMPLE_WIDTH, _ROLE_WIDTH = 96, 96, 64
# The words on each side of an example's predicate that the encoder reads.
_CONTEXT = 12
# Above this layer, a masked language model's vectors say more of the word than of its sense.
_LAYERS = 9
_BATCH = 128


def describe_rolesets(
    rolesets: Mapping[str, Roleset],
    examples: Sequence[Sentence],
    *,
    text_encoder: str,
    word_encoder: str,
) -> dict[str, Any]:
    """Embed each roleset's name, role descriptions and examples, as `Descriptions` takes them.

    text_encoder: a sentence-embedding model, for names and descriptions.
    word_encoder: a masked language model, for the predicates of the examples.
    """
    texts = [_summary(roleset) for roleset in rolesets.values()]
    described = [
        {role.number: role.description for role in roleset.roles} for roleset in rolesets.values()
    ]
    numbers = [str(n) for n in range(N_NUMBERED)]
    roles = sorted({found[n].lower() for found in described for n in numbers if n in found})
    row = {text: i + 1 for i, text in enumerate(roles)}
    embedded = _embed(text_encoder, [(text, 0, len(text) + 1) for text in [*texts, *roles]])

    position = {name: i for i, name in enumerate(rolesets)}
    found = [(s.words, p) for s in examples for p in s.propositions if p.roleset in position]
    contexts = [_in_context(words, p.predicate) for words, p in found]
    owner = np.array([position[p.roleset] for _, p in found])
    used = np.zeros((len(rolesets), _EXAMPLE_WIDTH))
    np.add.at(used, owner, _whiten(_embed(word_encoder, contexts, _LAYERS), _EXAMPLE_WIDTH))
    used /= np.maximum(np.bincount(owner, minlength=len(used)), 1)[:, None]

    senses = np.hstack([_whiten(embedded[: len(texts)], _NAME_WIDTH), used])
    role_rows = [[row[d[n].lower()] if n in d else 0 for n in numbers] for d in described]
    return {
        "rolesets": list(rolesets),
        "senses": _stored(senses),
        "role_rows": np.array([[0] * N_NUMBERED, *role_rows], dtype=np.uint16),
        "roles": _stored(_whiten(embedded[len(texts) :], _ROLE_WIDTH)),
    }


def _summary(roleset: Roleset) -> str:
    lemma = roleset.id.rpartition(".")[0].replace("_", " ")
    return f"{lemma}: {roleset.name}. {'; '.join(role.description for role in roleset.roles)}"


def _in_context(words: Sequence[str], i: int) -> tuple[str, int, int]:
    """A text around word `i`, and that word's character offsets in it."""
    before = " ".join(["", *words[max(i - _CONTEXT, 0) : i], ""])
    return before + " ".join(words[i : i + _CONTEXT + 1]), len(before), len(before + words[i])


def _embed(name: str, spans: Sequence[tuple[str, int, int]], layers: int = 0) -> np.ndarray:
    """For each (text, start, end), the mean vector of the pieces between those characters."""
    options: dict[str, Any] = {"num_hidden_layers": layers} if layers else {}
    tokenizer = AutoTokenizer.from_pretrained(name)
    with quietly():
        model = AutoModel.from_pretrained(name, dtype=torch.bfloat16, **options)
    vectors = np.zeros((len(spans), model.config.hidden_size), dtype=np.float32)
    for rows in _batches_by_length([text for text, _, _ in spans]):
        texts, starts, ends = zip(*(spans[i] for i in rows))
        pieces = tokenizer(
            list(texts),
            padding=True,
            truncation=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        first, last = pieces.pop("offset_mapping").unbind(-1)
        inside = (last > torch.tensor(starts)[:, None]) & (first < torch.tensor(ends)[:, None])
        with torch.no_grad():
            hidden = model(**pieces).last_hidden_state.float()
        vectors[rows] = (hidden * inside[..., None]).sum(1) / inside.sum(1)[:, None].clamp(min=1)
    return vectors


def _batches_by_length(texts: Sequence[str]) -> Iterator[np.ndarray]:
    order = np.argsort([len(text) for text in texts])
    return (order[i : i + _BATCH] for i in range(0, len(order), _BATCH))


def _whiten(vectors: np.ndarray, width: int) -> np.ndarray:
    """The first principal components, each with a variance of 1."""
    centred = vectors - vectors.mean(axis=0)
    centred /= centred.std(axis=0) + 1e-6
    reduced = centred @ np.linalg.eigh(centred.T @ centred)[1][:, ::-1][:, :width]
    return reduced / (reduced.std(axis=0) + 1e-6)


def _stored(vectors: np.ndarray) -> np.ndarray:
    """As 8-bit integers, after a row of zeros for what is not described."""
    return np.pad(vectors * SCALE, [(1, 0), (0, 0)]).round().clip(-127, 127).astype(np.int8)
