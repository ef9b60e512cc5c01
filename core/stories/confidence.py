"""The chance that an answer is right: logistic regression on what the beams say about it.

A model's own probability is too sure of itself, and says nothing of a filter's rescue. The weights
are fitted on stories that the model was not trained on, and stored with it.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

LOW = 0.6


@dataclass(frozen=True)
class Evidence:
    odds: float  # log-odds of the answer among all equations
    odds_among_kept: float  # and among those that the filter kept
    leaves_numbers: bool
    is_long: bool  # three operands or more


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def confidence(evidence: Evidence, weights: Sequence[float]) -> float:
    """`weights` ends with the bias. Without any, this is the model's own probability."""
    terms = zip((*astuple(evidence), 1), weights or (1, 0, 0, 0, 0), strict=True)
    return 1 / (1 + math.exp(-sum(value * weight for value, weight in terms)))
