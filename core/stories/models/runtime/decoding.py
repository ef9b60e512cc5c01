"""A prepared model at work on one story.

The decoder treats all the beams as one tree of prefixes. Each prefix is computed once and attends
to its own ancestors alone, so nothing has to be copied or reordered when beams change places.
"""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from ..positions import position_buckets
from .weights import Floats, read_rows

BLOCKED = -1e9  # the attention bias of a symbol that is no ancestor

Prefix = tuple[int, ...]
"""The decoder's inputs so far, beginning with the start symbol."""


class PreparedNetwork:
    """The encoder and the decoder, loaded into ONNX Runtime."""

    def __init__(self, prepared: Path, pretrained: Path) -> None:
        self.encoder = _session(prepared / "encoder.onnx")
        self.decoder = _session(prepared / "decoder.onnx")
        with np.load(prepared / "tables.npz") as tables:
            self.head: Floats = tables["head"]  # (symbols, width)
            self.embeddings: Floats = tables["embeddings"]  # (symbols + 1, width)
            self.encoder_positions: Floats = tables["encoder_positions"]  # (buckets, heads)
            self.decoder_positions: Floats = tables["decoder_positions"]
        self.pretrained = pretrained

    def encode(self, token_ids: list[int]) -> list[Floats]:
        """A story's keys and values for each layer of the decoder, each (heads, tokens, width)."""
        states = read_rows(self.pretrained / "model.safetensors", "shared.weight", token_ids)
        buckets = position_buckets(len(token_ids), looks_ahead=True)
        bias = np.ascontiguousarray(self.encoder_positions[buckets].transpose(2, 0, 1))
        return list(self.encoder.run(None, {"states": states, "bias": bias}))


class PrefixTree:
    """The prefixes that have been decoded for one story."""

    def __init__(self, network: PreparedNetwork, story: list[Floats]) -> None:
        self._network = network
        self._story = {f"story{index}": array for index, array in enumerate(story)}
        self._past = [array[:, :0] for array in story]
        self._paths: dict[Prefix, list[int]] = {(): []}  # the places of a prefix's symbols

    def extend(self, prefixes: Sequence[Prefix]) -> tuple[Floats, Floats]:
        """Decode new prefixes, each of which follows its parent or is in the tree below it.

        Returns the logits of the next symbol (prefixes, symbols), and the attention on the story
        (prefixes, tokens), averaged over the heads of the decoder's upper half.
        """
        network, known = self._network, self._past[0].shape[1]
        longest = max(map(len, prefixes))
        by_position = network.decoder_positions[position_buckets(longest, looks_ahead=False)]
        shape = (by_position.shape[2], len(prefixes), known + len(prefixes))
        bias = np.full(shape, BLOCKED, dtype=np.float32)  # (heads, queries, keys)
        for row, prefix in enumerate(prefixes):
            path = [*self._paths[prefix[:-1]], known + row]
            self._paths[prefix] = path
            bias[:, row, path] = by_position[len(path) - 1, : len(path)].T

        states = network.embeddings[[prefix[-1] for prefix in prefixes]]
        past = {f"past{index}": array for index, array in enumerate(self._past)}
        inputs = {"states": states, "bias": bias} | past | self._story
        *self._past, attention, final_states = network.decoder.run(None, inputs)
        # einsum keeps to one thread; the threads of `@` would spin against ONNX Runtime's own.
        return np.einsum("pw,sw->ps", final_states, network.head), attention.mean(axis=0)


def _session(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0  # 0 is every core
    options.add_session_config_entry("session.force_spinning_stop", "1")  # rest between stories
    options.enable_cpu_mem_arena = False  # an arena would keep its largest size for ever
    options.enable_mem_pattern = False
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
