"""`minilm`: the cosine of two sentence vectors from a pretrained multilingual encoder.

The encoder (Reimers and Gurevych, 2020) was never taught Nahuatl, so it is a baseline. It reads 128
tokens at a time; a longer text is read in several windows, and none of it is cut.
"""

import threading
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from ...data import hub
from ...progress import Progress, silent
from ..corpus.pairs import Side
from ..ibm1 import Floats
from ..spelling import Spelling
from ..tokens import Word, folded_words
from .base import Familiarity, Signal

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIGNALS = (Signal("cosine", "Cosine", "How close the encoder puts the two sentences."),)
_WINDOW = 126  # tokens, between the two that mark its ends
_TOKENS_AT_ONCE = 1024


class MiniLM:
    """Nothing is downloaded or imported until the first text is read."""

    signals = SIGNALS

    def __init__(self, progress: Progress = silent) -> None:
        self._progress = progress
        self._lock = threading.Lock()  # visitors share one model, and tokenizers are not re-entrant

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

    def words(self, text: str, side: Side) -> list[Word]:
        return folded_words(text, Spelling.PLAIN)

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        return Familiarity.SEEN  # it has no list of words to be missing from

    def by_word(self, query: str, candidate: str) -> dict[str, Floats]:
        return {}

    def shreds(self, text: str) -> list[list[str]]:
        """Each word of `text`, as the tokens that the encoder reads in its place."""
        words = [word.text for word in self.words(text, Side.QUERY) if not word.is_punctuation]
        with self._lock:
            tokens = map(self._tokenizer.convert_ids_to_tokens, self._encode(words))
            return [[piece for token in each if (piece := token.lstrip("▁"))] for each in tokens]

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
        return download(self._progress)


def download(progress: Progress = silent) -> Path:
    return hub.fetch(REPOSITORY, progress, instead="subword")
