"""The M step: the tables that a corpus's links add up to. It is `hmm.Counts`, for both ways."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from ..corpus.pairs import Side
from ..fast.arrays import Ints, Scores
from ..fast.compiling import in_parallel
from .words import Vocabulary


class Tables:
    """Everything that an E step reads. Whole words come first in each list, then the prefixes.

    `links` is (the corpus's first-side words, its second-side words), and `jumps` goes by the side
    that is explained. The two directions share one table of counts, since they agree on the links.
    """

    def __init__(
        self, vocabularies: Sequence[Vocabulary], links: sparse.csr_array, jumps: Sequence[Scores]
    ) -> None:
        self.vocabularies, self.jumps = vocabularies, jumps
        first, second = (vocabulary.training for vocabulary in vocabularies)

        def shape(prefix: int) -> tuple[int, int]:
            rows, columns = (len(each.occurrences[prefix]) for each in vocabularies)
            return rows, columns

        words = _merged(links, first.sentences.ids, second.sentences.ids, shape(0))

        def prefix_table(prefix: int) -> sparse.csr_array:
            return _merged(words[:-1], first.forms[prefix], second.forms[prefix], shape(prefix))

        self.together = [words, *in_parallel(prefix_table, range(1, len(first.forms)))]
        by_word = words.sum(axis=1, dtype=np.float64), words.sum(axis=0, dtype=np.float64)
        self.links = [vocabularies[side].by_form(by_word[side][:-1]) for side in Side]
        self._all_links = float(by_word[0].sum())

    def link_rate(self, side: Side) -> float:
        """How many links an average word of that side has."""
        return self._all_links / self.vocabularies[side].words


def _merged(
    counts: sparse.csr_array, rows: Ints, columns: Ints, shape: tuple[int, int]
) -> sparse.csr_array:
    """Give each row and each column a new number, and add up the counts that then coincide."""
    renamed = sparse.csr_array(
        (counts.data, columns[counts.indices], counts.indptr), shape=(len(rows), shape[1])
    )
    places = np.ones(len(rows), np.float32), rows, np.arange(len(rows) + 1, dtype=np.int32)
    return sparse.csc_array(places, shape=(shape[0], len(rows))).tocsr() @ renamed
