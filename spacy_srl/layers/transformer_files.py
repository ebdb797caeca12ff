"""Fetching a pretrained transformer, and keeping one as bytes. Needs the `transformers` extra."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zlib import crc32

import safetensors.torch
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer
from transformers.utils import logging

_WEIGHTS = "model.safetensors"


@contextmanager
def quietly() -> Iterator[None]:
    """Hide the report on the language-model head, which an encoder does not use."""
    level = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        yield
    finally:
        logging.set_verbosity(level)


def fetch(name: str, checksum: str | None = None) -> tuple[Any, Any]:
    """Return the encoder and tokenizer in a folder, or download them from the Hugging Face hub."""
    try:
        with quietly():
            tokenizer = AutoTokenizer.from_pretrained(name)
            model = AutoModel.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        raise OSError(
            f"Could not load the encoder {name!r}. It comes from the Hugging Face hub on first "
            "use, which needs the network. Without one, run `hf download` for it elsewhere, and "
            "give the folder as the component's `encoder` setting, or as --encoder. "
            f"({' '.join(str(error).split())})"
        ) from None
    if checksum is not None and (found := weights_checksum(model)) != checksum:
        raise ValueError(
            f"The weights of {name!r} are not those that this model's adapters were trained on: "
            f"their checksum is {found}, not {checksum}. Use an unchanged copy of the encoder."
        )
    return _without_pooler(model), tokenizer


def _without_pooler(model: Any) -> Any:
    if getattr(model, "pooler", None) is not None:
        model.pooler = None
    return model


def weights_checksum(model: Any) -> str:
    """Return the CRC-32 of the weights in float32, which is the same for any file format."""
    total = 0
    for _, values in sorted(_without_pooler(model).named_parameters()):
        total = crc32(values.detach().contiguous().numpy(), total)
    return f"{total:08x}"


def to_files(config: Any, tokenizer: Any, weights: Mapping[str, Any]) -> dict[str, bytes]:
    """Return the files of a Hugging Face model's folder."""
    with TemporaryDirectory() as folder:
        config.save_pretrained(folder)
        tokenizer.save_pretrained(folder)
        files = {path.name: path.read_bytes() for path in Path(folder).iterdir()}
    on_host = {name: values.cpu().contiguous() for name, values in weights.items()}
    return files | {_WEIGHTS: safetensors.torch.save(on_host)}


def from_files(files: Mapping[str, bytes]) -> tuple[Any, Any]:
    """Return the encoder and tokenizer of what `to_files` gave."""
    with TemporaryDirectory() as folder:
        for name in files.keys() - {_WEIGHTS}:
            Path(folder, Path(name).name).write_bytes(files[name])
        config, tokenizer = (
            AutoConfig.from_pretrained(folder),
            AutoTokenizer.from_pretrained(folder),
        )
    weights = safetensors.torch.load(files[_WEIGHTS])
    model = _without_pooler(AutoModel.from_config(config, dtype=torch.float32))
    model.load_state_dict({name: weights[name] for name in model.state_dict()})
    return model, tokenizer
