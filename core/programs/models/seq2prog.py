"""Seq2prog (Amini et al., 2019) at work: the trained network's forward pass, in NumPy.

`training/network.py` defines the same network in torch, and a test holds the two equal. Answering
needs no torch, and whatever depends on the text alone is multiplied out once, not at every step.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from ...storage.store import Artefact, pack_json
from .vocabulary import ProgramVocabulary

Array = NDArray[np.float32]
EMBEDDING_GAIN = 3  # word vectors are stored small, so that Adam moves them faster
_HALVED = np.array([[0.5], [0.5], [1], [0.5]], dtype=np.float32)  # the three logistic gates


@dataclass(frozen=True, eq=False)
class Seq2Prog:
    """A trained network: its vocabulary and its weights."""

    vocabulary: ProgramVocabulary
    weights: Mapping[str, Array]  # by their names in torch

    @classmethod
    def unpack(cls, artefact: Artefact) -> "Seq2Prog":
        """The reverse of `pack`."""
        saved = artefact.json("vocabulary.json")
        vocabulary = ProgramVocabulary(
            tuple(saved["words"]), saved["operations"], tuple(saved["constants"])
        )
        weights = load(artefact.files["weights.safetensors"])
        return cls(vocabulary, {name: w.astype(np.float32) for name, w in weights.items()})

    def pack(self) -> dict[str, bytes]:
        """The network as files, by their names. Weights are stored in half precision."""
        return {
            "vocabulary.json": pack_json(asdict(self.vocabulary)),
            "weights.safetensors": save({k: w.astype(np.float16) for k, w in self.weights.items()}),
        }

    def part(self, prefix: str) -> dict[str, Array]:
        """The weights whose names begin with `prefix`, under the rest of their names."""
        return {k.removeprefix(prefix): w for k, w in self.weights.items() if k.startswith(prefix)}

    def encode(self, words: Sequence[str]) -> Array:
        """The text's memory, (words, 2 * hidden)."""
        w = self.part("encoder.")
        x = w["embedding.weight"][self.vocabulary.encode(words)] * EMBEDDING_GAIN
        for layer in ("l0", "l1"):
            directions = ((layer, x), (f"{layer}_reverse", x[::-1]))
            inputs = np.stack([_input(w, name, text) for name, text in directions], axis=1)
            recurrent = np.stack([w[f"lstm.weight_hh_{name}"].T for name, _ in directions])
            hidden = cell = np.zeros((2, recurrent.shape[1]), dtype=np.float32)
            states = np.empty((len(x), *hidden.shape), dtype=np.float32)  # (words, 2, hidden)
            for i, gates in enumerate(inputs):
                hidden, cell = _lstm(gates + (hidden[:, None] @ recurrent)[:, 0], cell)
                states[i] = hidden
            x = np.hstack([states[:, 0], states[::-1, 1]])
        # Layer normalisation.
        x = (x - x.mean(axis=1, keepdims=True)) / np.sqrt(x.var(axis=1, keepdims=True) + 1e-5)
        memory: Array = x * w["norm.weight"] + w["norm.bias"]
        return memory


class Decoding:
    """One decoder reading one text. A state is (beams, 4, hidden): each layer's output and cell."""

    def __init__(self, model: Seq2Prog, words: Sequence[str], decoder: int = 0) -> None:
        self._w = w = model.part(f"decoders.{decoder}.")
        memory, size = model.encode(words), w["embedding.weight"].shape[1]
        pooled = memory.max(axis=0)
        summary = w["summary.weight"] @ (pooled - pooled.mean()) + w["summary.bias"]
        self._by_symbol = w["embedding.weight"] @ w["lstm.weight_ih_l0"].T  # (symbols, 4 * hidden)
        self._by_step = _input(w, "l0", w["step.weight"] + summary)  # (steps, 4 * hidden)
        self._keys = memory @ w["query.weight"]  # (words, hidden)
        self._values = memory @ w["mix.weight"][:, size:].T + w["mix.bias"]  # (words, 2 * hidden)
        self._mix = np.ascontiguousarray(w["mix.weight"][:, :size].T)
        self._output = np.vstack([w["operation.weight"], w["argument.weight"]]).T
        self._bias = np.hstack([w["operation.bias"], w["argument.bias"]])
        self.start: Array = np.zeros((1, 4, size), dtype=np.float32)

    def advance(
        self, previous: NDArray[np.int64], steps: NDArray[np.int64], state: Array
    ) -> tuple[Array, Array]:
        """Logits of each beam's next symbol, (beams, symbols), and the new state."""
        w = self._w
        # The two LSTM layers.
        gates = state[:, 0] @ w["lstm.weight_hh_l0"].T
        gates += self._by_symbol[previous] + self._by_step[steps]
        lower, lower_cell = _lstm(gates, state[:, 1])
        gates = _input(w, "l1", lower) + state[:, 2] @ w["lstm.weight_hh_l1"].T
        upper, upper_cell = _lstm(gates, state[:, 3])
        # Attention over the text's words.
        scores = upper @ self._keys.T  # (beams, words)
        attention = np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), -40))
        attention /= attention.sum(axis=1, keepdims=True)
        # The output layer reads the decoder's state and what it attends to.
        mixed = np.maximum(upper @ self._mix + attention @ self._values, 0)
        logits = mixed @ self._output + self._bias
        return logits, np.stack([lower, lower_cell, upper, upper_cell], axis=1)


def _input(w: Mapping[str, Array], layer: str, x: Array) -> Array:
    """What the input `x` adds to the gates of an LSTM layer."""
    bias = w[f"lstm.bias_ih_{layer}"] + w[f"lstm.bias_hh_{layer}"]
    return np.ascontiguousarray(x) @ w[f"lstm.weight_ih_{layer}"].T + bias


def _lstm(gates: Array, cell: Array) -> tuple[Array, Array]:
    """One LSTM step: its output and new cell. `gates`, (rows, 4 * hidden), is overwritten."""
    parts = gates.reshape(len(cell), 4, -1)
    parts *= _HALVED  # logistic(x) = (tanh(x / 2) + 1) / 2, so one call of tanh serves all four
    input_gate, forget_gate, content, output_gate = np.tanh(parts, out=parts).transpose(1, 0, 2)
    cell = ((forget_gate + 1) * cell + (input_gate + 1) * content) / 2
    return (output_gate + 1) / 2 * np.tanh(cell), cell
