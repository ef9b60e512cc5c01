"""IBM Model 1 between pieces of words, at scoring time.

It departs from the plain model in three ways:

- A piece is scored by its *lift*: how many times likelier the other sentence makes it than chance.
  So a piece that is common everywhere, or that was never seen, counts for nothing either way.
- A source piece with few counts is trusted little; the rest of its vote is a lift of 1.
- Words at the same relative place are likelier to align (after Dyer et al., 2013). A target word's
  place is rounded to one of a few bins, so that all pairs can still be scored by matrix products.
"""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse

from ..fast import compact_tables
from ..fast.arrays import (
    DENSE_CELLS,
    Arrays,
    Floats,
    Ints,
    for_cells,
    normalised,
    row_batches,
    without_empty_columns,
)
from ..fast.em import TranslationTable
from ..fast.sentences import Sentences
from .base import ShareRows

UNKNOWN = 0  # the number of every piece that is not in the vocabulary
BINS = 6
TENSION = 1.5  # how quickly the prior falls away from the diagonal
FAR = 0.05  # the prior that is left at any distance
CHANCE = 0.2  # the share of pieces that are put down to chance, and not to the other sentence
DOUBT = 3.0  # the count at which a source piece is half trusted
PAIRS_AT_ONCE = 32  # that are aligned together
_AMPLE = 10_000  # pieces; a corpus with fewer cannot afford as much doubt


def ngrams(word: str, size: int) -> list[str]:
    """The distinct runs of `size` characters in `<word>`. Size 0 keeps the word whole."""
    if size == 0:
        return [word]
    marked = f"<{word}>"
    return list(dict.fromkeys(marked[i : i + size] for i in range(max(1, len(marked) - size + 1))))


def closeness(distances: Floats, lengths: Ints) -> Floats:
    """The diagonal prior. It is tighter in a long sentence, where a tenth is many words."""
    return np.exp(-TENSION * np.sqrt(lengths, dtype=np.float32) * np.abs(distances))


class PieceVocabulary:
    """The pieces of one language, commonest first, after the unknown one."""

    def __init__(self, pieces: Sequence[str], size: int) -> None:
        self.pieces, self.size = pieces, size
        self.index = {piece: number for number, piece in enumerate(pieces, start=1)}

    def __len__(self) -> int:
        return len(self.pieces) + 1

    def numbers(self, word: str) -> list[int]:
        """The number of each of a word's pieces."""
        return [self.index.get(piece, UNKNOWN) for piece in ngrams(word, self.size)]

    def means(self, words: Sequence[str]) -> sparse.csr_array:
        """(words, pieces) which averages over each word's pieces."""
        numbers, ends = array("i"), array("i", [0])
        for word in words:
            numbers.extend(self.numbers(word))
            ends.append(len(numbers))
        sizes = np.diff(ends)
        # This is 1 / size. Stored scores were made with this rounding of it.
        shares = np.repeat(np.sqrt(sizes, dtype=np.float32) ** -2, sizes)
        return sparse.csr_array((shares, numbers, ends), shape=(len(words), len(self)))

    def cut(self, sentences: Sentences) -> "Cut":
        """The sentences cut into these pieces."""
        return Cut(sentences, self.means(sentences.types))


class Cut:
    """Sentences cut into pieces. A word of n pieces weighs √n in all, on either side."""

    def __init__(self, sentences: Sentences, means: sparse.csr_array) -> None:
        self.sentences = sentences
        self.means, self.used = without_empty_columns(means)  # `used`: the pieces that occur here
        self.heft: Floats = np.sqrt(np.diff(means.indptr), dtype=np.float32)  # (types,)
        self.bins = np.minimum(sentences.positions * BINS, BINS - 1).astype(np.int8)  # (tokens,)
        self._priors: dict[int, sparse.csr_array] = {}  # a searched corpus is asked again and again

    def priors(self, bins: Iterable[int] = range(BINS)) -> Iterator[sparse.csr_array]:
        """As a source, for each bin: (sentences, types) the chance of aligning to each word."""
        words = self.sentences
        for k in bins:
            if k not in self._priors:
                lengths, heft = np.repeat(words.lengths, words.lengths), self.heft.take(words.ids)
                near = closeness(words.positions - np.float32((k + 0.5) / BINS), lengths)
                self._priors[k] = normalised(words.matrix(heft * (FAR + near)))
            yield self._priors[k]

    def contents(self, k: int) -> sparse.csc_array:
        """As a target: (sentences, used) the weight of each piece in bin `k`."""
        words = self.sentences
        return (words.matrix(self.heft[words.ids] * (self.bins == k)) @ self.means).tocsc()


class PieceTable:
    """t(target piece | source piece), with the frequency of each target piece."""

    def __init__(self, table: TranslationTable, frequencies: Floats) -> None:
        self.table, self.frequencies = table, frequencies
        doubt = DOUBT * min(1.0, float(frequencies.sum()) / _AMPLE)
        self.trust = table.counts / (table.counts + np.float32(doubt))  # (sources,)
        self.trust[np.diff(table.probabilities.indptr) == 0] = 0
        self.rarity = frequencies.sum() / np.maximum(frequencies, np.float32(0.1))  # (targets,)

    @classmethod
    def of(cls, arrays: Arrays, shape: tuple[int, int]) -> "PieceTable":
        """The reverse of `arrays`."""
        counts, frequencies = (arrays[k].astype(np.float32) for k in ("counts", "frequencies"))
        if (counts.shape, frequencies.shape) != (shape[:1], shape[1:]) or not frequencies.any():
            raise ValueError("a table's counts do not fit its pieces")
        return cls(
            TranslationTable(compact_tables.decode(arrays, shape), counts, arrays["likelihood"]),
            frequencies,
        )

    def arrays(self) -> Arrays:
        """The table as it is stored, which rounds it."""
        table = self.table
        return compact_tables.encode(table.probabilities) | {
            "counts": table.counts,
            "likelihood": table.likelihood,
            "frequencies": self.frequencies,
        }

    def lifts(self, sources: Ints, targets: Ints) -> sparse.csr_array:
        """(sources, targets) t over chance, times the trust in the source piece."""
        t = self.table.probabilities
        # The shorter selection comes first, since it leaves less to copy.
        rows = t[sources][:, targets] if len(sources) <= len(targets) else t[:, targets][sources]
        rows.data *= for_cells(rows, self.trust[sources])
        rows.data *= self.rarity[targets][rows.indices]
        return rows

    def evidence(self, targets: Cut, sources: Cut) -> Floats:
        """(targets, sources) the summed log lift of the target's pieces, over √(its words)."""
        if len(sources.sentences) == 1:  # as in a search, where the targets are a whole corpus
            terms = targets.sentences.matrix(self.by_word(targets, sources))
            return np.asarray(terms.sum(axis=1)[:, None])
        total = np.zeros((len(targets.sentences), len(sources.sentences)), np.float32)
        by_word, doubt = self._word_lifts(targets, sources)
        height = max(len(doubt), len(sources.sentences))
        bins = np.unique(targets.bins).tolist()
        for prior, contents in zip(sources.priors(bins), map(targets.contents, bins), strict=True):
            here = np.flatnonzero((np.diff(contents.indptr) > 0) & (targets.used != UNKNOWN))
            unsure = prior @ doubt
            for part in row_batches(len(here), height, 4 * DENSE_CELLS):
                pieces = here[part]
                lift = prior @ by_word[:, pieces].toarray(order="C")  # (sources, pieces)
                total += contents[:, pieces] @ _log_lift(lift, unsure).T
        total /= np.sqrt(np.maximum(targets.sentences.lengths, 1))[:, None]
        return total

    def by_word(self, target: Cut, source: Cut) -> Floats:
        """`evidence` against one source sentence, as a term for each target word."""
        by_word, doubt = self._word_lifts(target, source)
        priors = sparse.vstack(list(source.priors()))
        logs = _log_lift((priors @ by_word).toarray(), priors @ doubt).T  # (pieces, bins)
        logs[target.used == UNKNOWN] = 0
        ids, lengths = target.sentences.ids, target.sentences.lengths
        terms = (target.means @ logs)[ids, target.bins] * target.heft[ids]
        return np.asarray(terms / np.repeat(np.sqrt(lengths, dtype=np.float32), lengths))

    def shares(self, targets: Cut, sources: Cut) -> Iterator[ShareRows]:
        """For each pair: how a target word's mean lift divides among chance and source words."""
        by_word, doubt = self._word_lifts(targets, sources)
        priors = np.stack([each.data for each in sources.priors()]) * (1 - CHANCE)  # (bins, tokens)
        all_lifts = None  # (target types, source types), unless there are too many
        if targets.means.shape[0] * by_word.shape[0] <= 4 * DENSE_CELLS:
            all_lifts = (targets.means @ by_word.T).toarray()

        def rows(pair: int, part: slice) -> Floats:
            mine, theirs = targets.sentences.span(pair), sources.sentences.span(pair)
            words, others = targets.sentences.ids[mine][part], sources.sentences.ids[theirs]
            if all_lifts is None:
                lifts = (targets.means[words] @ by_word.T).toarray()[:, others]
            else:
                lifts = all_lifts[words[:, None], others]
            prior = priors[targets.bins[mine][part], theirs]
            chance = CHANCE + np.einsum("ts,s->t", prior, doubt[others])
            parts = np.column_stack([chance, prior * lifts])
            return np.asarray(parts / parts.sum(axis=1, keepdims=True))

        return (partial(rows, pair) for pair in range(len(targets.sentences)))

    def _word_lifts(self, targets: Cut, sources: Cut) -> tuple[sparse.csc_array, Floats]:
        """(source types, target pieces) the mean lift of each word's pieces, and their doubt."""
        by_word = sources.means @ self.lifts(sources.used, targets.used)
        return by_word.tocsc(), 1 - sources.means @ self.trust[sources.used]


@dataclass(frozen=True)
class Segmentation:
    """One way to cut words, with its two tables. Both tuples go by `Side`."""

    vocabularies: tuple[PieceVocabulary, ...]
    directions: tuple[PieceTable, ...]  # the first explains queries, the second candidates


def _log_lift(lift: Floats, unsure: Floats) -> Floats:
    """log((1 - CHANCE) (lift + unsure) + CHANCE), written over `lift`, which may be large."""
    lift *= np.float32(1 - CHANCE)
    lift += ((1 - CHANCE) * unsure + CHANCE)[:, None]
    return np.log(lift, out=lift)
