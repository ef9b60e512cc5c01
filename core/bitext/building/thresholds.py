"""The margin from which a mined pair is accepted.

It is fitted on pairs that the model was not trained on. They are dealt into two lists in which half
of the sentences have a translation, and the margin with the best F1 is taken.

A person's lists may hold far fewer translations, and then most of what passes would be luck. So the
held-out pairs also show which margins arise by luck, and the threshold rises as far as needed.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from ..fast.arrays import Floats
from .margins import Matching, UsualRivals, match, neighbours_in

MOST_WRONG = 0.3  # the share of the accepted pairs that luck may be expected to explain
_SENTENCES = 10_000  # lists are dealt until the shorter ones hold about so many in all
_MOST_DEALS = 200


@dataclass(frozen=True)
class MarginScale:
    """What held-out pairs say about one model's margins."""

    rivals: UsualRivals
    # These defaults are about what Axolotl gives. They serve a model that has too few pairs.
    threshold: float = 1.5
    lucky_median: float = 0.75  # the margin of two sentences that choose each other by luck
    lucky_deviation: float = 0.9  # of the log of that margin

    def expected_wrong(self, margins: Floats, thresholds: Floats) -> Floats:
        """For each threshold, about how many of these margins reach it by luck."""
        # Half of the lucky margins lie below their median, and few of the true ones (Storey, 2002).
        lucky = min(2 * np.count_nonzero(margins <= self.lucky_median) + 1, len(margins))
        logs = np.log(np.maximum(thresholds, 1e-6) / self.lucky_median)
        return np.asarray(lucky * ndtr(-logs / self.lucky_deviation))

    def threshold_for(self, margins: Floats) -> float:
        """The fitted threshold, raised until luck explains little of what these margins pass."""
        passing = np.sort(margins[margins >= self.threshold])
        accepted = np.arange(len(passing), 0, -1)
        is_sound = self.expected_wrong(margins, passing) <= MOST_WRONG * accepted
        if len(passing) == 0 or is_sound[0]:
            return self.threshold
        if not is_sound.any():
            return round(float(passing[-1]) + 0.01, 2)
        return math.floor(100 * float(passing[is_sound.argmax()])) / 100


def fit(scores: Floats, sizes: tuple[int, int]) -> MarginScale:
    """Return the scale for two lists of these sizes.

    `scores` has each held-out sentence's score with each translation, its own on the diagonal.
    """
    rivals = UsualRivals.of(scores)
    mixed, shared = _match_random_lists(scores, sizes, rivals, translated=0.5)
    margins = np.concatenate([each.margins for each in mixed])
    is_right = np.concatenate([(m.first == m.second) & (m.first < shared) for m in mixed])
    unrelated, _ = _match_random_lists(scores, sizes, rivals, translated=0)
    lucky = np.concatenate([each.margins for each in unrelated])

    # The upper half of the lucky margins is close to a log-normal distribution.
    median, high = np.maximum(np.quantile(lucky, [0.5, 0.9]), 0.01)
    return MarginScale(
        rivals,
        _best_threshold(margins, is_right, shared * len(mixed)),
        float(median),
        max(float(np.log(high / median) / ndtri(0.9)), 0.1),
    )


def _match_random_lists(
    scores: Floats, sizes: tuple[int, int], rivals: UsualRivals, translated: float
) -> tuple[list[Matching], int]:
    """Deal two lists again and again, and match them. `translated` is a share of the shorter one.

    Returns the matchings, and how many sentences at the start of both lists translate each other.
    """
    # The best threshold falls as lists grow, so they come as near to `sizes` as the pairs allow.
    pairs = len(scores)
    shrink = min(1.0, pairs / (sum(sizes) - translated * min(sizes)))
    height, width = (min(max(int(size * shrink), 1), pairs - 1) for size in sizes)
    shared = math.ceil(translated * min(height, width))

    random, matchings = np.random.default_rng(0), []
    for _ in range(min(_SENTENCES // min(height, width) + 1, _MOST_DEALS)):
        order = random.permutation(pairs)
        rows, columns = order[:height], np.append(order[:shared], order[height:])[:width]
        matchings.append(match(*neighbours_in(scores[np.ix_(rows, columns)]), rivals))
    return matchings, shared


def _best_threshold(margins: Floats, is_right: Floats, translations: int) -> float:
    """The middle of the thresholds whose F1 is nearly the best. The very best is partly luck."""
    order = np.argsort(-margins)
    f1 = 2 * np.cumsum(is_right[order]) / (np.arange(1, len(order) + 1) + translations)
    good = margins[order][f1 >= f1.max() - 0.005]
    return round(max(float(good[0] + good[-1]) / 2, 0.01), 2)
