"""IBM Model 1 on the aligner's own words, to set beside it: the same pairs, without word order."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...progress import Progress, silent
from ..corpus.pairs import Pair, Side
from ..fast import em
from ..fast.arrays import Floats, Ints, batches
from ..models.classic import FLOOR, ROUNDS, WordTable, matrices
from .blocks import are_too_long
from .links import PairAlignment
from .model import TrainingText

_PAIRS_AT_ONCE = 256


class Model1Aligner:
    """The model of `ibm1.py`, in both directions. It has none of the additions in `hmm.py`.

    Give it an aligner's `text`. Its links then count the same words as that aligner's.
    """

    def __init__(
        self, text: TrainingText, progress: Progress = silent, links_in_memory: float = np.inf
    ) -> None:
        self._text, self._tables = text, []
        for side in Side:

            def report(done: int, likelihood: float, before: int = side * ROUNDS) -> None:
                progress("Training IBM Model 1", before + done, len(Side) * ROUNDS)

            sources, targets = text.sentences[side.other], text.sentences[side]
            _, scales = em.fit(*matrices(sources, targets), ROUNDS, links_in_memory, report)
            self._tables.append(WordTable(sources, targets, scales))

    def align(self, pairs: Sequence[Pair]) -> Iterator[PairAlignment]:
        """The posteriors of each pair, in order, whether training saw it or not. It has no score.

        Use `LinkRule.INTERSECTION`, or one of the directions, to show Model 1 as it is taught.
        """
        for part in batches(len(pairs), _PAIRS_AT_ONCE):
            yield from self._align(pairs[part])

    def _align(self, pairs: Sequence[Pair]) -> Iterator[PairAlignment]:
        texts = [self._text.number([pair.text(side) for pair in pairs], side) for side in Side]
        known: list[Ints] = []  # each type's number in training, or -1
        for side in Side:
            numbers = texts[side].forms[0]
            known.append(np.where(numbers < len(self._text.sentences[side].types), numbers, -1))
        tables = [self._tables[side].lookup(known[side.other], known[side]) for side in Side]

        def shares(place: int, side: Side) -> Floats:
            """(source words, target words), where the targets are of `side`."""
            (table, null), targets = tables[side], texts[side].sentences.words(place)
            t = table[texts[side.other].sentences.words(place)][:, targets].toarray()
            return np.asarray(t / (t.sum(axis=0) + null[targets] + FLOOR), np.float32)

        nothing = np.zeros((0, 0), np.float32)
        for place, is_too_long in enumerate(are_too_long(texts).tolist()):
            both = nothing, nothing
            if not is_too_long:
                both = shares(place, Side.QUERY).T, shares(place, Side.CANDIDATE)
            yield PairAlignment(pairs[place], self._text.tokenisers, both, is_too_long=is_too_long)
