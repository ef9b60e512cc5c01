"""`minilm`: the cosine of two sentence vectors from a pretrained multilingual encoder.

The encoder (Reimers and Gurevych, 2020) was never taught Nahuatl, so it is a baseline. It reads 128
tokens at a time; a longer text is read in several windows, and none of it is cut.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from ...data import hub
from ...progress import Progress, silent
from ...storage.store import Artefact
from ..corpus.pairs import Corpus, Side
from ..fast.arrays import Floats
from ..training.monitor import TrainingMonitor
from .base import Scorer, Signal, WeightFitting
from .kinds import Capability

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIGNALS = (Signal("cosine", "Cosine", "How close the encoder puts the two sentences."),)
_WINDOW = 126  # tokens, between the two that mark its ends
_TOKENS_AT_ONCE = 1024


class MiniLM(Scorer):
    """Nothing is downloaded or imported until the first text is read."""

    signals = SIGNALS
    starting_weights = (1.0,)
    weight_fitting = WeightFitting.FIXED
    capabilities = (Capability.ENCODER_TOKENS,)
    base_model = REPOSITORY
    base_megabytes = 600
    learns_from_pairs = False

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._lock = threading.Lock()  # visitors share one model, and tokenizers are not re-entrant

    @classmethod
    def train(cls, corpus: Corpus, monitor: TrainingMonitor) -> Self:
        return cls(monitor.progress)  # the encoder stays as its authors trained it

    @classmethod
    def unpack(cls, artefact: Artefact, corpus: Corpus, progress: Progress) -> Self:
        return cls(progress)

    def download(self, progress: Progress) -> None:
        _fetch(progress)

    def read(self, texts: Sequence[str], side: Side) -> Floats:
        """(texts, dimensions) the mean of each text's token vectors, at unit length."""
        import torch

        with self._lock, torch.inference_mode():
            tokenizer, encoder = self._tokenizer, self._encoder
            first, last = tokenizer.cls_token_id, tokenizer.sep_token_id
            windows = [
                (owner, [first, *ids[start : start + _WINDOW], last])
                for owner, ids in enumerate(self._encode(texts))
                for start in range(0, max(len(ids), 1), _WINDOW)
            ]
            windows.sort(key=lambda window: -len(window[1]))
            sums = np.zeros((len(texts), encoder.config.hidden_size), np.float32)
            done = 0
            while done < len(windows):
                self._progress("Encoding sentences", done, len(windows))
                batch = windows[done : done + _TOKENS_AT_ONCE // len(windows[done][1])]
                inputs = tokenizer.pad({"input_ids": [w for _, w in batch]}, return_tensors="pt")
                states = encoder(**inputs).last_hidden_state * inputs["attention_mask"][..., None]
                np.add.at(sums, [owner for owner, _ in batch], states.sum(dim=1).numpy())
                done += len(batch)
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True))

    def compare(self, queries: Floats, candidates: Floats) -> Floats:
        return (queries @ candidates.T)[..., None]

    def encoder_tokens(self, text: str) -> list[list[str]]:
        words = [word.text for word in self.content_words(text, Side.QUERY)]
        with self._lock:
            cut = [self._tokenizer.convert_ids_to_tokens(ids) for ids in self._encode(words)]
        # The tokenizer marks the start of a word with ▁, which may be a token of its own.
        return [[token.lstrip("▁") for token in tokens if token != "▁"] for tokens in cut]

    def _encode(self, texts: Sequence[str]) -> list[list[int]]:
        if not texts:
            return []
        return list(self._tokenizer(list(texts), add_special_tokens=False, verbose=False).input_ids)

    @cached_property
    def _tokenizer(self) -> Any:
        folder = self._folder
        with hub.loading:
            from transformers import AutoTokenizer

            return AutoTokenizer.from_pretrained(folder)

    @cached_property
    def _encoder(self) -> Any:
        folder = self._folder
        with hub.loading:
            from transformers import AutoModel

            return AutoModel.from_pretrained(folder).eval()

    @cached_property
    def _folder(self) -> Path:
        return _fetch(self._progress)


def _fetch(progress: Progress) -> Path:
    return hub.fetch(REPOSITORY, progress, instead="subword")
