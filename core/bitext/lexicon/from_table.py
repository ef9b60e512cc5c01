"""`classic`'s lexicon, which is simply its table of IBM Model 1."""

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from ...progress import Progress
from ..corpus.pairs import Corpus, Side
from .entries import Form, History, Translation, Translations
from .source import Counted, LexiconSource
from .wordlist import Wordlist

if TYPE_CHECKING:
    from ..models.classic import Classic

MOST_TRANSLATIONS = 5_000


class TableLexicon(LexiconSource):
    """A word's entry is its row of the table, with the counts of the last E step."""

    def __init__(self, scorer: "Classic", corpus: Corpus) -> None:
        self.words = [Wordlist(scorer, corpus, side, scorer.training[side]) for side in Side]
        self._tables = [scorer.directions[side.other].replay for side in Side]

    def translations(self, keys: set[str], side: Side) -> tuple[Translations, int]:
        (key,) = keys
        targets = self.words[side.other]
        rounds = self._tables[side].history(self.words[side].sentences.index[key])
        (last,) = deque(rounds, maxlen=1)  # which keeps only the last round
        total = float(last.shares.data.sum(dtype=float))
        met = np.flatnonzero(np.diff(last.shares.indptr))  # the words that appear with this one
        best = met[np.argsort(-last.probabilities[met], kind="stable")[:MOST_TRANSLATIONS]]
        # Of two words with equal counts, the one from the earlier pair comes first.
        counts = last.shares.astype(float).T @ np.ones(last.shares.shape[0])
        first_pairs = last.shares.indices[last.shares.indptr[best]]
        best = best[np.lexsort((best, first_pairs, -counts[best]))]
        shares, found = last.shares[:, best], [targets.types[word] for word in best.tolist()]

        def make(place: int) -> Translation:
            cells = slice(shares.indptr[place], shares.indptr[place + 1])
            pairs, counts = shares.indices[cells].tolist(), shares.data[cells].tolist()
            word, count = targets.written(found[place]), sum(counts)
            form = Form(word, found[place], count, (0, len(word)))
            support = dict(zip(pairs, counts, strict=True))
            return Translation(word, count / total, count, (form,), support)

        return Translations(make, found, range(len(found))), len(met) - len(best)

    def everything(self, side: Side, smallest: float, progress: Progress) -> Iterator[Counted]:
        replay, targets = self._tables[side], self.words[side.other]
        rows, columns = (np.arange(size, dtype=np.int32) for size in replay.shape)
        t = replay.table(rows, columns, smallest)
        for row, key in enumerate(self.words[side].types):
            total = 1 / float(replay.scales[-1, row])
            cells = slice(t.indptr[row], t.indptr[row + 1])
            found = zip(t.indices[cells], t.data[cells].tolist(), strict=True)
            for target, probability in sorted(found, key=lambda cell: -cell[1]):
                yield key, targets.written(targets.types[target]), probability, probability * total

    def history(self, key: str, side: Side, best: int) -> History:
        replay, targets = self._tables[side], self.words[side.other]
        replayed = replay.history(self.words[side].sentences.index[key])
        rounds = [each.probabilities for each in replayed]
        start, curves = 1 / len(targets.types), {}
        for t in reversed(rounds):  # so that the final leaders come first
            for word in np.argsort(-t, kind="stable")[:best].tolist():
                if rounds[0][word] > 0:
                    curve = (start, *(float(each[word]) for each in rounds))
                    curves[targets.written(targets.types[word])] = curve
        return History(curves, tuple(replay.likelihood.tolist()))
