"""The weights of a fine-tuned model: the pretrained ones, with what training changed."""

import json
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load

from ....errors import ArtefactError

Floats = NDArray[np.float32]


class MergedWeights:
    """Reads one tensor at a time, so that the whole model is never in memory in float32."""

    def __init__(self, folder: Path, trained: bytes, lora_scale: float) -> None:
        self.config = json.loads((folder / "config.json").read_bytes())
        self._file = folder / "model.safetensors"
        self._trained = load(trained)
        self._unused = set(self._trained)
        self._lora_scale = lora_scale

    def tensor(self, name: str) -> Floats:
        """A tensor as training left it. A LoRA pair B·A is added to its matrix."""
        pretrained = _read(self._file, name)
        layer = name.removesuffix(".weight")
        down, up = (f"{layer}.lora_{side}.default.weight" for side in "AB")
        try:
            if down in self._trained:
                pretrained += self._lora_scale * self._take(up) @ self._take(down)
            elif name in self._trained:
                pretrained[...] = self._take(name)
        except (KeyError, ValueError) as error:
            raise ArtefactError(f"The weights {layer!r} do not fit their base model.") from error
        return pretrained

    def symbol_rows(self, name: str, pretrained_name: str, token_ids: list[int]) -> Floats:
        """A table with a row for each output symbol: trained, or else the pretrained tokens'."""
        rows = read_rows(self._file, pretrained_name, token_ids)
        if name not in self._trained:
            return rows
        if self._trained[name].shape != rows.shape:
            raise ArtefactError(f"The weights {name!r} do not fit their base model.")
        return self._take(name)

    def check_all_used(self) -> None:
        """Refuse an adapter with weights that have no place in the base model."""
        if self._unused:
            raise ArtefactError(f"The weights {min(self._unused)!r} do not fit their base model.")

    def _take(self, name: str) -> Floats:
        self._unused.discard(name)
        return self._trained[name].astype(np.float32)


def read_rows(file: Path, name: str, rows: list[int]) -> Floats:
    """Some rows of a large table, such as the embeddings of a story's tokens."""
    try:
        with safe_open(file, "np") as stored:
            is_stored = name in stored.keys()  # noqa: SIM118
            table = stored.get_slice(name if is_stored else "shared.weight")  # a tied output layer
            return np.concatenate([table[row : row + 1] for row in rows]).astype(np.float32)
    except SafetensorError as error:
        raise _damaged(file) from error


def _read(file: Path, name: str) -> Floats:
    try:
        with safe_open(file, "np") as stored:  # the mapped pages are let go when the file closes
            return np.asarray(stored.get_tensor(name), dtype=np.float32)
    except SafetensorError as error:
        raise _damaged(file) from error


def _damaged(file: Path) -> ArtefactError:
    return ArtefactError(f"{file.resolve()} is damaged. Delete it, and it is downloaded again.")
