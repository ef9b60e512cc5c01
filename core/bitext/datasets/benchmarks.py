"""Benchmarks made from held-out pairs: each query, and the candidates that it chooses among."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from ..corpus.pairs import Corpus, Side
from ..fast.arrays import Floats, Indices, Scores, batches
from ..models.base import Scorer

Reader = Callable[[tuple[str, ...], Side], Any]

SEED = 2026
CHOICES = 10
TITLES = {
    "validation": "Validation, 1 of 10",
    "validation-hard": "Validation, hard distractors",
    "validation-pool": "Validation, whole pool",
    "test": "Test, 1 of 10",
    "test-hard": "Test, hard distractors",
    "test-pool": "Test, whole pool",
    "americasnlp": "AmericasNLP dev, 1 of 10",
    "leak": "The leak (an artefact)",
}
_QUERIES_AT_ONCE, _SENTENCES_AT_ONCE = 250, 1_000


@dataclass(frozen=True, eq=False)
class Benchmark:
    """Query i is the first side of pair i, and its right answer is `sentences[i]`."""

    corpus: Corpus
    sentences: tuple[str, ...]
    options: Indices  # (queries, candidates) places in `sentences`

    @property
    def answers(self) -> Indices:
        """(queries,) the right one's place among each query's options."""
        return np.asarray((self.options == np.arange(len(self.options))[:, None]).argmax(axis=1))

    def measure(self, scorer: Scorer, read: Reader | None = None) -> Floats:
        """(queries, candidates, signals) a part at a time. `read` may remember other tasks'."""
        read, queries = read or reader(scorer), tuple(self.corpus.texts(Side.QUERY))
        signals = np.empty((*self.options.shape, len(scorer.signals)), np.float32)
        for batch in batches(len(queries), _QUERIES_AT_ONCE):
            parts, places = np.divmod(self.options[batch], _SENTENCES_AT_ONCE)
            for part in np.unique(parts).tolist():
                first = part * _SENTENCES_AT_ONCE
                texts = self.sentences[first : first + _SENTENCES_AT_ONCE]
                both = scorer.compare(read(queries[batch], Side.QUERY), read(texts, Side.CANDIDATE))
                here = np.nonzero(parts == part)
                signals[batch][here] = both[here[0], places[here]]
        return signals


def reader(scorer: Scorer) -> Reader:
    """`scorer.read`, remembering the last few lists of texts that it read."""
    return lru_cache(maxsize=8)(scorer.read)


def one_of_ten(corpus: Corpus) -> Benchmark:
    """Nine distractors drawn from the other pairs. None has the right answer's own text."""
    sentences = corpus.texts(Side.CANDIDATE)
    return _nearest(corpus, sentences, _noise(len(corpus), len(corpus)))


def hard(corpus: Corpus) -> Benchmark:
    """The nine closest in log length from the same document, filled up from other documents."""
    sentences = corpus.texts(Side.CANDIDATE)
    lengths = np.log([len(sentence) for sentence in sentences])
    documents = np.unique([pair.document for pair in corpus.pairs], return_inverse=True)[1]
    apart = (
        np.abs(length - lengths) + np.where(document == documents, 0, 100)
        for length, document in zip(lengths, documents, strict=True)
    )
    return _nearest(corpus, sentences, apart)


def pool(corpus: Corpus) -> Benchmark:
    """Every query chooses among all the translations."""
    everything = np.broadcast_to(np.arange(len(corpus)), (len(corpus), len(corpus)))
    return Benchmark(corpus, tuple(corpus.texts(Side.CANDIDATE)), everything)


def leaky(corpus: Corpus, training: Corpus) -> Benchmark:
    """Distractors from the training pairs: a flaw, since a model can then tell them by memory."""
    sentences = corpus.texts(Side.CANDIDATE) + training.texts(Side.CANDIDATE)[: len(corpus)]
    held_out = np.arange(len(sentences)) < len(corpus)
    apart = (np.where(held_out, np.inf, row) for row in _noise(len(corpus), len(sentences)))
    return _nearest(corpus, sentences, apart)


def _noise(rows: int, columns: int, seed: int = SEED) -> Iterator[Scores]:
    # Recorded runs rest on these draws, and NumPy keeps only RandomState's stream fixed.
    draw = np.random.RandomState(seed)
    return (draw.random_sample(columns) for _ in range(rows))


def _nearest(corpus: Corpus, sentences: list[str], apart: Iterable[Scores]) -> Benchmark:
    """`apart` gives, for each query in turn, how far each sentence is from being its distractor."""
    numbers: dict[str, int] = {}
    texts = np.array([numbers.setdefault(sentence, len(numbers)) for sentence in sentences])
    rows = []
    for own, distances in enumerate(apart):
        distances[texts == texts[own]] = np.inf
        nearest = np.argsort(distances, kind="stable")[: CHOICES - 1]
        rows.append([own, *nearest[np.isfinite(distances[nearest])].tolist()])
    width = min(map(len, rows))
    order = np.argsort(list(_noise(len(rows), width, SEED + 1)), axis=1)
    options = np.array([row[:width] for row in rows])
    return Benchmark(corpus, tuple(sentences), np.take_along_axis(options, order, axis=1))
