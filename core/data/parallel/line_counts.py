"""Finding where two files that should match line for line fall out of step.

A sentence and its translation are of like length (Gale and Church, 1993). So the likeliest place is
the one that leaves the least mismatch in length, once the lines after it are moved back into step.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray


def first_line_out_of_step(left: Sequence[str], right: Sequence[str]) -> int | None:
    """Return the line, from 1, at which two lists of lines seem to part, or None if they do not."""
    lengths = (np.array([len(text) for text in texts]) for texts in (left, right))
    short, long = sorted(lengths, key=len)
    extra_lines = len(long) - len(short)
    long_start = long[: len(short)]

    # Both have as many sentences, but an empty line stands in only one of them.
    empty_on_one_side = np.flatnonzero((short == 0) != (long_start == 0))
    if len(empty_on_one_side) and np.count_nonzero(short) == np.count_nonzero(long):
        filled = (short > 0) & (long_start > 0)
        as_they_are = _mismatch(short[filled], long_start[filled])
        closed_up = _mismatch(short[short > 0], long[long > 0])
        if extra_lines or not filled.any() or closed_up.mean() < as_they_are.mean():
            return int(empty_on_one_side[0]) + 1
    if not extra_lines:
        return None

    # One has more sentences: match lines from the top before the place, and from the end after it.
    cost = _mismatch(short, long_start) - _mismatch(short, long[extra_lines:])
    return int(np.argmin(np.cumsum([0, *cost]))) + 1


def _mismatch(first: NDArray[np.int_], second: NDArray[np.int_]) -> NDArray[np.float64]:
    """How far each pair's log length ratio lies from that of the two texts as a whole."""
    ratios = np.log((first + 5) / (second + 5))
    distances: NDArray[np.float64] = np.abs(ratios - np.log((first.sum() + 5) / (second.sum() + 5)))
    return distances
