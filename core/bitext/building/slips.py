"""Finding the stretches of a corpus in which one side has slipped by a line.

One lost line puts every later sentence beside its neighbour's translation. So each sentence is
tried with three translations: the one before, its own, and the one after. A slip is seldom alone,
and the Viterbi algorithm finds the likeliest choice for all the lines together.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..corpus.pairs import Pair
from ..fast.arrays import Indices, Scores
from ..models.surface import log_lengths

OFFSETS = (0, -1, 1)  # where a sentence's translation may stand, counted from its own line
SURE = 5.0  # one line's log odds count up to this much
CHANGE_BY_WORDS = 4.5  # the log odds against the offset changing from one line to the next
CHANGE_BY_LENGTHS = 12.0  # higher, since lengths alone mislead more often
_LEAST_DEVIATION = 0.1


def likeliest_offsets(evidence: Scores, cost_of_change: float) -> Indices:
    """Return each line's offset, given the log odds of a translation as (lines, `OFFSETS`)."""
    evidence = np.clip(evidence, -SURE, SURE)
    evidence[0, OFFSETS.index(-1)] = evidence[-1, OFFSETS.index(1)] = -np.inf  # no such lines
    changes = cost_of_change * (1 - np.eye(len(OFFSETS)))
    # Forward: for each offset, the best way to reach it, and the offset that came before.
    best, came_from = -changes[0], np.zeros(evidence.shape, np.intp)
    for line, odds in enumerate(evidence):
        ways = best[:, None] - changes
        came_from[line] = ways.argmax(axis=0)
        best = ways.max(axis=0) + odds
    # Back: follow the best way from the last line to the first.
    offsets, choice = np.zeros(len(evidence), np.intp), int(best.argmax())
    for line in reversed(range(len(evidence))):
        offsets[line] = OFFSETS[choice]
        choice = came_from[line, choice]
    return offsets


def offsets_by_length(pairs: Sequence[Pair]) -> Indices:
    """Return each pair's offset from lengths alone (Gale and Church, 1993). It finds long slips.

    A model that learnt from a long slip would know nothing, so this comes before any training.
    """
    first = log_lengths([pair.query for pair in pairs])
    second = log_lengths([pair.translation for pair in pairs])
    ratios = np.stack([np.roll(second, -offset) - first for offset in OFFSETS], axis=1)
    ratios -= np.median(ratios[:, 0])
    related = min(deviation(column) for column in ratios.T)
    unrelated = max(float(np.hypot(first.std(), second.std())), related)

    def log_density(width: float) -> Scores:
        """That of Student's t, whose wide tails allow for a loose translation."""
        return np.asarray(-2 * np.log1p((ratios / width) ** 2 / 3) - np.log(width), np.float64)

    return likeliest_offsets(log_density(related) - log_density(unrelated), CHANGE_BY_LENGTHS)


def deviation(distances: NDArray[np.floating]) -> float:
    """Return a standard deviation that a few wild values do not change, from distances to 0."""
    return max(1.48 * float(np.median(np.abs(distances))), _LEAST_DEVIATION)


def moved(pairs: Sequence[Pair], place: int, offset: int) -> Pair:
    """Return the sentence at `place` with the translation that stands `offset` lines from it."""
    return Pair(pairs[place].query, pairs[(place + offset) % len(pairs)].translation)
