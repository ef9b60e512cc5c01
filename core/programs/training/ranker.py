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
class Lists:
    """For each problem, its candidates' signals and which of the candidates are right."""

    signals: list[NDArray[np.float32]] = field(default_factory=list)
    right: list[NDArray[np.bool_]] = field(default_factory=list)

    def add(self, rows: NDArray[np.float32], right: list[bool]) -> None:
        if any(right):
            self.signals.append(rows)
            self.right.append(np.array(right))


def collect(
    problems: Sequence[MathQAProblem], proposed: Iterable[Proposals], progress: Progress
) -> dict[str, Lists]:
    lists = {setting(*flags): Lists() for flags in product((True, False), repeat=2)}
    for done, (problem, proposals) in enumerate(zip(problems, proposed, strict=True)):
        progress("Running the programs", done, len(problems))
        shipped = {model: proposals[model] for model in NETWORKS}
        for neighbours, given in ((True, proposals), (False, shipped)):
            entries = [e for e in pool(given, problem.reading, problem.options) if e.match]
            if not entries:
                continue
            rows = signals(entries, problem.reading, problem.options)
            guesses = [option.letter == problem.correct for option in problem.options]
            right = [problem.is_answer(entry.match) for entry in entries]
            lists[setting(neighbours, True)].add(rows, right + guesses)
            blind = rows[: len(entries)].copy()
            blind[:, NEED_OPTIONS] = 0
            reached = [problem.is_reached(entry.value) for entry in entries]
            lists[setting(neighbours, False)].add(blind, reached)
    return lists


def fit_weights(lists: Lists) -> NDArray[np.float64]:
    if not lists.signals:  # no candidate was ever right, so there is nothing to learn from
        return np.zeros(len(NAMES))
    x, right = np.vstack(lists.signals), np.concatenate(lists.right)  # (candidates, signals)
    sizes = [len(marks) for marks in lists.right]
    starts = np.cumsum([0, *sizes[:-1]])
    # Many signals nearly repeat each other; in whitened coordinates L-BFGS needs few rounds.
    moments = (x.T @ x).astype(np.float64) / len(x) + 1e-3 * np.eye(len(NAMES))
    basis = np.linalg.inv(np.linalg.cholesky(moments)).T

    def loss(coordinates: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights = basis @ coordinates
        scores = (x @ weights.astype(np.float32)).astype(np.float64)
        mass = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-100
        total, good = np.add.reduceat(mass, starts), np.add.reduceat(mass * right, starts)
        pull = mass / np.repeat(total, sizes) - mass * right / np.repeat(good, sizes)
        pull[np.abs(pull) < 1e-12] = 0  # denormal floats are slow
        gradient = pull.astype(np.float32) @ x + RIDGE * weights
        return np.log(total / good).sum() + RIDGE * weights @ weights / 2, basis.T @ gradient

    found = minimize(loss, np.zeros(len(NAMES)), jac=True, method="L-BFGS-B", tol=1e-6)
    weights: NDArray[np.float64] = basis @ found.x
    return weights


def fit_ranker(
    problems: Sequence[MathQAProblem], proposed: Iterable[Proposals], progress: Progress = silent
) -> Ranker:
    collected = collect(problems, proposed, progress)
    return Ranker({key: fit_weights(lists) for key, lists in collected.items()})
