"""The torch side of the transformer encoder. spacy-transformers loads and stores the model."""

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from spacy_transformers.layers.transformer_model import huggingface_from_pretrained
from thinc.api import Optimizer, torch2xp, xp2torch

from ..kernels.arrays import Array


class EncoderShim(HFShim):
    """Computes in bfloat16 where the hardware has it, and updates with torch's fused AdamW."""

    def __init__(self, rate_factor: float) -> None:
        super().__init__(HFObjects(None, None, None, {}, {}))
        self.rate_factor = rate_factor
        self._adam: Any = None

    def load_pretrained(self, name: str) -> None:
        self._hfmodel = huggingface_from_pretrained(name, {"use_fast": True}, {})
        self._model, self._adam = self._hfmodel.transformer, None

    @property
    def tokenizer(self) -> Any:
        return self._hfmodel.tokenizer

    @property
    def width(self) -> int:
        return self._model.config.hidden_size

    @property
    def _first_position(self) -> int:
        """RoBERTa and its kin count positions from after the padding piece."""
        return getattr(self._model.embeddings, "padding_idx", -1) + 1

    @property
    def max_length(self) -> int:
        return self._model.config.max_position_embeddings - self._first_position

    def input_embeddings(self) -> np.ndarray:
        return self._model.get_input_embeddings().weight.detach().cpu().numpy()

    def encode(self, grid: np.ndarray, is_train: bool) -> tuple[Array, Callable[[Array], None]]:
        """(piece, position, sequence) for (rows, slots) -> (rows * slots, width)."""
        device = self.device
        ids, positions, segments = torch.from_numpy(grid).to(device)
        if self._model.training != is_train:
            self._model.train(is_train)
        fast = torch.cuda.is_bf16_supported() if device.type == "cuda" else _cpu_has_bf16()
        with torch.set_grad_enabled(is_train), torch.autocast(device.type, torch.bfloat16, fast):
            output = self._model(
                input_ids=ids,
                position_ids=positions + self._first_position,
                token_type_ids=torch.zeros_like(ids),
                attention_mask=segments[:, None, :, None] == segments[:, None, None, :],
            )
        hidden = output.last_hidden_state.float().flatten(0, 1)
        return torch2xp(hidden.detach()), lambda dY: hidden.backward(xp2torch(dY))

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam is None:
            self._adam = torch.optim.AdamW(
                self._model.parameters(), betas=(optimizer.b1, optimizer.b2), eps=1e-6, fused=True
            )
        group = self._adam.param_groups[0]
        group["lr"] = optimizer.learn_rate * self.rate_factor
        torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
        self._adam.step()
        self._adam.zero_grad()


def _cpu_has_bf16() -> bool:
    return torch.backends.mkldnn.is_available() and torch.ops.mkldnn._is_mkldnn_bf16_supported()
