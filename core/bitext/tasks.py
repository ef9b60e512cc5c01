"""Benchmarks made from held-out pairs: each query, and the candidates that it chooses among."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ..data.pairs import read_pairs
from ..data.registry import locate
from ..errors import InputError
from .corpus import Corpus, Pair, Side, axolotl

Indices = NDArray[np.intp]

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


@dataclass(frozen=True, eq=False)
class Task:
    """Query i is the first side of pair i, and its right answer is `sentences[i]`."""

    corpus: Corpus
    sentences: tuple[str, ...]
    options: Indices  # (queries, candidates) places in `sentences`

    @property
    def answers(self) -> Indices:
        """(queries,) the right one's place among each query's options."""
        return np.asarray((self.options == np.arange(len(self.options))[:, None]).argmax(axis=1))


def one_of_ten(corpus: Corpus) -> Task:
    """Nine distractors drawn from the other pairs. None has the right answer's own text."""
    sentences = corpus.texts(Side.CANDIDATE)
    return _nearest(corpus, sentences, _noise(len(corpus), len(corpus)))


def hard(corpus: Corpus) -> Task:
    """The nine closest in log length from the same document, filled up from other documents."""
    sentences = corpus.texts(Side.CANDIDATE)
    lengths = np.log([len(sentence) for sentence in sentences])
    documents = np.unique([pair.document for pair in corpus.pairs], return_inverse=True)[1]
    apart = np.abs(lengths[:, None] - lengths) + 100 * (documents[:, None] != documents)
    return _nearest(corpus, sentences, apart)


def pool(corpus: Corpus) -> Task:
    everything = np.broadcast_to(np.arange(len(corpus)), (len(corpus), len(corpus)))
    return Task(corpus, tuple(corpus.texts(Side.CANDIDATE)), everything)


def leaky(corpus: Corpus, training: Corpus) -> Task:
    """Distractors from the training pairs: a flaw, since a model can then tell them by memory."""
    sentences = corpus.texts(Side.CANDIDATE) + training.texts(Side.CANDIDATE)[: len(corpus)]
    apart = _noise(len(corpus), len(sentences))
    apart[:, : len(corpus)] = np.inf
    return _nearest(corpus, sentences, apart)


@cache
def built_in(name: str) -> Task:
    """One of the benchmarks in `TITLES`."""
    if name not in TITLES:
        raise InputError(f"There is no benchmark {name!r}. Choose from {', '.join(TITLES)}.")
    split = axolotl()
    if name == "leak":
        return leaky(split.validation, split.training)
    if name == "americasnlp":
        files = (locate(f"nahuatl/americasnlp-dev.{language}") for language in ("nah", "es"))
        rows = read_pairs(next(files), next(files)).pairs
        pairs = (Pair(row.source, row.target, "AmericasNLP 2021") for row in rows)
        return one_of_ten(split.test.with_pairs(pairs))
    part, _, kind = name.partition("-")
    build = {"": one_of_ten, "hard": hard, "pool": pool}[kind]
    return build(split.test if part == "test" else split.validation)


def _noise(rows: int, columns: int, seed: int = SEED) -> NDArray[np.float64]:
    # Recorded runs rest on these draws, and NumPy keeps only RandomState's stream fixed.
    return np.random.RandomState(seed).random_sample((rows, columns))


def _nearest(corpus: Corpus, sentences: list[str], apart: NDArray[np.float64]) -> Task:
    numbers: dict[str, int] = {}
    texts = np.array([numbers.setdefault(sentence, len(numbers)) for sentence in sentences])
    own = np.arange(len(corpus))
    apart[texts[own, None] == texts] = np.inf
    distractors = min(CHOICES - 1, int(np.isfinite(apart).sum(axis=1).min()))
    options = np.column_stack([own, np.argsort(apart, axis=1, kind="stable")[:, :distractors]])
    order = np.argsort(_noise(len(own), distractors + 1, SEED + 1), axis=1)
    return Task(corpus, tuple(sentences), np.take_along_axis(options, order, axis=1))
