"""`hmm`'s lexicon: the links that both directions agree on in the training pairs, added up."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from ...progress import Progress
from ..corpus.pairs import Corpus, Side
from ..fast.arrays import Ints, Scores, for_cells
from ..models.base import Scorer
from .entries import Form, Translation, Translations, WordError
from .source import Counted, LexiconSource
from .wordlist import Wordlist

if TYPE_CHECKING:
    from ..aligner.model import Aligner


class AlignerLexicon(LexiconSource):
    """A translation's probability is its share of the word's links. Punctuation is left out."""

    def __init__(self, scorer: Scorer, corpus: Corpus, aligner: "Aligner") -> None:
        self._aligner = aligner
        self.words = [Wordlist(scorer, corpus, side, aligner.text.sentences[side]) for side in Side]
        self._is_word = [each.training.is_word for each in aligner.text.vocabularies]

    def translations(self, keys: set[str], side: Side) -> tuple[Translations, int]:
        (key,) = keys
        mine, theirs = self.words[side], self.words[side.other]
        places = np.flatnonzero(mine.sentences.ids == mine.sentences.index[key])
        links = self._aligner.links
        rows = links[places] if side is Side.QUERY else links[:, places].T.tocsr()
        types, pairs = (
            theirs.sentences.ids[rows.indices],
            for_cells(rows, mine.sentences.owners[places]),
        )
        # (their types, pairs); the links of a word that stands twice in a pair are added up
        shape = len(theirs.types), len(mine.sentences)
        by_pair = sparse.csr_array((rows.data, (types, pairs)), shape=shape, dtype=np.float64)
        counts = by_pair.sum(axis=1) * self._is_word[side.other]
        best, total = _best_first(counts), float(counts.sum())
        if len(best) == 0:
            problem = f"No word is linked to {mine.written(key)[:60]!r} in the training pairs."
            raise WordError(problem, (near for near in mine.near(key) if mine.key_of(near) != key))
        found = [theirs.types[word] for word in best.tolist()]

        def make(place: int) -> Translation:
            row = by_pair[[best[place]]]
            word, count = theirs.written(found[place]), float(counts[best[place]])
            support = dict(zip(row.indices.tolist(), row.data.tolist(), strict=True))
            form = Form(word, found[place], count, (0, len(word)))
            return Translation(word, count / total, count, (form,), support)

        return Translations(make, found, range(len(found))), 0

    def everything(self, side: Side, smallest: float, progress: Progress) -> Iterator[Counted]:
        table, theirs = self._aligner.tables.together[0], self.words[side.other]
        table = (table if side is Side.QUERY else table.T).tocsr().sorted_indices()
        for row in np.flatnonzero(self._is_word[side]).tolist():
            cells = slice(table.indptr[row], table.indptr[row + 1])
            types = table.indices[cells]
            counts = table.data[cells].astype(np.float64) * self._is_word[side.other][types]
            total = float(counts.sum())
            for place in _best_first(counts).tolist():
                count = float(counts[place])
                if count / total < smallest:
                    break
                translation = theirs.written(theirs.types[types[place]])
                yield self.words[side].types[row], translation, count / total, count


def _best_first(counts: Scores) -> Ints:
    """The places of the counts above 0, from the largest down."""
    return np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].astype(np.int32)
