"""Signals that need no translation table: length, shared letters, and how a sentence is set."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from ..corpus.pairs import Corpus, Side
from ..fast.arrays import DENSE_CELLS, Floats, Ints, batches, for_cells, row_batches
from ..fast.sentences import Sentences
from ..spelling import Spelling
from ..tokens import folded_sentences, folded_words, has_letters
from .pieces import ngrams


@dataclass(frozen=True)
class Lengths:
    """The usual log ratio of a translation's length to its query's (Gale and Church, 1993)."""

    mean: float
    deviation: float

    @classmethod
    def fit(cls, corpus: Corpus) -> "Lengths":
        """Measure the ratio in a corpus."""
        ratios = log_lengths(corpus.texts(Side.CANDIDATE)) - log_lengths(corpus.texts(Side.QUERY))
        return cls(float(ratios.mean()), max(float(ratios.std()), 0.1))

    def z(self, queries: Floats, candidates: Floats) -> Floats:
        """(queries, candidates) standard scores, from the `log_lengths` of each."""
        return np.asarray((candidates - queries[:, None] - self.mean) / self.deviation, np.float32)


def log_lengths(texts: Sequence[str]) -> Floats:
    """The log of each text's length in characters, plus 5 to steady the shortest."""
    return np.log(np.array([len(text) + 5 for text in texts], np.float32))


@dataclass(frozen=True)
class LetterVectors:
    """Sentences as vectors over runs of letters. Only the columns that are asked for are made."""

    words: Sentences
    runs: Sentences  # of each of the words' types
    rarity: Floats  # (runs,)

    def cosines(self, other: "LetterVectors") -> Floats:
        """The cosine of each of these sentences with each of the other's."""
        here, there = self.runs.common(other.runs)
        total = np.zeros((len(self.words), len(other.words)), np.float32)
        for part in row_batches(len(here), max(total.shape), 4 * DENSE_CELLS):
            total += (self.vectors(here[part]) @ other.vectors(there[part]).T).toarray()
        return total

    def vectors(self, runs: Ints) -> sparse.csr_array:
        """(sentences, runs) those parts of each sentence's unit vector."""
        vectors = _tf_idf(self.words.matrix() @ self.runs.matrix()[:, runs], self.rarity[runs])
        vectors.data /= for_cells(vectors, self._norms)
        return vectors

    @cached_property
    def _norms(self) -> Floats:
        words, runs = self.words.matrix(), self.runs.matrix()
        parts = (words[batch] @ runs for batch in batches(len(self.words), 1000))
        squares = [_tf_idf(part, self.rarity).power(2).sum(axis=1) for part in parts]
        return np.asarray(np.sqrt(np.concatenate(squares)))


def _tf_idf(counts: sparse.csr_array, rarity: Floats) -> sparse.csr_array:
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    return counts


@dataclass(frozen=True)
class Letters:
    """TF-IDF over runs of three and four letters, which finds names, numbers and loanwords."""

    spelling: Spelling  # applied to both languages, so that a loanword folds alike in each
    signs: tuple[str, str]  # by `Side`, those that are letters
    sentences: int
    frequencies: Mapping[str, int]  # how many training sentences have each run, if several do

    @classmethod
    def fit(cls, corpus: Corpus) -> "Letters":
        """Count the runs in the first 5,000 pairs of a corpus."""
        texts = [pair.text(side) for pair in corpus.pairs[:5000] for side in Side]
        words = folded_sentences(texts, corpus.spelling, "".join(corpus.signs))
        runs = Sentences(map(_runs, words.types))
        counts = words.matrix() @ runs.matrix()
        frequencies = zip(runs.types, np.bincount(counts.indices).tolist(), strict=True)
        repeated = {run: count for run, count in frequencies if count > 1}
        return cls(corpus.spelling, corpus.signs, len(texts), repeated)

    def read(self, words: Sentences) -> LetterVectors:
        """The vectors of some sentences, whose words are folded by `spelling`."""
        runs = Sentences(map(_runs, words.types))
        seen = np.array([self.frequencies.get(run, 1) for run in runs.types], np.float32)
        return LetterVectors(words, runs, 1 + np.log((1 + self.sentences) / (1 + seen)))

    def by_word(self, query: str, candidate: str) -> Floats:
        """The cosine, with each run's term divided among the query words that have it."""
        words = [
            _runs(word.key) for word in folded_words(query, self.spelling, self.signs[Side.QUERY])
        ]
        holders = Counter(run for runs in words for run in runs)
        mine, theirs = self._vector(query, Side.QUERY), self._vector(candidate, Side.CANDIDATE)
        terms = [sum(mine[r] * theirs.get(r, 0) / holders[r] for r in runs) for runs in words]
        return np.array(terms, np.float32)

    def _vector(self, text: str, side: Side) -> dict[str, float]:
        read = self.read(folded_sentences([text], self.spelling, self.signs[side]))
        values = read.vectors(np.arange(len(read.rarity), dtype=np.int32)).toarray()[0]
        return dict(zip(read.runs.types, values, strict=True))


def _runs(word: str) -> list[str]:
    if not has_letters(word):
        return []
    return list(dict.fromkeys(ngrams(word, 3) + ngrams(word, 4)))


@dataclass(frozen=True)
class Shapes:
    """How well two sentences' capitals and closing signs go together: their mutual information."""

    counts: Mapping[str, Mapping[str, int]]  # query's trait → translation's trait → pairs

    @classmethod
    def fit(cls, corpus: Corpus) -> "Shapes":
        """Count which traits appear together in a corpus."""
        counts: dict[str, Counter[str]] = {}
        for pair in corpus.pairs:
            for mine, theirs in zip(traits(pair.query), traits(pair.translation), strict=True):
                counts.setdefault(mine, Counter())[theirs] += 1
        return cls(counts)

    def compare(self, queries: Sentences, candidates: Sentences) -> Floats:
        """(queries, candidates), from the `traits` of each."""
        rows = [self.counts.get(trait, {}) for trait in queries.types]
        mine = np.array([sum(row.values()) for row in rows])
        theirs = np.array(
            [sum(r.get(t, 0) for r in self.counts.values()) for t in candidates.types]
        )
        together = np.array([[row.get(trait, 0) for trait in candidates.types] for row in rows])
        pairs = sum(sum(row.values()) for row in self.counts.values()) / 2
        information = np.log((together + 1) / (np.outer(mine, theirs) / pairs + 1))
        # Each sentence has two traits, so the even tokens are capitals and the odd ones signs.
        case, end = (information[np.ix_(queries.ids[k::2], candidates.ids[k::2])] for k in (0, 1))
        return np.asarray(case + end, np.float32)


def traits(text: str) -> tuple[str, str]:
    """A sentence's use of capitals, and the sign that closes it."""
    if text.isupper():
        case = "upper"
    elif next(filter(str.isalpha, text), "").isupper():
        case = "title"
    else:
        case = "lower"
    text = text.rstrip()
    if not text or text[-1].isalnum():
        return case, "open"
    return case, text[-1]
