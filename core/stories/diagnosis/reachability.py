"""Whether any short equation over a story's numbers gives its answer.

This covers the equations of `labels.matching_equations`, but only their values, in floating point
and all at once. A run may have a thousand stories to ask this of before its page can open.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

from ..labels import MAX_OPERANDS_OF_WIDE_SEARCH, is_right
from ..masking import Story

Floats = NDArray[np.float64]
Operators = Sequence[Callable[[Floats, Floats], Floats]]

_BASIC: Operators = (np.add, np.subtract, np.multiply, np.divide)
_ALL: Operators = (
    *_BASIC,
    lambda a, b: np.floor(np.round(a / b, 9)),
    lambda a, b: np.ceil(np.round(a / b, 9)),
    lambda a, b: a - b * np.floor(np.round(a / b, 9)),
)


def is_reachable(story: Story, answer: Fraction, *, wide: bool) -> bool:
    own = range(len(story.numbers))
    implied = list(dict.fromkeys(constant.value for constant in story.constants))
    implied = implied[: max(0, MAX_OPERANDS_OF_WIDE_SEARCH - len(own))]
    numbers, target = np.array([*story.numbers, *implied], float), float(answer)
    searches: list[tuple[Iterable[tuple[int, ...]], Operators]]
    searches = [(product(own, repeat=size), _BASIC) for size in (1, 2, 3)]
    if wide:
        sizes = (2, 3) if len(numbers) <= MAX_OPERANDS_OF_WIDE_SEARCH else (2,)
        searches += [(permutations(range(len(numbers)), size), _ALL) for size in sizes]
        searches += [(permutations(own, 4), _BASIC)] if len(own) <= 5 else []
    for places, operators in searches:
        if rows := [row for row in places if min(row) < len(own)]:
            with np.errstate(all="ignore"):
                values = _values(numbers[np.array(rows).T], operators)
            gap = np.abs(values[np.isfinite(values)] - target).min(initial=1e300)
            if gap <= 1e-12 * max(1, abs(target)) or is_right(answer + Fraction(gap), answer):
                return True
    return False


def _values(operands: Floats, operators: Operators) -> Floats:
    """From (operands, rows) to (equations, rows), under every bracketing and operator."""
    if len(operands) == 1:
        return operands
    parts = []
    for cut in range(1, len(operands)):
        left, right = _values(operands[:cut], operators), _values(operands[cut:], operators)
        parts += [apply(left[:, None], right).reshape(-1, left.shape[1]) for apply in operators]
    values = np.concatenate(parts)
    return np.where(np.isfinite(values), values, np.nan)
