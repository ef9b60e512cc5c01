"""The words of one language in a model's training pairs: where each is, and how it is written."""

import re
import threading
from collections import Counter
from collections.abc import Collection
from itertools import islice

import numpy as np
from rapidfuzz import fuzz, process

from ..corpus.pairs import Corpus, Side
from ..fast.sentences import Sentences
from ..models.base import Scorer
from ..tokens import Word

_PUNCTUATION = '.,;:!?¿¡()"'  # the commonest; splitting at it leaves fewer chunks to cut into words


class Wordlist:
    """Words go by their keys, as the model's own rule makes them."""

    def __init__(self, scorer: Scorer, corpus: Corpus, side: Side, sentences: Sentences) -> None:
        self._scorer, self._side = scorer, side
        self.texts, self.signs = corpus.texts(side), corpus.signs[side]
        self.sentences = sentences  # the texts as keys
        self.types = sentences.types
        self._spellings: dict[str, str] | None = None
        self._lock = threading.Lock()

    def key_of(self, word: str) -> str:
        """The key of a written word."""
        return "".join(each.key for each in self._scorer.words(word, self._side))

    def pairs_with(self, keys: Collection[str]) -> list[int]:
        """The numbers of the pairs that have any of these words."""
        return sorted(set(self.sentences.find(keys).tolist()))

    def occurrences(self, word: str) -> int:
        """How often a written word occurs. It is 0 for a text that is not one word."""
        keys = [each.key for each in self._scorer.content_words(word, self._side)]
        return len(self.sentences.find(keys)) if len(keys) == 1 else 0

    def marked(self, pair: int, keys: Collection[str]) -> tuple[Word, ...]:
        """Where these words stand in one pair."""
        return tuple(w for w in self._scorer.words(self.texts[pair], self._side) if w.key in keys)

    def near(self, key: str) -> list[str]:
        """The words spelled most like `key`, the commoner first among equals."""
        near = process.extract(key, self.types, scorer=fuzz.ratio, score_cutoff=60, limit=30)
        counts = np.bincount(self.sentences.ids)
        near.sort(key=lambda match: -(match[1] + 2 * np.log(counts[match[2]])))
        return [self.written(match[0]) for match in near[:6]]

    def examples(self, count: int = 5) -> list[str]:
        """Words worth looking up: the commonest that are neither short nor everywhere."""
        seen, often = np.bincount(self.sentences.ids), max(len(self.sentences) / 30, 9)
        ordered = np.argsort(-seen, kind="stable")[:500].tolist()
        usual = min(5, np.median([len(self.types[word]) for word in ordered]))
        ordered.sort(key=lambda word: (len(self.types[word]) < usual, seen[word] > often))
        keys = (self.types[word] for word in ordered if any(map(str.isalpha, self.types[word])))
        return [self.written(key) for key in islice(keys, count)]

    def written(self, key: str) -> str:
        """The commonest way in which a word is written."""
        with self._lock:
            if self._spellings is None:
                self._spellings = self._unlike_their_keys()
        return self._spellings.get(key, key)

    def _unlike_their_keys(self) -> dict[str, str]:
        breaks = "".join(sign for sign in _PUNCTUATION if sign not in self.signs)
        pattern = re.compile(rf"[^\s{breaks}]+")
        chunks = Counter(chunk for text in self.texts for chunk in pattern.findall(text.lower()))
        spellings: dict[str, str] = {}
        for chunk, _ in reversed(chunks.most_common()):  # so the commonest prevails
            for word in reversed(self._scorer.words(chunk, self._side)):
                if word.text == word.key:
                    spellings.pop(word.key, None)
                else:
                    spellings[word.key] = word.text
        return spellings
