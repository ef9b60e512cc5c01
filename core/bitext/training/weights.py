"""Fitting the signal weights, and the confidence, on held-out queries.

Everything here takes `signals` (queries, candidates, signals) and `answers` (queries,).
"""

from itertools import product

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from ..decision import are_right
from ..fast.arrays import Floats, Indices, Scores

GRID = (0.0, 0.1, 0.2, 0.3, 0.5, 0.75, 1.0)
_RIVALS = 100  # the softmax looks at this many of each query's best candidates
_PULL = 2.0  # towards the starting weights; it matters only when queries are few


def search_grid(signals: Floats, answers: Indices) -> tuple[float, ...]:
    """The first signal at 1 and the rest from `GRID`: most right, then the smallest sum."""

    def merit(weights: tuple[float, ...]) -> tuple[int, float]:
        return int(are_right(signals @ np.array(weights), answers).sum()), -sum(weights)

    return max(((1.0, *rest) for rest in product(GRID, repeat=signals.shape[-1] - 1)), key=merit)


def fit_softmax(signals: Floats, answers: Indices, start: tuple[float, ...]) -> tuple[float, ...]:
    """The weights, none negative, under which the right candidates are likeliest."""
    prior = np.array(start)

    def closest(own: Floats, answer: int) -> Scores:
        gaps = own - own[answer]  # (candidates, signals)
        scores = gaps @ prior
        scores[answer] = np.inf  # the right one comes first
        return np.asarray(gaps[np.argsort(-scores)[:_RIVALS]] * prior)

    rivals = np.array([closest(*each) for each in zip(signals, answers, strict=True)])

    def loss(factors: Scores) -> tuple[float, Scores]:
        """The loss and its gradient, with each starting weight multiplied by its factor."""
        logs = log_softmax(rivals @ factors, axis=1)
        gradient = np.einsum("qc,qcs->s", np.exp(logs), rivals) + 2 * _PULL * (factors - 1)
        return -logs[:, 0].sum() + _PULL * ((factors - 1) ** 2).sum(), gradient

    fitted = minimize(loss, np.ones(len(prior)), jac=True, bounds=[(0, None)] * len(prior))
    return tuple(np.round(fitted.x * prior, 2).tolist())


def fit_sharpness(scores: Scores, answers: Indices) -> float:
    """Temperature scaling (Guo et al., 2017), held near 1 when there is little to go on."""

    def loss(log_sharpness: float) -> float:
        logs = log_softmax(scores * np.exp(log_sharpness), axis=1)
        return float(log_sharpness**2 - logs[np.arange(len(answers)), answers].sum())

    return round(float(np.exp(minimize_scalar(loss, bounds=(-4, 4), method="bounded").x)), 3)
