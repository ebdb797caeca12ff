"""A Hugging Face encoder with random weights, small enough to make for each test."""

import pytest
from thinc.api import fix_random_seed

OPTIONS = {
    "bert": {},
    "roberta": {"pad_token_id": 0},
    "mpnet": {},
    "deberta-v2": {"relative_attention": True, "pos_att_type": ["p2c", "c2p"]},
}


def tiny_encoder(folder, kind="bert", seed=0):
    """Save an encoder and return its name. Without the `transformers` extra, skip the test."""
    pytest.importorskip("peft")
    transformers = pytest.importorskip("transformers")
    fix_random_seed(seed)
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    vocab = {piece: i for i, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocab).save_pretrained(folder)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "max_position_embeddings": 48}
    sizes |= {"num_hidden_layers": 1, "num_attention_heads": 2, "initializer_range": 0.2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=len(pieces), **sizes, **OPTIONS[kind]
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)
