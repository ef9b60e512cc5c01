"""A number as it stands in a story."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Quantity:
    """A number's value, and the characters from `start` up to `end` that state it."""

    start: int
    end: int
    value: Fraction
    after: str = ""  # words that the span swallowed: "twice" is masked as "n0 times"
    note: str = ""  # how it was read, where a reader might doubt it
    is_clock_time: bool = False  # then its value is minutes after midnight
