"""The chance that an answer is right: logistic regression on what the beams say about it.

A model's own probability is too sure of itself, and says nothing of a filter's rescue. The weights
are fitted on stories that the model was not trained on, and stored with it.
"""

import math
from collections.abc import Sequence
from dataclasses import astuple, dataclass

LOW = 0.6
BASIC_EVIDENCE = 4  # a fit on few stories uses only this many fields of `Evidence`


@dataclass(frozen=True)
class Evidence:
    """Stored weights go by the order of these fields, so a new one must come last."""

    odds: float  # log-odds of the answer among all equations
    odds_among_kept: float  # and among those that the filter kept
    leaves_numbers: bool
    is_long: bool  # three operands or more
    odds_before_checks: float  # as the model gave them, before the verifier
    verifier_score: float
    log_operands: float
    log_numbers: float  # in the story
    log_words: float
    repeats_numbers: bool
    has_unexplained_constants: bool


def log_odds(probability: float) -> float:
    """log(p / (1 - p)), kept finite near 0 and 1."""
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def confidence(evidence: Evidence, weights: Sequence[float]) -> float:
    """The chance of being right. `weights` has one for each of the first fields of `evidence`,
    and then the bias. Without any weights, this is the model's own probability."""
    *slopes, bias = weights or (1, 0)
    total = bias + sum(x * slope for x, slope in zip(astuple(evidence), slopes, strict=False))
    return 1 / (1 + math.exp(-total))
