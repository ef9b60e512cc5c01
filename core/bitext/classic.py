"""`classic`: IBM Model 1 between whole words, both ways, with shared words and length.

The recipe is a solution to task 2 of Bulgaria's 2026 national AI final, kept as it was. Every
inflected form is a word of its own, which is the weakness that `subword` mends.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from . import ibm1
from .corpus import Corpus, Side
from .ibm1 import Floats, Ints
from .model import Familiarity, Signal
from .surface import Features, Lengths, log_lengths
from .tokens import Sentences, Word, plain_tokens, plain_words

ROUNDS = 8
FLOOR = np.float32(1e-7)
SHORTEST_SHARED = 3
SIGNALS = (
    Signal("forward", "Forward", "How well the candidate's words explain the query's."),
    Signal("reverse", "Reverse", "How well the query's words explain the candidate's."),
    Signal("shared", "Shared words", "Words written alike in both, such as names."),
    Signal("length", "Length", "How usual the ratio of the two lengths is."),
)


@dataclass(frozen=True)
class Text:
    sentences: Sentences
    known: Ints  # (types,) each type's number in training, or -1
    long_words: Features
    distinct: Ints  # (sentences,)
    log_lengths: Floats  # (sentences,)


class Direction:
    """t(target word | source word). The table's last row is NULL's."""

    def __init__(self, sources: Sentences, targets: Sentences, rounds: int = ROUNDS) -> None:
        null = sparse.csr_array(np.ones((len(sources), 1), np.float32))
        self._source = ibm1.normalised(sparse.hstack([sources.counts(), null], format="csr"))
        self._target = targets.counts()
        self.table, self._explained = ibm1.fit(self._source, self._target, rounds)

    def history(self, source: int) -> list[ibm1.Round]:
        return list(ibm1.replay(source, self._source, self._target, self._explained))

    def lookup(self, sources: Ints, targets: Ints) -> sparse.csr_array:
        """(1 + sources, targets) with NULL first. An unseen word has probability 0 throughout."""
        t = self.table.probabilities
        rows = _picker(np.append(t.shape[0] - 1, sources), t.shape[0])
        return rows @ t @ _picker(targets, t.shape[1]).T

    def mean_log(self, targets: Text, sources: Text) -> Floats:
        """(targets, sources) the mean over target words of log p(word | source sentence)."""
        t = self.lookup(sources.known, targets.known)
        p = (sources.sentences.matrix() @ t[1:]).toarray() + t[[0]].toarray()  # (sources, types)
        p /= sources.sentences.lengths[:, None] + 1
        means = ibm1.normalised(targets.sentences.matrix()) @ np.log(p + FLOOR).T
        means[targets.sentences.lengths == 0] = np.log(FLOOR)
        return np.asarray(means)


class Classic:
    """EM is as quick as reading its millions of cells from a file, so the tables are not stored."""

    signals = SIGNALS

    def __init__(self, corpus: Corpus) -> None:
        self.training = [Sentences(map(plain_tokens, corpus.texts(side))) for side in Side]
        self.lengths = Lengths.fit(corpus)
        # By the side that each explains: forward, then reverse.
        self.directions = [Direction(self.training[s.other], self.training[s]) for s in Side]

    def read(self, texts: Sequence[str], side: Side) -> Text:
        sentences = Sentences(map(plain_tokens, texts))
        present = sentences.counts().sign()
        long = {w: i for w, i in sentences.index.items() if len(w) >= SHORTEST_SHARED}
        return Text(
            sentences,
            self._numbers(sentences.types, side),
            Features(long, present.tocsc()),
            np.diff(present.indptr),
            log_lengths(texts),
        )

    def compare(self, queries: Text, candidates: Text) -> Floats:
        forward = self.directions[Side.QUERY].mean_log(queries, candidates)
        reverse = self.directions[Side.CANDIDATE].mean_log(candidates, queries).T
        shared = queries.long_words.dot(candidates.long_words) / np.sqrt(1 + candidates.distinct)
        length = -(self.lengths.z(queries.log_lengths, candidates.log_lengths) ** 2) / 2
        return np.stack([forward, reverse, shared, length], axis=-1, dtype=np.float32)

    def words(self, text: str, side: Side) -> list[Word]:
        return plain_words(text)

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        return Familiarity.SEEN if word.key in self.training[side].index else Familiarity.UNSEEN

    def by_word(self, query: str, candidate: str) -> dict[str, Floats]:
        words, theirs = plain_tokens(query), set(plain_tokens(candidate))
        p = self.probabilities(query, candidate, Side.QUERY).mean(axis=1)
        shared = np.zeros(len(words), np.float32)
        shared[[words.index(w) for w in theirs & set(words) if len(w) >= SHORTEST_SHARED]] = 1
        return {
            "forward": np.log(p + FLOOR) / max(len(words), 1),
            "shared": shared / np.sqrt(np.float32(1 + len(theirs))),
        }

    def probabilities(self, target: str, source: str, side: Side) -> Floats:
        """(target words, 1 + source words) the cells of t that a pair uses, NULL's first."""
        targets = self._numbers(plain_tokens(target), side)
        sources = self._numbers(plain_tokens(source), side.other)
        return np.asarray(self.directions[side].lookup(sources, targets).toarray().T)

    def shares(
        self, targets: Sequence[str], sources: Sequence[str], side: Side
    ) -> Iterator[Floats]:
        for target, source in zip(targets, sources, strict=True):
            t = self.probabilities(target, source, side)
            t[:, 0] += FLOOR * t.shape[1]  # what no word explains goes to NULL
            yield t / t.sum(axis=1, keepdims=True)

    def _numbers(self, words: Sequence[str], side: Side) -> Ints:
        index = self.training[side].index
        return np.array([index.get(word, -1) for word in words], np.int32)


def _picker(numbers: Ints, size: int) -> sparse.csr_array:
    """(numbers, size) a row with a 1 at each number, and an empty row for -1."""
    known = numbers >= 0
    bounds = np.append(0, np.cumsum(known)).astype(np.int32)
    cells = np.ones(bounds[-1], np.float32), numbers[known].astype(np.int32), bounds
    return sparse.csr_array(cells, shape=(len(numbers), size))
