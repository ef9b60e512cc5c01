"""The decision rule: the best score wins, and a tie is never a right answer.

`scores` is (candidates,) for one query, or (queries, candidates) for many. A candidate that may not
win has a score of minus infinity. `answers` is (queries,): the place of each right candidate.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

TIE = 1e-5  # scores closer than this are equal


def are_best(scores: NDArray[Any]) -> NDArray[np.bool_]:
    """Which candidates have the best score, alone or in a tie. It has the shape of `scores`."""
    best = scores.max(axis=-1, keepdims=True)
    return np.asarray(np.isfinite(scores) & (scores >= best - TIE))


def winners(scores: NDArray[Any]) -> NDArray[np.intp]:
    """The place of each query's winner. In a tie, it is the first of the best."""
    return np.asarray(are_best(scores).argmax(axis=-1))


def margins(scores: NDArray[Any], answers: NDArray[np.intp]) -> NDArray[Any]:
    """(queries,) the right candidate's score minus the best wrong one's."""
    rows = np.arange(len(scores))
    wrong = scores.copy()
    wrong[rows, answers] = -np.inf
    with np.errstate(invalid="ignore"):  # if no candidate may win, the margin is NaN
        return np.asarray(scores[rows, answers] - wrong.max(axis=1))


def are_right(scores: NDArray[Any], answers: NDArray[np.intp]) -> NDArray[np.bool_]:
    """(queries,) whether the right candidate wins without a tie."""
    return margins(scores, answers) > TIE


def rivals_ahead(scores: NDArray[Any], answers: NDArray[np.intp]) -> NDArray[np.intp]:
    """(queries,) how many wrong candidates score at least as well as the right one."""
    right = scores[np.arange(len(scores)), answers]
    return np.asarray((scores >= right[:, None] - TIE).sum(axis=1) - 1)
