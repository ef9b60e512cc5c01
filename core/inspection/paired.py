"""Two models on the same cases: who is right, and whether the difference could be chance.

The test is McNemar's (1947) in its exact form. The interval of the difference is Newcombe's (1998,
method 10), which joins the two Wilson intervals and allows for their correlation.
"""

from dataclasses import dataclass
from math import sqrt

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from ..scores import Accuracy

LEVEL = 0.05


@dataclass(frozen=True)
class PairedTest:
    """How many cases both get right, only the first, only the second, and neither."""

    both: int
    first: int
    second: int
    neither: int

    @classmethod
    def of(cls, first: ArrayLike, second: ArrayLike) -> "PairedTest":
        """The counts, from whether each of two models is right on each case."""
        a, b = np.asarray(first, bool), np.asarray(second, bool)
        return cls(*(int(cell.sum()) for cell in (a & b, a & ~b, ~a & b, ~a & ~b)))

    @property
    def total(self) -> int:
        """The number of cases."""
        return self.both + self.first + self.second + self.neither

    @property
    def accuracies(self) -> tuple[Accuracy, Accuracy]:
        """The accuracy of the first model, and of the second."""
        first, second = self.both + self.first, self.both + self.second
        return Accuracy(first, self.total), Accuracy(second, self.total)

    @property
    def difference(self) -> float:
        """The first accuracy minus the second."""
        return (self.first - self.second) / self.total

    @property
    def p_value(self) -> float:
        """The chance that a fair coin splits the disagreements at least this unevenly."""
        split = self.first + self.second
        if not split:
            return 1.0
        one_tail = float(bdtr(min(self.first, self.second), split, 0.5))  # the binomial CDF
        return min(1.0, 2 * one_tail)

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the difference."""
        a, b = self.accuracies
        # The correlation of the two models' results (phi), with Newcombe's continuity correction.
        excess = float(self.both * self.neither - self.first * self.second)
        if excess > 0:
            excess = max(excess - self.total / 2, 0)
        margins = a.right * (a.total - a.right) * b.right * (b.total - b.right)
        correlation = excess / sqrt(margins) if margins else 0.0

        def reach(one: float, other: float) -> float:
            return sqrt(max(one**2 - 2 * correlation * one * other + other**2, 0))

        return (
            self.difference - reach(a.value - a.interval[0], b.interval[1] - b.value),
            self.difference + reach(a.interval[1] - a.value, b.value - b.interval[0]),
        )

    def headline(self, first: str, second: str) -> str:
        """The verdict in a sentence, for two models of these names."""
        if not self.first + self.second:
            return f"{first} and {second} are right on exactly the same cases."
        if self.first == self.second:
            return f"{first} and {second} are level."
        ahead, behind = (first, second) if self.difference > 0 else (second, first)
        if self.p_value < LEVEL:
            return f"{ahead} is better than {behind} on this set."
        return f"{ahead} is ahead of {behind}, but that could be chance."

    def explanation(self, first: str, second: str) -> str:
        """The difference, its interval and the test, in plain words."""
        low, high = self.interval
        said = (
            f"The difference, {first} minus {second}, is {points(self.difference)} percentage "
            f"points (95% interval {points(low)} to {points(high)})."
        )
        split = self.first + self.second
        if not split:
            return said
        if self.p_value < 0.001:
            often = "less than once in 1,000 tries"
        elif self.p_value < 0.1:
            often = f"in {self.p_value:.1%} of tries"
        else:
            often = f"in {self.p_value:.0%} of tries"
        return (
            f"{said} Only one of them is right on {split:,} of the {self.total:,} cases: {first} "
            f"on {self.first:,}, and {second} on {self.second:,}. Two equally good models would "
            f"split those at least as unevenly {often} "
            f"(exact McNemar test, p {p_text(self.p_value)})."
        )


def points(difference: float) -> str:
    """A difference of two shares in percentage points, with its sign: 0.031 is +3.1."""
    return f"{100 * difference:+z.1f}".replace("-", "−")


def p_text(p: float) -> str:
    """What follows “p” in a report: “= 0.042” or “< 0.001”."""
    return "< 0.001" if p < 0.001 else f"= {p:.3f}"
