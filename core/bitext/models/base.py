"""What the three models have in common: a score is a weighted sum of named signals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol, runtime_checkable

import numpy as np
from numpy.typing import NDArray

from ...scores import Accuracy
from ..corpus.pairs import Corpus, Side
from ..ibm1 import Floats
from ..tokens import Word

Scores = NDArray[np.float64]


@dataclass(frozen=True)
class Signal:
    key: str
    title: str
    meaning: str


class Familiarity(StrEnum):
    SEEN = "seen"
    PIECES = "unseen, but most of its pieces are known"
    UNSEEN = "unseen"


class Scorer(Protocol):
    """Measures the signals between queries and candidates."""

    @property
    def signals(self) -> tuple[Signal, ...]: ...

    def read(self, texts: Sequence[str], side: Side) -> Any:
        """The texts made ready for `compare`, which may then be called on them many times."""

    def compare(self, queries: Any, candidates: Any) -> Floats:
        """(queries, candidates, signals)"""

    def words(self, text: str, side: Side) -> list[Word]: ...

    def familiarity(self, word: Word, side: Side) -> Familiarity: ...

    def by_word(self, query: str, candidate: str) -> dict[str, Floats]:
        """For each signal that is a sum over the query's words, the term of each word."""


@runtime_checkable
class Aligner(Protocol):
    """A scorer that knows which word translates which."""

    def shares(
        self, targets: Sequence[str], sources: Sequence[str], side: Side
    ) -> Iterator[Floats]:
        """For each pair of texts, (target words, 1 + source words) with rows that sum to 1.

        A row says how much of that target word is owed to NULL, and to each source word. `side`
        is that of the targets.
        """


@dataclass(frozen=True, eq=False)
class RetrievalModel:
    kind: str  # "classic", "subword" or "minilm"
    scorer: Scorer
    weights: tuple[float, ...]  # one for each signal
    sharpness: float  # confidence is the softmax of the scores times this
    corpus: Corpus  # what it was trained on
    fingerprint: str = ""  # of its artefact, if it has one
    held_out: Accuracy | None = None  # 1 of 10, on the pairs that the weights were fitted on

    @property
    def signals(self) -> tuple[Signal, ...]:
        return self.scorer.signals

    def measure(self, queries: Sequence[str], candidates: Sequence[str]) -> Floats:
        """(queries, candidates, signals)"""
        read = self.scorer.read
        return self.scorer.compare(read(queries, Side.QUERY), read(candidates, Side.CANDIDATE))

    def score(self, signals: Floats) -> Scores:
        return np.asarray(signals @ np.array(self.weights))
