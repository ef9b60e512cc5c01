"""`classic`: IBM Model 1 between whole words, both ways, with shared words and length.

The recipe is a solution to task 2 of Bulgaria's 2026 national AI final, kept as it was for Latin
script. Every inflected form is a word of its own, which is the weakness that `subword` fixes.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import ClassVar, Self

import numpy as np
from scipy import sparse

from ...progress import Progress
from ...storage import store
from ..corpus.pairs import Corpus, Side
from ..fast import em
from ..fast.arrays import Arrays, Floats, Ints, bounds_of, normalised, row_batches
from ..fast.replay import LazyTable
from ..fast.sentences import Sentences
from ..lexicon.from_table import TableLexicon
from ..tokens import Word, plain_tokens, plain_words
from ..training.monitor import TrainingMonitor
from . import packing
from .base import Familiarity, Scorer, ShareRows, Signal, WeightFitting
from .kinds import Capability
from .surface import Lengths, log_lengths

ROUNDS = 8
FLOOR = np.float32(1e-7)  # added to a probability, so that an unseen word has a logarithm
SHORTEST_SHARED = 3  # letters in a word that counts as shared
SIGNALS = (
    Signal("forward", "Forward", "How well the candidate's words explain the query's."),
    Signal("reverse", "Reverse", "How well the query's words explain the candidate's."),
    Signal("shared", "Shared words", "Words written alike in both, such as names."),
    Signal("length", "Length", "How usual the ratio of the two lengths is."),
)


@dataclass(frozen=True)
class ClassicTexts:
    """Texts that are ready to be compared."""

    sentences: Sentences
    known: Ints  # (types,) each type's number in training, or -1
    distinct: Ints  # (sentences,) how many different words each has
    log_lengths: Floats  # (sentences,)


class WordTable:
    """t(target word | source word). The table's last row is NULL's."""

    def __init__(self, sources: Sentences, targets: Sentences, scales: Floats) -> None:
        self.replay = LazyTable(*matrices(sources, targets), scales)
        null, words = np.array([len(sources.types)]), np.arange(len(targets.types), dtype=np.int32)
        self._null = self.replay.table(null, words).toarray()[0]

    def lookup(self, sources: Ints, targets: Ints) -> tuple[sparse.csr_array, Floats]:
        """(sources, targets), and NULL's (targets,). An unseen word, -1, has 0 throughout."""
        (rows, down), (columns, across) = _distinct(sources), _distinct(targets)
        t = down @ self.replay.table(rows, columns) @ across.T
        return t, across @ self._null[columns]

    def mean_log(self, targets: ClassicTexts, sources: ClassicTexts) -> Floats:
        """(targets, sources) the mean over target words of log p(word | source sentence)."""
        t, null = self.lookup(sources.known, targets.known)
        theirs, mine = sources.sentences.matrix(), normalised(targets.sentences.matrix())
        means = np.empty((mine.shape[0], theirs.shape[0]), np.float32)
        for part in row_batches(theirs.shape[0], len(null)):
            p = (theirs[part] @ t).toarray() + null  # (sources, target types)
            p /= sources.sentences.lengths[part, None] + 1
            means[:, part] = mine @ np.log(p + FLOOR).T
        means[targets.sentences.lengths == 0] = np.log(FLOOR)
        return means


def matrices(sources: Sentences, targets: Sentences) -> tuple[sparse.csr_array, sparse.csr_array]:
    """What EM takes: an equal chance for each source word and NULL, and the target's counts."""
    null = sparse.csr_array(np.ones((len(sources), 1), np.float32))
    return normalised(sparse.hstack([sources.counts(), null], format="csr")), targets.counts()


class Classic(Scorer):
    """Two tables of IBM Model 1, which are worked out again from the pairs and EM's scales."""

    signals = SIGNALS
    starting_weights = (1.0, 0.3, 1.0, 0.3)
    weight_fitting = WeightFitting.GRID_SEARCH
    capabilities = (Capability.ALIGN, Capability.LEXICON, Capability.EM_HISTORY)
    lexicon_method = "Each form is a word of its own."
    settings: ClassVar = {"rounds": ROUNDS}

    def __init__(self, corpus: Corpus, words: list[Sentences], scales: list[Floats]) -> None:
        self.training, self.lengths, self.signs = words, Lengths.fit(corpus), corpus.signs
        # By the side that each explains: forward, then reverse.
        self.directions = [WordTable(words[side.other], words[side], scales[side]) for side in Side]

    @classmethod
    def train(cls, corpus: Corpus, monitor: TrainingMonitor) -> Self:
        words, key, scales = _training_words(corpus), f"classic-{corpus.token_fingerprint}", []
        for side in Side:
            fit = partial(_fit, words, side, monitor.links_in_memory)
            scales.append(monitor.table(key, side, len(Side), ROUNDS, fit)["scales"])
        return cls(corpus, words, scales)

    def pack(self) -> dict[str, bytes]:
        scales = {packing.DIRECTIONS[side]: self.directions[side].replay.scales for side in Side}
        return {"scales.npz": store.pack_arrays(scales)}

    @classmethod
    def unpack(cls, artefact: store.Artefact, corpus: Corpus, progress: Progress) -> Self:
        arrays = packing.arrays(artefact, "scales.npz")
        scales = [arrays[direction].astype(np.float32) for direction in packing.DIRECTIONS]
        for each in scales:
            packing.require(each.ndim == 2 and len(each) == ROUNDS, "wrong rounds")
        with np.errstate(divide="raise", over="raise", invalid="raise"):
            scorer = cls(corpus, _training_words(corpus), scales)
        for table in scorer.directions:  # the log of a probability is never above 0
            is_possible = bool((table.replay.likelihood <= 1e-3).all())
            packing.require(is_possible, "its scales are not those of its pairs")
        return scorer

    def read(self, texts: Sequence[str], side: Side) -> ClassicTexts:
        sentences = _sentences(texts, self.signs[side])
        distinct = np.diff(sentences.counts().indptr)
        return ClassicTexts(
            sentences, self._numbers(sentences.types, side), distinct, log_lengths(texts)
        )

    def compare(self, queries: ClassicTexts, candidates: ClassicTexts) -> Floats:
        forward = self.directions[Side.QUERY].mean_log(queries, candidates)
        reverse = self.directions[Side.CANDIDATE].mean_log(candidates, queries).T
        shared = _shared(queries.sentences, candidates.sentences) / np.sqrt(1 + candidates.distinct)
        length = -(self.lengths.z(queries.log_lengths, candidates.log_lengths) ** 2) / 2
        return np.stack([forward, reverse, shared, length], axis=-1, dtype=np.float32)

    def words(self, text: str, side: Side) -> list[Word]:
        return plain_words(text, self.signs[side])

    def familiarity(self, word: Word, side: Side) -> Familiarity:
        return Familiarity.SEEN if word.key in self.training[side].index else Familiarity.UNSEEN

    def by_word(self, query: str, candidate: str) -> dict[str, Floats]:
        words = plain_tokens(query, self.signs[Side.QUERY])
        theirs = set(plain_tokens(candidate, self.signs[Side.CANDIDATE]))
        p = self.probabilities(query, candidate, Side.QUERY).mean(axis=1)
        shared = np.zeros(len(words), np.float32)
        for word in theirs.intersection(words):
            if len(word) >= SHORTEST_SHARED:
                shared[words.index(word)] = 1
        return {
            "forward": np.log(p + FLOOR) / max(len(words), 1),
            "shared": shared / np.sqrt(np.float32(1 + len(theirs))),
        }

    def probabilities(self, target: str, source: str, side: Side) -> Floats:
        """(target words, 1 + source words) the cells of t that a pair uses, NULL's first."""
        targets = self._numbers(plain_tokens(target, self.signs[side]), side)
        sources = self._numbers(plain_tokens(source, self.signs[side.other]), side.other)
        t, null = self.directions[side].lookup(sources, targets)
        return np.column_stack([null, t.toarray().T])

    def shares(
        self, targets: Sequence[str], sources: Sequence[str], side: Side
    ) -> Iterator[ShareRows]:
        mine, theirs = self.read(targets, side), self.read(sources, side.other)
        table, null = self.directions[side].lookup(theirs.known, mine.known)
        by_target = table.T.tocsr()

        def rows(pair: int, part: slice) -> Floats:
            words, others = mine.sentences.words(pair)[part], theirs.sentences.words(pair)
            t = np.column_stack([null[words], by_target[words][:, others].toarray()])
            t[:, 0] += FLOOR * t.shape[1]  # what no word explains goes to NULL
            return np.asarray(t / t.sum(axis=1, keepdims=True))

        return (partial(rows, pair) for pair in range(len(targets)))

    def lexicon(self, corpus: Corpus) -> TableLexicon:
        return TableLexicon(self, corpus)

    def _numbers(self, words: Sequence[str], side: Side) -> Ints:
        index = self.training[side].index
        return np.array([index.get(word, -1) for word in words], np.int32)


def _training_words(corpus: Corpus) -> list[Sentences]:
    return [_sentences(corpus.texts(side), corpus.signs[side]) for side in Side]


def _sentences(texts: Sequence[str], signs: str) -> Sentences:
    return Sentences(plain_tokens(text, signs) for text in texts)


def _fit(
    words: Sequence[Sentences], side: Side, links_in_memory: float, on_round: em.OnRound
) -> Arrays:
    source, target = matrices(words[side.other], words[side])
    _, scales = em.fit(source, target, ROUNDS, np.inf, on_round, links_in_memory)  # keeps no cell
    return {"scales": scales}


def _shared(queries: Sentences, candidates: Sentences) -> Floats:
    """(queries, candidates) how many distinct long words each two have in common."""
    here, there = queries.common(candidates)
    long = [len(queries.types[word]) >= SHORTEST_SHARED for word in here.tolist()]
    mine, theirs = queries.matrix()[:, here[long]], candidates.matrix()[:, there[long]]
    return np.asarray(((mine > 0).astype(np.float32) @ (theirs > 0).T).toarray())


def _distinct(numbers: Ints) -> tuple[Ints, sparse.csr_array]:
    """The distinct numbers but for -1, and (numbers, those) with a 1 where each one stands."""
    known = numbers >= 0
    distinct, places = np.unique(numbers[known], return_inverse=True)
    cells = np.ones(len(places), np.float32), places.astype(np.int32), bounds_of(known)
    return distinct, sparse.csr_array(cells, shape=(len(numbers), len(distinct)))
