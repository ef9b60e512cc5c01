"""Fitting the verifier and the confidence, on stories that the model was not trained on."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from ...errors import InputError
from ...progress import Progress
from ...scores import Accuracy
from ..confidence import BASIC_EVIDENCE
from ..datasets.public import Problem
from ..filters import Filter
from ..labels import is_right
from ..models.proposals import Model, Proposal, Search
from ..models.verifier import CHECKS, Verifier
from ..solution import Solution, decide
from ..solver import solve_each

VERIFIER_PENALTY = 0.5  # on the squared weights, so that a rare check gets no wild one
FULL_EVIDENCE_FROM = 500  # stories; with fewer, so many weights would be fitted to noise

Solved = tuple[Problem, Solution]


def calibrate(
    model: Model, problems: Sequence[Problem], progress: Progress
) -> tuple[dict[str, Any], Accuracy]:
    """Solve `problems`, and return the fitted settings for the manifest, with the accuracy.

    Only a model of the syllabus gets a verifier. The others keep to the original recipe.
    """
    solved: list[Solved] = []
    results = solve_each((problem.text for problem in problems), model, "auto")
    for done, (problem, result) in enumerate(zip(problems, results, strict=True), 1):
        if not isinstance(result, InputError):
            solved.append((problem, result))
        progress("Calibrating confidence", done, len(problems))

    settings: dict[str, Any] = {}
    if model.profile.language.covers_syllabus:
        settings["verifier"] = fit_verifier(solved)
        solved = [
            (problem, verified(solution, settings["verifier"])) for problem, solution in solved
        ]
    settings["calibration"] = fit_confidence(solved)
    right = sum(is_right(solution.answer, problem.answer) for problem, solution in solved)
    return settings, Accuracy(right, len(problems))


def fit_verifier(solved: Sequence[Solved]) -> dict[str, float]:
    """The weights of the checks that give the most probability to beams with the right value."""
    stories = []
    for problem, solution in solved:
        right = np.array([is_right(beam.value, problem.answer) for beam in solution.beams])
        if right.any():
            verifier = Verifier(solution.story)
            checks = [verifier.checks(beam.equation) for beam in solution.beams]
            sizes = np.array([[found.get(name, 0.0) for name in CHECKS] for found in checks])
            before = np.log([max(beam.model_probability, 1e-30) for beam in solution.beams])
            stories.append((before, sizes, right))

    def loss_and_gradient(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        loss, gradient = VERIFIER_PENALTY * weights @ weights, 2 * VERIFIER_PENALTY * weights
        for before, sizes, right in stories:
            scores = before + sizes @ weights
            of_all, of_right = logsumexp(scores), logsumexp(scores[right])
            loss += of_all - of_right
            gradient += np.exp(scores - of_all) @ sizes
            gradient -= np.exp(scores[right] - of_right) @ sizes[right]
        return float(loss), gradient

    fitted = minimize(loss_and_gradient, np.zeros(len(CHECKS)), jac=True)
    return {name: round(float(weight), 3) for name, weight in zip(CHECKS, fitted.x, strict=True)}


def verified(solution: Solution, weights: dict[str, float]) -> Solution:
    """A solution decided again, by a verifier with these weights."""
    proposals = [Proposal(b.equation, b.model_probability, b.also) for b in solution.beams]
    profile = replace(solution.profile, verifier=weights)
    return decide(solution.story, Search(tuple(proposals)), Filter.AUTO, profile)


def fit_confidence(solved: Sequence[Solved]) -> list[float]:
    """The weights for `confidence.confidence`; none if the answers are all right or all wrong."""
    fields = None if len(solved) >= FULL_EVIDENCE_FROM else BASIC_EVIDENCE
    evidence, outcomes = [], []
    for problem, solution in solved:
        if solution.evidence:
            evidence.append(astuple(solution.evidence)[:fields])
            outcomes.append(is_right(solution.answer, problem.answer))
    if len(set(outcomes)) < 2:
        return []
    fitted = LogisticRegression(max_iter=1000).fit(evidence, outcomes)
    return [round(float(weight), 4) for weight in (*fitted.coef_[0], *fitted.intercept_)]
