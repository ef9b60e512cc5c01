"""Fitting the weights of `combined` on dev.

The gold programs are not used. The weights maximise the log of the total share of the candidates
that lead to the correct option, or, for use without options, that come within 1% of its value.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from ...progress import Progress, silent
from ..datasets.problems import MathQAProblem
from ..models.pool import pool
from ..models.ranking import Ranker, setting
from ..models.signals import NAMES, NEED_OPTIONS, signals
from ..solution import Proposals
from ..solver import NETWORKS

RIDGE = 1.0


@dataclass
class RankingData:
    """For each problem, its candidates' signals and which of the candidates are right."""

    signals: list[NDArray[np.float32]] = field(default_factory=list)
    right: list[NDArray[np.bool_]] = field(default_factory=list)

    def add(self, rows: NDArray[np.float32], right: list[bool]) -> None:
        """Add one problem, unless none of its candidates is right."""
        if any(right):
            self.signals.append(rows)
            self.right.append(np.array(right))


def collect(
    problems: Sequence[MathQAProblem], proposed: Iterable[Proposals], progress: Progress
) -> dict[str, RankingData]:
    """Execute each problem's proposals, and return the training data for each setting."""
    data = {setting(*flags): RankingData() for flags in product((True, False), repeat=2)}
    for done, (problem, proposals) in enumerate(zip(problems, proposed, strict=True)):
        progress("Running the programs", done, len(problems))
        from_networks = {model: proposals[model] for model in NETWORKS}
        for neighbours, given in ((True, proposals), (False, from_networks)):
            entries = [e for e in pool(given, problem.reading, problem.options) if e.match]
            if not entries:
                continue
            rows = signals(entries, problem.reading, problem.options)
            guesses = [option.letter == problem.correct for option in problem.options]
            right = [problem.is_answer(entry.match) for entry in entries]
            data[setting(neighbours, True)].add(rows, right + guesses)
            without_options = rows[: len(entries)].copy()
            without_options[:, NEED_OPTIONS] = 0
            reached = [problem.is_reached(entry.value) for entry in entries]
            data[setting(neighbours, False)].add(without_options, reached)
    return data


def fit_weights(data: RankingData) -> NDArray[np.float64]:
    """The weights that give the right candidates the largest share, with a ridge penalty."""
    if not data.signals:  # no candidate was ever right, so there is nothing to learn from
        return np.zeros(len(NAMES))
    x, right = np.vstack(data.signals), np.concatenate(data.right)  # (candidates, signals)
    sizes = [len(marks) for marks in data.right]
    starts = np.cumsum([0, *sizes[:-1]])
    # Many signals nearly repeat each other; in whitened coordinates L-BFGS needs few rounds.
    moments = (x.T @ x).astype(np.float64) / len(x) + 1e-3 * np.eye(len(NAMES))
    basis = np.linalg.inv(np.linalg.cholesky(moments)).T

    def loss(coordinates: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = basis @ coordinates
        scores = (x @ weights.astype(np.float32)).astype(np.float64)
        mass = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-100
        total, good = np.add.reduceat(mass, starts), np.add.reduceat(mass * right, starts)
        # The gradient by each score: its share of all the mass, less its share of the right mass.
        slopes = mass / np.repeat(total, sizes) - mass * right / np.repeat(good, sizes)
        slopes[np.abs(slopes) < 1e-12] = 0  # denormal floats are slow
        gradient = slopes.astype(np.float32) @ x + RIDGE * weights
        return np.log(total / good).sum() + RIDGE * weights @ weights / 2, basis.T @ gradient

    found = minimize(loss, np.zeros(len(NAMES)), jac=True, method="L-BFGS-B", tol=1e-6)
    weights: NDArray[np.float64] = basis @ found.x
    return weights


def fit_ranker(
    problems: Sequence[MathQAProblem], proposed: Iterable[Proposals], progress: Progress = silent
) -> Ranker:
    """Fit the weights of every setting. `proposed` has the proposals for each of the `problems`."""
    collected = collect(problems, proposed, progress)
    return Ranker({key: fit_weights(data) for key, data in collected.items()})
