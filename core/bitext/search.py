"""Searching a corpus across its two languages: a sentence in one finds sentences in the other."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..serving import memory
from .corpus.pairs import Corpus, Pair, Side
from .models.base import Familiarity, RetrievalModel
from .models.subword import Subword
from .tokens import has_letters


@dataclass(frozen=True)
class SearchHit:
    index: int  # in the corpus
    pair: Pair
    parts: tuple[float, ...]  # each signal times its weight
    compared: Pair  # the typed sentence, with the side of `pair` that it was scored against

    @property
    def score(self) -> float:
        return sum(self.parts)


@dataclass(frozen=True)
class SearchResults:
    side: Side  # the language that the text was read in
    matches: tuple[SearchHit, ...]  # best first
    searched: int
    has_evidence: bool  # whether the model knows any word of the text


class SearchIndex:
    """A corpus made ready to search. Each language is read when it is first searched."""

    def __init__(self, model: RetrievalModel, corpus: Corpus) -> None:
        self.model, self.corpus = model, corpus
        self._turn = threading.Lock()  # so that many searches at once take the memory of one
        self._read: dict[Side, Any] = {}

    def search(
        self, text: str, side: Side | None = None, *, dialect: str | None = None, best: int = 10
    ) -> SearchResults:
        """The pairs that best translate `text`. Its language is guessed unless `side` gives it."""
        if not has_letters(text):
            raise InputError("The search has no words. Type a word or a sentence.")
        scorer = self.model.scorer
        side = self.language(text) if side is None else side
        with self._turn:
            if side.other not in self._read:
                self._read[side.other] = scorer.read(self.corpus.texts(side.other), side.other)
                memory.give_back()
            mine, theirs = scorer.read([text], side), self._read[side.other]
            signals = (
                scorer.compare(theirs, mine)[:, 0] if side else scorer.compare(mine, theirs)[0]
            )
        parts = signals * np.array(self.model.weights)

        allowed = np.flatnonzero([not dialect or p.dialect == dialect for p in self.corpus.pairs])
        matches = []
        for i in allowed[np.argsort(-parts[allowed].sum(axis=1), kind="stable")[:best]].tolist():
            pair = self.corpus.pairs[i]
            compared = Pair(pair.query, text) if side else Pair(text, pair.translation)
            matches.append(SearchHit(i, pair, tuple(parts[i].tolist()), compared))
        words = [word for word in scorer.words(text, side) if not word.is_punctuation]
        known = any(scorer.familiarity(word, side) is not Familiarity.UNSEEN for word in words)
        return SearchResults(side, tuple(matches), len(allowed), known)

    def language(self, text: str) -> Side:
        """The language in which the text's pieces are commoner, or else more of its words known."""
        scorer = self.model.scorer

        def fit(side: Side) -> float:
            words = [word for word in scorer.words(text, side) if not word.is_punctuation]
            if not isinstance(scorer, Subword):
                return sum(scorer.familiarity(word, side) is Familiarity.SEEN for word in words)
            vocabulary, table = scorer.pieces.vocabularies[side], scorer.pieces.directions[side]
            pieces = np.array([n for word in words for n in vocabulary.numbers(word.key)], int)
            counts = np.where(pieces, table.frequencies[pieces], 0)
            return float(
                np.log((counts + 0.1) / table.frequencies.sum()).sum() / max(len(pieces), 1)
            )

        return max(Side, key=fit)
