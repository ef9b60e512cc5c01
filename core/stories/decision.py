"""The decision rule: which beam gives the answer.

It is the first beam that the filter keeps. If the filter keeps none, it is the first that has a
value. The solver uses this rule, and so does the Errors page when it tries another filter.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def best_beams(is_kept: ArrayLike, has_value: ArrayLike) -> NDArray[Any]:
    """The rank of the beam that answers, for many stories at once.

    Both arguments are (stories, beams), with the likeliest beam first. A story none of whose beams
    has a value gets rank 0.
    """
    standing = np.where(is_kept, 2, np.where(has_value, 1, 0))
    return np.asarray(standing.argmax(axis=1))  # among equals, argmax takes the first


def best_beam(is_kept: list[bool], has_value: list[bool]) -> int | None:
    """The rank of the beam that answers one story, or None if no beam has a value."""
    if not any(has_value):
        return None
    return int(best_beams([is_kept], [has_value])[0])
