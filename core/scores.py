"""An accuracy that carries its sample size and interval."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import nan, sqrt

Z_95 = 1.959964


@dataclass(frozen=True)
class Accuracy:
    right: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[object]) -> "Accuracy":
        marks = [bool(outcome) for outcome in outcomes]
        return cls(sum(marks), len(marks))

    @property
    def value(self) -> float:
        return self.right / self.total if self.total else nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sensible near 0, near 1 and for few items."""
        if not self.total:
            return 0.0, 1.0
        z2 = Z_95**2
        centre = (self.right + z2 / 2) / (self.total + z2)
        half = Z_95 * sqrt(self.right * (1 - self.value) + z2 / 4) / (self.total + z2)
        return max(0.0, centre - half), min(1.0, centre + half)

    def __str__(self) -> str:
        if not self.total:
            return "no items"
        low, high = self.interval
        return f"{self.value:.3f} [{low:.3f}, {high:.3f}] n={self.total}"
