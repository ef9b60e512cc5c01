"""An accuracy that carries its sample size and interval."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import nan, sqrt

Z_95 = 1.959964  # 95% of a normal distribution lies within this many standard deviations


@dataclass(frozen=True)
class Accuracy:
    """How many items were right, of how many."""

    right: int
    total: int

    @classmethod
    def of(cls, outcomes: Iterable[object]) -> "Accuracy":
        """The accuracy of outcomes that are true where an item was right."""
        marks = [bool(outcome) for outcome in outcomes]
        return cls(sum(marks), len(marks))

    @property
    def value(self) -> float:
        """The share that was right, or NaN for no items."""
        return self.right / self.total if self.total else nan

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval, which stays sensible near 0, near 1 and for few items."""
        if not self.total:
            return 0.0, 1.0
        z_squared = Z_95**2
        centre = (self.right + z_squared / 2) / (self.total + z_squared)
        spread = sqrt(self.right * (1 - self.value) + z_squared / 4)
        half = Z_95 * spread / (self.total + z_squared)
        return max(0.0, centre - half), min(1.0, centre + half)

    def __str__(self) -> str:
        if not self.total:
            return "no items"
        low, high = self.interval
        return f"{self.value:.3f} [{low:.3f}, {high:.3f}] n={self.total}"
