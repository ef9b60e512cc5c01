"""Which operands can make a value: every short equation at once, in floating point.

Exact fractions are slow, so the search for labels asks here first which rows are worth trying.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from ..equations import Operator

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


def rows_that_reach(
    numbers: Sequence[Fraction],
    rows: Sequence[tuple[int, ...]],
    operators: Sequence[Operator],
    target: Fraction,
    tolerance: Fraction,
) -> list[tuple[int, ...]]:
    """The rows for which some equation comes within `tolerance` of `target`.

    A row holds places in `numbers`: the operands of an equation, from left to right.
    """
    floats = np.array(numbers, dtype=float)
    slack = float(tolerance) + 1e-12 * max(1, abs(float(target)))
    reaching = []
    for size in sorted({len(row) for row in rows}):
        alike = [row for row in rows if len(row) == size]
        with np.errstate(all="ignore"):
            values = _values(floats[np.array(alike).T], operators)
        is_near = np.asarray((np.abs(values - float(target)) <= slack).any(axis=0))
        reaching += [row for row, near in zip(alike, is_near, strict=True) if near]
    return reaching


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
