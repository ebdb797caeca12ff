"""The torch side of the transformer encoder. Needs the `transformers` extra."""

from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np
import peft
import torch
from peft.helpers import disable_input_dtype_casting
from peft.tuners.lora import LoraLayer
from thinc.api import Optimizer, Shim, get_torch_default_device, torch2xp, xp2torch

from ..kernels.arrays import Array
from .transformer_files import fetch, from_files, to_files

_PRECISIONS = ("auto", "float32", "bfloat16")


class EncoderShim(Shim):
    """Runs and trains a Hugging Face encoder. See `TransformerEncoder` for the settings.

    Training computes in bfloat16 where the hardware has it, and updates with torch's AdamW. Until
    it has begun, prediction uses a copy in its own precision, into which the adapters are merged.

    packs: whether sequences can share a row of the input without changing each other's vectors.
    """

    def __init__(
        self,
        name: str,
        *,
        rate_factor: float = 0.0,
        adapter_rank: int = 0,
        checksum: str | None = None,
        precision: str = "auto",
    ) -> None:
        if precision not in _PRECISIONS:
            raise ValueError(f"`precision` is {precision!r}. Choose from {list(_PRECISIONS)}.")
        super().__init__(None)
        self.name, self.rate_factor, self.adapter_rank = name, rate_factor, adapter_rank
        self.checksum, self.precision = checksum, precision
        self.device = get_torch_default_device()
        self.tokenizer: Any = None
        self.packs = False
        self._merged: Any = None
        self._adam: Any = None

    def start(self) -> None:
        """Take the pretrained encoder, with new adapters."""
        self.set_state({}, {})

    def get_state(self, *, whole: bool) -> tuple[dict[str, np.ndarray], dict[str, bytes]]:
        """Return the adapters and, if `whole` or if there are none, the encoder's files."""
        state = self._model.state_dict()
        adapters = {name: state.pop(name).cpu().numpy() for name in list(state) if "lora_" in name}
        if adapters and not whole:
            return adapters, {}
        own = {name.replace(".base_layer.", "."): values for name, values in state.items()}
        return adapters, to_files(self._model.config, self.tokenizer, own)

    def set_state(self, adapters: Mapping[str, np.ndarray], files: Mapping[str, bytes]) -> None:
        """Take what `get_state` returned. Without files, the pretrained encoder is fetched."""
        model, self.tokenizer = from_files(files) if files else fetch(self.name, self.checksum)
        self._model, self._merged, self._adam = model.eval(), None, None
        self.packs = self._packing_is_exact()
        if self.adapter_rank:
            linear = [n for n, part in model.named_modules() if isinstance(part, torch.nn.Linear)]
            rank = self.adapter_rank
            config = peft.LoraConfig(r=rank, lora_alpha=rank, target_modules=linear)
            peft.inject_adapter_in_model(config, model)
        if adapters:
            if adapters.keys() != {name for name in model.state_dict() if "lora_" in name}:
                raise ValueError(f"The stored adapters do not fit the encoder {self.name!r}.")
            model.load_state_dict({k: torch.from_numpy(X) for k, X in adapters.items()}, False)
        model.to(self.device)

    def to_device(self, device_type: str, device_id: int) -> None:
        self.device = torch.device("cpu" if device_type == "cpu" else f"cuda:{device_id}")
        if self._model is not None:
            self._model.to(self.device)
            self._merged = None

    @property
    def width(self) -> int:
        """The width of the encoder's vectors."""
        return self._model.config.hidden_size

    @property
    def _first_position(self) -> int:
        """RoBERTa and its kin count positions from after the padding piece."""
        embeddings = self._model.embeddings
        return (embeddings.padding_idx + 1) if hasattr(embeddings, "padding_idx") else 0

    @property
    def max_length(self) -> int:
        """The most pieces that a sequence can have."""
        return self._model.config.max_position_embeddings - self._first_position

    def input_embeddings(self) -> np.ndarray:
        """Return the (pieces, width) vectors that the encoder starts from."""
        return self._model.get_input_embeddings().weight.detach().cpu().numpy()

    def _run(self, model: Any, grid: np.ndarray, *, packed: bool) -> Any:
        ids, positions, segments = torch.from_numpy(grid).to(model.device)
        if not packed:
            return model(input_ids=ids, attention_mask=(segments > 0).long()).last_hidden_state
        apart = segments[:, None, :, None] != segments[:, None, None, :]
        return model(
            input_ids=ids,
            position_ids=positions + self._first_position,
            token_type_ids=torch.zeros_like(ids),
            attention_mask=apart.to(model.dtype) * -1e9,
        ).last_hidden_state

    def _packing_is_exact(self) -> bool:
        """Try two sequences in one row. Some encoders ignore the mask, and some refuse it."""
        ids = len(self.tokenizer) - np.arange(1, 9)
        together = np.stack([ids, np.arange(8) % 4, np.arange(8) // 4 + 1])[:, None]
        with torch.no_grad():
            alone = self._run(self._model, together.reshape(3, 2, 4), packed=False)
            try:
                packed = self._run(self._model, together, packed=True)
            except (RuntimeError, TypeError, ValueError, IndexError):
                return False
        return torch.allclose(packed.flatten(), alone.flatten(), atol=1e-4)

    @property
    def _has_bfloat16(self) -> bool:
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        # oneDNN's own test also passes on processors where it only emulates bfloat16.
        return torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()

    def _merge(self) -> Any:
        """Return a copy of the encoder for prediction: without adapters, in its precision."""
        model = deepcopy(self._model).eval().requires_grad_(False)
        for name, part in list(model.named_modules()):
            if isinstance(part, LoraLayer):
                part.merge()
                model.set_submodule(name, part.get_base_layer())
        is_half = self.precision == "bfloat16" or (self.precision == "auto" and self._has_bfloat16)
        return model.to(torch.bfloat16 if is_half else torch.float32)

    def _begin_training(self) -> None:
        trained = [values for values in self._model.parameters() if values.requires_grad]
        self._adam, self._merged = torch.optim.AdamW(trained, eps=1e-6, fused=True), None
        if self.device.type == "cpu":
            # There, dropout in the attention and the fused attention's gradient are both slow.
            self._model.set_attn_implementation("eager")
            for name, part in self._model.named_modules():
                if isinstance(part, torch.nn.Dropout) and name.endswith("self.dropout"):
                    part.p = 0.0
        if self._has_bfloat16:  # so that frozen weights are not converted at every step
            for values in self._model.parameters():
                values.data = values.data if values.requires_grad else values.data.bfloat16()

    def _predict(self, grid: np.ndarray) -> Any:
        """Run the merged encoder. On a CPU each thread takes rows of its own.

        Threads that share a product wait for one another, which a busy machine makes slow.
        """
        run, count = partial(self._run, self._merged, packed=self.packs), torch.get_num_threads()
        if self.device.type != "cpu" or count == 1:
            return run(grid)
        parts = np.array_split(grid, min(count, grid.shape[1]), axis=1)
        try:
            with ThreadPoolExecutor(
                count, initializer=torch.set_num_threads, initargs=(1,)
            ) as pool:
                return torch.cat(list(pool.map(run, parts)))
        finally:
            torch.set_num_threads(count)  # new threads would inherit the workers' setting

    def encode(self, grid: np.ndarray, is_train: bool) -> tuple[Array, Callable[[Array], None]]:
        """Turn (piece, position, sequence) for (rows, slots) into (rows * slots, width) vectors."""
        if is_train and self._adam is None:
            self._begin_training()
        with torch.set_grad_enabled(is_train):
            if self._adam is None:
                self._merged = self._merged or self._merge()
                hidden = self._predict(grid)
            else:
                half = torch.autocast(self.device.type, torch.bfloat16, self._has_bfloat16)
                with half, disable_input_dtype_casting(self._model):
                    hidden = self._run(self._model.train(is_train), grid, packed=self.packs)
            hidden = hidden.float().flatten(0, 1)
        return torch2xp(hidden.detach()), lambda dY: hidden.backward(xp2torch(dY))

    def get_moments(self) -> dict[str, np.ndarray]:
        """Return the state of torch's optimizer, for a checkpoint."""
        state = self._adam.state_dict()["state"] if self._adam else {}
        return {f"{i} {k}": X.cpu().numpy() for i, own in state.items() for k, X in own.items()}

    def set_moments(self, moments: Mapping[str, np.ndarray]) -> None:
        """Go on training from what `get_moments` returned."""
        self._begin_training()
        state: dict[int, dict[str, Any]] = {}
        for key, values in moments.items():
            number, name = key.split()
            state.setdefault(int(number), {})[name] = torch.from_numpy(values)
        self._adam.load_state_dict(self._adam.state_dict() | {"state": state})

    def finish_update(self, optimizer: Optimizer) -> None:
        if self._adam is None:
            return
        group = self._adam.param_groups[0]
        group["lr"] = optimizer.learn_rate * self.rate_factor
        group["betas"] = optimizer.b1, optimizer.b2
        torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
        self._adam.step()
        self._adam.zero_grad()
