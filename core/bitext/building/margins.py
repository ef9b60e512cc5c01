"""Matching two lists of sentences by margin (Artetxe and Schwenk, 2019).

A high score is not enough to make a translation, because some sentences score well with everything.
So a pair is compared with its *rivals*: the other good matches of each of its two sentences.

    margin = (the pair's score - the mean of its sentences' best scores) / spread

The paper has no spread. It is how far apart the rivals' scores usually lie. All scores are closer
together in a text that the model knows little of, and the spread makes up for that.
"""

from dataclasses import dataclass

import numpy as np

from ..fast.arrays import Floats, Indices

NEAREST = 4  # a sentence's best scores, of which the margin takes the mean
KEPT = 16  # a sentence's best scores, from which the spread is measured
NO_SCORE = -np.inf
_LEAST_SPREAD = 0.01


class Neighbours:
    """For each sentence of one list, its best matches in the other list, best first."""

    def __init__(self, sentences: int) -> None:
        self.places: Indices = np.zeros((sentences, KEPT), np.intp)
        self.scores: Floats = np.full((sentences, KEPT), NO_SCORE, np.float32)

    def add(self, mine: slice, theirs: slice, scores: Floats) -> None:
        """Take in the scores of some of these sentences with some of the other list's."""
        new_places = np.broadcast_to(np.arange(theirs.start, theirs.stop), scores.shape)
        places = np.hstack([self.places[mine], new_places])
        scores = np.hstack([self.scores[mine], scores])
        rows = np.arange(len(scores))[:, None]
        best = np.argpartition(-scores, KEPT - 1, axis=1)[:, :KEPT]
        best = best[rows, np.argsort(-scores[rows, best], axis=1, kind="stable")]
        self.places[mine], self.scores[mine] = places[rows, best], scores[rows, best]


@dataclass(frozen=True)
class UsualRivals:
    """What rivals are usually like. They stand in where a list is too short to have its own."""

    score: float
    spread: float

    @classmethod
    def of(cls, scores: Floats) -> "UsualRivals":
        """Measure them, given the scores of some pairs' sentences, each pair's on the diagonal."""
        rivals = Neighbours(len(scores))
        everything = slice(0, len(scores))
        rivals.add(everything, everything, np.where(np.eye(len(scores)), NO_SCORE, scores))
        best = np.maximum(rivals.scores, scores.min())
        return cls(float(np.median(best[:, :NEAREST])), max(_spread(best), _LEAST_SPREAD))


@dataclass(frozen=True)
class Matching:
    """The pairs in which each sentence is the other's best match, by margin."""

    first: Indices  # (pairs,) places in the first list, rising
    second: Indices
    margins: Floats
    spread: float


def neighbours_in(scores: Floats) -> tuple[Neighbours, Neighbours]:
    """Return both lists' neighbours, given every score as (first list, second list)."""
    rows, columns = (slice(0, size) for size in scores.shape)
    first, second = Neighbours(rows.stop), Neighbours(columns.stop)
    first.add(rows, columns, scores)
    second.add(columns, rows, scores.T)
    return first, second


def match(first: Neighbours, second: Neighbours, usual: UsualRivals) -> Matching:
    """Return the pairs that choose each other. No sentence is in two of them."""
    nearest = (each.scores[:, :NEAREST] for each in (first, second))
    means = [np.where(each == NO_SCORE, usual.score, each).mean(axis=1) for each in nearest]

    spread, both = usual.spread, np.vstack([first.scores, second.scores])
    if min(len(first.scores), len(second.scores)) > KEPT:
        spread = max(_spread(both), usual.spread / 4)

    def choices(mine: Neighbours, my_means: Floats, their_means: Floats) -> tuple[Indices, Floats]:
        margins = (mine.scores - (my_means[:, None] + their_means[mine.places]) / 2) / spread
        rows, best = np.arange(len(margins)), margins.argmax(axis=1)
        return mine.places[rows, best], margins[rows, best]

    chosen, margins = choices(first, means[0], means[1])
    chosen_back, _ = choices(second, means[1], means[0])
    is_mutual = chosen_back[chosen] == np.arange(len(chosen))
    kept = np.flatnonzero(is_mutual & (margins > NO_SCORE))
    return Matching(kept, chosen[kept], margins[kept], spread)


def _spread(scores: Floats) -> float:
    """How far a usual sentence's near rivals lead its far ones. Its best may be no rival at all."""
    return float(np.median(scores[:, 1:NEAREST].mean(axis=1) - scores[:, NEAREST:].mean(axis=1)))
