"""Whether a run's confidence means what it says, and what is gained by answering only when sure."""

from dataclasses import dataclass

import numpy as np

from ..scores import Accuracy
from ..storage.runs import Run

BINS = 5
_MOST_POINTS = 100


@dataclass(frozen=True)
class Group:
    confidence: float
    accuracy: Accuracy


@dataclass(frozen=True)
class Calibration:
    model: str
    total: int  # cases that have a confidence
    error: float  # the mean gap between confidence and accuracy, over the bins
    bins: tuple[Group, ...]  # as equal in size as ties allow, each with its mean confidence
    coverage: tuple[Group, ...]  # the cases of at least each confidence, from few to all

    def at(self, share: float) -> Group:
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
    """None for a run that states no confidence. Cases of equal confidence are never parted."""
    rated = run.items.loc[run.items["confidence"].notna(), ["confidence", "correct"]]
    if not (total := len(rated)):
        return None
    items = rated.sort_values("confidence", ignore_index=True)
    places = items["confidence"].rank(method="average") - 1
    bins = tuple(
        Group(float(part["confidence"].mean()), Accuracy(int(part["correct"].sum()), len(part)))
        for _, part in items.groupby(places * BINS // total)
    )
    confidence = items["confidence"].to_numpy(float)[::-1]
    right = items["correct"].to_numpy(bool)[::-1].cumsum()
    ends = np.append(np.flatnonzero(np.diff(confidence)) + 1, total)
    wanted = np.ceil(np.arange(1, _MOST_POINTS + 1) * total / _MOST_POINTS)
    coverage = tuple(
        Group(float(confidence[end - 1]), Accuracy(int(right[end - 1]), int(end)))
        for end in np.unique(ends[np.searchsorted(ends, wanted)])
    )
    error = sum(abs(g.confidence * g.accuracy.total - g.accuracy.right) for g in bins) / total
    return Calibration(run.model, total, error, bins, coverage)
