"""Multiple-choice options, and matching a program's value to them.

`notation/` holds the details of how options are written.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_lowercase

from ..errors import InputError
from .arithmetic import Value
from .notation.latex import plain_text
from .notation.option_lists import split_options
from .notation.option_values import NONE_OF_THESE, option_value

TOLERANCE = 0.01  # a value matches an option within this share of the larger of the two
MAX_CHARACTERS = 2_000


@dataclass(frozen=True)
class Option:
    """One option: its letter, its text without the label, and its value if it is a number."""

    letter: str
    text: str
    value: Value | None

    @cached_property
    def target(self) -> float | None:
        """The value as a float, for matching."""
        return None if self.value is None else float(self.value)

    @property
    def is_none_of_these(self) -> bool:
        """Whether it says "none of these", or the like."""
        return bool(NONE_OF_THESE.match(plain_text(self.text).lower()))


@dataclass(frozen=True)
class OptionMatch:
    """The option nearest to a value."""

    option: Option
    error: float  # relative: 0 is exact, 1 is far, and above 1 the signs differ
    matches: int  # how many options of different value lie within the tolerance

    @property
    def close(self) -> bool:
        """Whether the value is near enough to count as a match."""
        return self.error <= TOLERANCE


def read_options(written: str | Sequence[str], problem: str = "") -> tuple[Option, ...]:
    """Read ``a ) 1 , b ) 2``, ``(1) 63 (2) 70``, ``1; 2; 3``, a list, or a printed list.

    `problem` is the text of the question, which settles whether "million" is only a unit.
    """
    if sum(map(len, written)) > MAX_CHARACTERS:
        raise InputError(f"The options have more than {MAX_CHARACTERS:,} characters.")
    texts = split_options(written)
    if len(texts) > len(ascii_lowercase):
        raise InputError(f"There are {len(texts)} options; the letters a to z name 26 at most.")
    return tuple(
        Option(letter, text, option_value(text, problem))
        for letter, text in zip(ascii_lowercase, texts, strict=False)
    )


def write_options(options: Sequence[Option]) -> str:
    """The options as MathQA writes them: ``a ) 1 , b ) 2``."""
    return " , ".join(f"{option.letter} ) {option.text}" for option in options)


def relative_error(value: float, target: float) -> float:
    """The distance between two numbers, as a share of the larger one."""
    return abs(value - target) / (max(abs(value), abs(target)) or 1)


def nearest(value: Value, options: Sequence[Option]) -> OptionMatch | None:
    """The option at the least distance, the first on a tie; None when no option is a number."""
    number = float(value)
    # Of several options with one value, the first stands for them all.
    by_value = {option.target: option for option in reversed(options) if option.target is not None}
    if not by_value:
        return None
    _, _, best = min([(abs(number - x), option.letter, x) for x, option in by_value.items()])
    error = relative_error(number, best)
    matches = 0
    if error <= 2 * TOLERANCE:  # otherwise even the nearest is too far for any to match
        matches = sum(relative_error(number, x) <= TOLERANCE for x in by_value)
    return OptionMatch(by_value[best], error, matches)
