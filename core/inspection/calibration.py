"""Whether a run's confidence means what it says, and what is gained by answering only when sure."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..scores import Accuracy
from ..storage.runs import Run

BINS = 5
_MOST_POINTS = 100


@dataclass(frozen=True)
class ConfidenceGroup:
    """Some cases of a run, with a confidence that stands for them."""

    confidence: float
    accuracy: Accuracy


@dataclass(frozen=True)
class Calibration:
    """How a run's confidence compares with its accuracy."""

    model: str
    total: int  # cases that have a confidence
    error: float  # the mean gap between confidence and accuracy, over the bins
    bins: tuple[ConfidenceGroup, ...]  # as equal in size as ties allow, with their mean confidence
    coverage: tuple[ConfidenceGroup, ...]  # the cases of at least each confidence, from few to all

    def at(self, share: float) -> ConfidenceGroup:
        """The smallest group of `coverage` that holds this share of the cases."""
        return next(group for group in self.coverage if group.accuracy.total >= share * self.total)

    def __str__(self) -> str:
        stated = sum(group.confidence * group.accuracy.total for group in self.bins) / self.total
        half, whole = self.at(0.5).accuracy, self.at(1).accuracy
        return (
            f"{self.model} claims {stated:.1%} on average and is right on {whole.value:.1%}; its "
            f"calibration error is {self.error:.3f}. On its surest {half.total / self.total:.0%} "
            f"of the cases it is right on {half.value:.1%}."
        )


def calibrate(run: Run) -> Calibration | None:
    """The calibration of a run, or None if it states no confidence.

    Cases of equal confidence always stay in one group.
    """
    rated = run.items.loc[run.items["confidence"].notna(), ["confidence", "correct"]]
    if rated.empty:
        return None
    items = rated.sort_values("confidence", ignore_index=True)
    bins = _bins(items)
    # The expected calibration error: each bin's gap, weighted by its share of the cases.
    gaps = (abs(group.confidence * group.accuracy.total - group.accuracy.right) for group in bins)
    return Calibration(run.model, len(items), sum(gaps) / len(items), bins, _coverage(items))


def _bins(items: pd.DataFrame) -> tuple[ConfidenceGroup, ...]:
    places = items["confidence"].rank(method="average") - 1
    return tuple(
        ConfidenceGroup(float(part["confidence"].mean()), Accuracy.of(part["correct"]))
        for _, part in items.groupby(places * BINS // len(items))
    )


def _coverage(items: pd.DataFrame) -> tuple[ConfidenceGroup, ...]:
    """Ever larger groups of the surest cases. `items` has the least sure first."""
    confidence = items["confidence"].to_numpy(float)[::-1]
    right_so_far = items["correct"].to_numpy(bool)[::-1].cumsum()
    # A group may end only where the confidence falls. Take the first such size after each step.
    sizes = np.append(np.flatnonzero(np.diff(confidence)) + 1, len(items))
    steps = np.ceil(np.arange(1, _MOST_POINTS + 1) * len(items) / _MOST_POINTS)
    return tuple(
        ConfidenceGroup(float(confidence[size - 1]), Accuracy(int(right_so_far[size - 1]), size))
        for size in np.unique(sizes[np.searchsorted(sizes, steps)]).tolist()
    )
