"""Searching a corpus across its two languages: a sentence in one finds sentences in the other."""

import threading
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..serving import memory, typed_text
from .corpus.pairs import Corpus, Pair, Side
from .fast.arrays import Floats
from .models.base import Familiarity, RetrievalModel
from .tokens import has_letters, written_tokens

# Each word of a search is compared with the whole corpus, while other searches wait.
MOST_WORDS = 200  # with the punctuation signs
MOST_CHARACTERS = typed_text.SENTENCE
_LISTED_WORDS = 8


@dataclass(frozen=True)
class SearchHit:
    """One pair of the corpus that a search found."""

    index: int  # in the corpus
    pair: Pair
    parts: tuple[float, ...]  # each signal times its weight
    compared: Pair  # the typed sentence, with the side of `pair` that it was scored against

    @property
    def score(self) -> float:
        """The sum of its parts."""
        return sum(self.parts)


@dataclass(frozen=True)
class SearchResults:
    """What one search found."""

    side: Side  # the language that the text was read in
    matches: tuple[SearchHit, ...]  # best first
    searched: int  # how many pairs were scored
    has_evidence: bool  # whether the model knows any word of the text
    new_words: tuple[str, ...] = ()  # those of the text that training never saw whole

    @property
    def remark(self) -> str:
        """A sentence that names the new words, or "" if there is none."""
        if not self.new_words:
            return ""
        listed = ", ".join(self.new_words[:_LISTED_WORDS])
        if len(self.new_words) > _LISTED_WORDS:
            listed += ", …"
        return f"Training never saw these words in this language, so check the matches: {listed}"


def check_text(text: str) -> None:
    """Raise `InputError` unless the text has words, and is short enough to search for."""
    if len(text) > MOST_CHARACTERS or len(written_tokens(text)) > MOST_WORDS:
        raise InputError(
            f"A search takes up to {MOST_WORDS} words and signs, and {MOST_CHARACTERS:,} "
            "characters. Search for one sentence at a time."
        )
    if not has_letters(text):
        raise InputError("The search has no words. Type a word or a sentence.")


class SearchIndex:
    """A corpus made ready to search. Each language is read when it is first searched."""

    def __init__(self, model: RetrievalModel, corpus: Corpus) -> None:
        self.model, self.corpus = model, corpus
        self._lock = threading.Lock()  # so that many searches at once take the memory of one
        self._read: dict[Side, Any] = {}

    def search(
        self, text: str, side: Side | None = None, *, dialect: str | None = None, best: int = 10
    ) -> SearchResults:
        """The pairs that best translate `text`. Its language is guessed unless `side` gives it."""
        check_text(text)
        if side is None:
            side = self.language(text)
        parts = self._signals(text, side) * np.array(self.model.weights)

        allowed = np.flatnonzero([not dialect or p.dialect == dialect for p in self.corpus.pairs])
        order = np.argsort(-parts[allowed].sum(axis=1), kind="stable")
        matches = []
        for index in allowed[order[:best]].tolist():
            pair = self.corpus.pairs[index]
            compared = (
                Pair(text, pair.translation) if side is Side.QUERY else Pair(pair.query, text)
            )
            matches.append(SearchHit(index, pair, tuple(parts[index].tolist()), compared))
        scorer = self.model.scorer
        words = scorer.content_words(text, side)
        new_words = dict.fromkeys(
            word.text for word in words if scorer.familiarity(word, side) is not Familiarity.SEEN
        )
        has_evidence = scorer.knows_any(words, side)
        return SearchResults(side, tuple(matches), len(allowed), has_evidence, tuple(new_words))

    def language(self, text: str) -> Side:
        """The language that the text looks more like."""
        scorer, training = self.model.scorer, self.model.corpus
        return max(Side, key=lambda side: scorer.language_fit(text, side, training))

    def _signals(self, text: str, side: Side) -> Floats:
        """(pairs, signals) between the text and the other language's side of each pair."""
        scorer = self.model.scorer
        with self._lock:
            if side.other not in self._read:
                self._read[side.other] = scorer.read(self.corpus.texts(side.other), side.other)
                memory.give_back()
            typed, corpus = scorer.read([text], side), self._read[side.other]
            if side is Side.QUERY:
                return np.asarray(scorer.compare(typed, corpus)[0])
            return scorer.compare(corpus, typed)[:, 0]
