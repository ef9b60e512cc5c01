"""Whether any short equation over a story's numbers gives its answer.

This goes through the same `search_stages` as the search for weak labels, but it works out only the
values, in floating point and all at once. A run may have a thousand stories to ask this of before
its page can open.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ..equations import Operator
from ..labels import is_right, search_operands, search_stages
from ..masking import Story

Floats = NDArray[np.float64]

_IN_FLOATS: dict[Operator, Callable[[Floats, Floats], Floats]] = {
    Operator.ADD: np.add,
    Operator.SUBTRACT: np.subtract,
    Operator.MULTIPLY: np.multiply,
    Operator.DIVIDE: np.divide,
    Operator.DIVIDE_DOWN: lambda a, b: np.floor(np.round(a / b, 9)),
    Operator.DIVIDE_UP: lambda a, b: np.ceil(np.round(a / b, 9)),
    Operator.REMAINDER: lambda a, b: a - b * np.floor(np.round(a / b, 9)),
}


def is_reachable(story: Story, answer: Fraction, *, wide: bool) -> bool:
    """Whether `matching_equations` would find anything, given the same arguments."""
    numbers = np.array(list(search_operands(story).values()), float)
    target = float(answer)
    for rows, operators in search_stages(story, wide=wide):
        for size in sorted({len(row) for row in rows}):
            places = np.array([row for row in rows if len(row) == size])  # (rows, operands)
            with np.errstate(all="ignore"):
                values = _values(numbers[places.T], operators)
            gap = np.abs(values[np.isfinite(values)] - target).min(initial=1e300)
            if gap <= 1e-12 * max(1, abs(target)) or is_right(answer + Fraction(gap), answer):
                return True
    return False


def _values(operands: Floats, operators: Sequence[Operator]) -> Floats:
    """From (operands, rows) to (equations, rows), under every bracketing and operator."""
    if len(operands) == 1:
        return operands
    parts = []
    for cut in range(1, len(operands)):
        left, right = _values(operands[:cut], operators), _values(operands[cut:], operators)
        for operator in operators:
            parts.append(_IN_FLOATS[operator](left[:, None], right).reshape(-1, left.shape[1]))
    values = np.concatenate(parts)
    return np.where(np.isfinite(values), values, np.nan)
