"""A Hugging Face encoder, as the `transformers` extra. torch loads only when one is built."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from thinc.api import Model

from ..batch.batch import Batch
from ..kernels.arrays import Array, offsets, ragged
from ..kernels.functions import gather, sum_rows, to_device_of
from ..vocabulary.spelling import plain
from .dense import Dense, init_dense
from .naming import children
from .regularize import dropout, normalize

# A word keeps its first pieces, so that a URL does not fill a sequence.
_MAX_WORD_PIECES = 8
_SHORTEST_ROW = 64


def require_extra() -> Any:
    """Return the module with the torch code, or raise a ValueError that says what to install."""
    try:
        from . import transformer_shim
    except ImportError as error:
        raise ValueError(
            f"This model needs torch, transformers and peft ({error}). Install spacy_srl with "
            "its `transformers` extra."
        ) from None
    return transformer_shim


def TransformerEncoder(
    name: str,
    width: int,
    rate_factor: float,
    *,
    adapter_rank: int = 0,
    checksum: str | None = None,
    precision: str = "auto",
) -> Model[Batch, Array]:
    """Build an encoder that gives (rows, width) vectors: the mean of each word's pieces, projected.

    It reads a sentence once, however many predicates that has.

    name: a BERT-like model on the Hugging Face hub, or its folder. A saved pipeline has a copy.
    rate_factor: the transformer's learning rate, as a share of the optimizer's.
    adapter_rank: train LoRA adapters (Hu et al. 2022) of this rank on all linear layers, and not
        the transformer's own weights. 0 trains those.
    checksum: refuse a pretrained model whose `weights_checksum` is another.
    precision: of the products in prediction: "float32" or "bfloat16". "auto" takes bfloat16
        where the hardware has it, and else float32.
    """
    shim = require_extra().EncoderShim(
        name,
        rate_factor=rate_factor,
        adapter_rank=adapter_rank,
        checksum=checksum,
        precision=precision,
    )
    attrs, layers = {"dropout_rate": 0.0}, children(output=Dense(width))
    return Model("transformer_encoder", _forward, init=_init, shims=[shim], attrs=attrs, **layers)


def _init(model: Model, X: Batch, Y: None = None) -> None:
    shim: Any = model.shims[0]
    shim.start()
    init_dense(model.layers[0], shim.width)


def _word_pieces(tokenizer: Any, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """The words' piece numbers end to end, and how many each word has."""
    encoded = tokenizer([" " + plain(word) for word in words], add_special_tokens=False)
    pieces = [ids[:_MAX_WORD_PIECES] or [tokenizer.unk_token_id] for ids in encoded["input_ids"]]
    return np.array([i for ids in pieces for i in ids]), np.array([len(ids) for ids in pieces])


def _pack(sizes: np.ndarray, width: int) -> tuple[np.ndarray, int]:
    """Return each sequence's first slot in rows of `width`, and the number of rows.

    The longest goes first, each into the first row that has room.
    """
    first, used = np.zeros_like(sizes), np.zeros_like(sizes)
    for i in (-sizes).argsort(kind="stable").tolist():
        row = (used + sizes[i] <= width).argmax()
        first[i] = row * width + used[row]
        used[row] += sizes[i]
    return first, int(np.count_nonzero(used))


def _forward(model: Model, batch: Batch, is_train: bool) -> tuple[Array, Callable]:
    shim: Any = model.shims[0]
    tokenizer = shim.tokenizer
    keys, word = np.unique(batch.columns["ORTH"], return_inverse=True)
    table, counts = _word_pieces(tokenizer, [batch.strings[key] for key in keys.tolist()])
    token, piece = ragged(offsets(counts)[word], counts[word])

    # A sentence is one sequence, or several if it has more pieces than the model has positions.
    sizes = np.bincount(batch.sentence[token])
    parts = -(-sizes // (shim.max_length - 2))
    sentence, rank = ragged(0, sizes)
    sequence = offsets(parts)[sentence] + rank * parts[sentence] // sizes[sentence]
    sizes = np.bincount(sequence) + 2
    width = int(sizes.max())
    first, n_rows = np.arange(len(sizes)) * width, len(sizes)
    if shim.packs:  # sequences share rows instead of being padded; a mask keeps them apart
        width = max(width, min(_SHORTEST_ROW, int(sizes.sum())))
        first, n_rows = _pack(sizes, width)
    owner, slots = ragged(first, sizes)
    ids, positions, segments = grid = np.zeros((3, n_rows * width), dtype=np.int64)
    positions[slots], segments[slots] = slots - first[owner], owner + 1
    slots = ragged(first + 1, sizes - 2)[1]
    ids[slots] = table[piece]
    ids[first], ids[first + sizes - 1] = tokenizer.cls_token_id, tokenizer.sep_token_id

    hidden, backprop_hidden = shim.encode(grid.reshape(3, n_rows, width), is_train)
    share = to_device_of(hidden, (1 / counts[word]).astype(np.float32)[:, None])
    X, backprop_pooled = normalize(sum_rows(gather(hidden, slots), token, len(batch)) * share)
    X, backprop_dense = model.layers[0](X, is_train)
    X, backprop_norm = normalize(X)
    X, backprop_dropout = dropout(model, X, is_train)

    def backprop(dY: Array) -> None:
        dX = backprop_pooled(backprop_dense(backprop_norm(backprop_dropout(dY)))) * share
        backprop_hidden(sum_rows(gather(dX, token), slots, len(hidden)))

    return X, backprop


def make_word_vectors(name: str) -> Callable[[Sequence[str]], np.ndarray]:
    """Make a function that gives words the mean of a transformer's embeddings of their pieces."""

    def word_vectors(words: Sequence[str]) -> np.ndarray:
        shim = require_extra().EncoderShim(name)
        shim.start()
        embeddings = shim.input_embeddings()
        total = np.zeros((len(words), embeddings.shape[1]), dtype=np.float32)
        for variant in (words, [word.capitalize() for word in words]):
            pieces, counts = _word_pieces(shim.tokenizer, variant)
            sums = np.add.reduceat(embeddings[pieces], offsets(counts))
            total += sums / counts[:, None] ** 2  # a spelling with fewer pieces counts for more
        return total

    return word_vectors
