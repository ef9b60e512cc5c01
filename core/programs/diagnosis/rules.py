"""Another option tolerance, or fewer programs, over a MathQA run.

A run keeps each problem's best programs with rounded scores, so working the recorded rule out
again can end elsewhere than the model did. The recorded choice is therefore given the least head
start with which it wins under the recorded rule.
"""

from string import ascii_lowercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...inspection.rules import CandidateGrid, Judgement, RuleReplay, at, column_of, first_ks
from ...inspection.settings import ALL_BEAMS, ChoiceSetting, DecisionRule, beams_setting
from ...storage.names import model_of
from ...storage.runs import Run
from ..models.ranking import match_cost, score_scale
from ..solution import ProgramModel, ProgramVerdict

Array = NDArray[Any]
_NUDGE = 1e-6


def tolerance_setting(default: float | None) -> ChoiceSetting:
    """The choice of a tolerance, in per cent. A `default` of None allows any distance."""
    choices = {each: f"{each}%" for each in ("0.01", "0.1", "0.5", "1", "2", "5", "10")}
    return ChoiceSetting(
        "tolerance",
        "Tolerance: how near to an option a value must be",
        choices | {"any": "any"},
        "any" if default is None else f"{default * 100:g}",
        is_scale=True,
    )


class ProgramReplay(RuleReplay):
    """Applies a decision rule to the recorded programs of all a run's problems at once."""

    def __init__(self, run: Run, answers: Array, names: Array) -> None:
        """`answers` (cases,) counts options from 0, and `names` (cases, options) shows them."""
        items, rows, settings = run.items, run.candidates, run.manifest.settings
        grid = CandidateGrid(run)  # it lays a column of `rows` out as (cases, candidates)
        letters = {letter: k for k, letter in enumerate(ascii_lowercase)}
        self._answers, self._names, self.depth = answers, names, int(settings["recorded"])
        self._votes = run.model.startswith(ProgramModel.COMBINED)
        self._picked = items["prediction"].map(letters).fillna(-1).to_numpy(int)
        self._targets = option_values(run)
        self._value = grid.of(rows["value"], np.nan)
        self._option = grid.of(rows["option"].map(letters).fillna(-1).to_numpy(np.int8), -1)
        self._error = _error(self._value, np.take_along_axis(self._targets, self._option, axis=1))
        scale = score_scale(model_of(run.model))
        self._score = np.nan_to_num(grid.of(rows["score"] * scale, np.nan), nan=-np.inf)
        self._chosen = grid.of(rows["verdict"] == ProgramVerdict.CHOSEN, False)
        # At the very edge of the tolerance, the recorded verdict knows better than a rounded value.
        close = grid.of(
            ~rows["verdict"].isin([ProgramVerdict.NO_MATCH, ProgramVerdict.FAILED]), False
        )
        close &= ~(self._chosen & items["guess"].to_numpy(bool)[:, None]) & (self._option >= 0)
        self._tolerance: float = settings["tolerance"]
        inside = np.fmin(self._error, self._tolerance)
        outside = np.fmax(self._error, self._tolerance + 1e-9)
        self._error = np.where(self._option < 0, np.inf, np.where(close, inside, outside))
        self._head_starts = self._find_head_starts()
        self.limits = self._limits()
        self._ks = (*first_ks(min(self.depth, self._value.shape[1])), ALL_BEAMS)
        tolerance = tolerance_setting(None if self._votes else settings["tolerance"])
        self.settings = tolerance, beams_setting(self._ks)

    def judge(self, rule: DecisionRule) -> Judgement:
        """The options that `rule` picks from the first 1, 2, … programs, and which are right."""
        tolerance = None if rule["tolerance"] == "any" else float(rule["tolerance"]) / 100
        near = self._error <= (1e9 if tolerance is None else tolerance)
        picks = self._by_vote(near) if self._votes else self._by_merit(tolerance, near)
        picks = np.where(picks < 0, self._picked[:, None], picks)  # nothing to go by: as guessed
        correct_at = picks == self._answers[:, None]
        hits = self._option == self._answers[:, None]
        hits &= self._error <= (tolerance or self._tolerance)
        reachable = self._at_each_k(np.logical_or.accumulate(hits, axis=1))
        reachable |= np.logical_or.accumulate(correct_at, axis=1)
        column = column_of(rule, self._ks)
        names = np.where(picks[:, column] < 0, "none", at(self._names, picks[:, column]))
        return Judgement(rule, names, self._ks, correct_at, reachable)

    def _at_each_k(self, running: Array) -> Array:
        """A running result after each of the first programs, and then after all of them."""
        return np.concatenate([running[:, : self.depth], running[:, -1:]], axis=1)

    def _merits(self, tolerance: float | None, near: Array) -> Array:
        """As `ranking.best_programs` has them. With no tolerance, the score alone counts."""
        if tolerance is None:
            return np.where(near, self._score, -np.inf)
        cases, places = np.nonzero(near)
        targets = np.sort(self._targets, axis=1)
        repeated = targets[:, 1:] == targets[:, :-1]  # options of one value count once
        targets[:, 1:][repeated] = np.nan
        matches = (_error(self._value[near][:, None], targets[cases]) <= tolerance).sum(axis=1)
        cost = match_cost(matches.clip(1), self._error[near])
        merits = np.full(near.shape, -np.inf)
        merits[cases, places] = self._score[near] - cost
        return merits

    def _by_merit(self, tolerance: float | None, near: Array) -> Array:
        """(cases, ks) the option of the single best program."""
        merits = self._merits(tolerance, near)
        if tolerance is not None:
            merits += np.where(self._chosen, self._head_starts[:, None], 0)
        ends = [*range(1, min(self.depth, near.shape[1]) + 1), near.shape[1]]
        return np.column_stack([at(self._option, merits[:, :k].argmax(axis=1)) for k in ends])

    def _totals(self, near: Array) -> Array:
        """(cases, ks, options) the weight behind each option, as in `Ranker.rank`."""
        shares = np.exp(self._score - np.nan_to_num(self._score[:, :1], neginf=0)) * near
        options = range(self._targets.shape[1])
        running = (np.where(self._option == k, shares, 0).cumsum(axis=1) for k in options)
        return np.stack([self._at_each_k(each) for each in running], axis=2)

    def _by_vote(self, near: Array) -> Array:
        """(cases, ks) the option with the most weight behind it."""
        totals = self._totals(near)
        head_starts = np.where(near.any(axis=1), self._head_starts, 0)
        totals[np.arange(len(totals)), -1, self._picked] += head_starts
        picks = np.where(totals.any(axis=2), totals.argmax(axis=2), self._option[:, :1])
        picks[:, -1] = np.where(near.any(axis=1), picks[:, -1], self._picked)
        return picks

    def _find_head_starts(self) -> Array:
        """(cases,) what the recorded choice needs added, to win under the recorded rule."""
        if self._votes:
            merits, own = self._totals(self._option >= 0)[:, -1], self._picked
        else:
            merits = self._merits(self._tolerance, self._error <= self._tolerance)
            own = self._chosen.argmax(axis=1)
        merits = np.nan_to_num(merits, neginf=-1e9)
        behind = merits.max(axis=1) - at(merits, own) + _NUDGE
        return np.where(merits.argmax(axis=1) == own, 0, behind)

    def _limits(self) -> str:
        text = (
            f"The run keeps each problem's first {self.depth} programs, and the best later one for "
            f"each option, with rounded scores. A tolerance above {self._tolerance:.0%} could let "
            "in programs that were not kept, so its result is an estimate."
        )
        if self._votes:
            text += (
                " This model's programs vote with scores that already take the options into "
                "account, so here the tolerance only says which of them may vote."
            )
        unexplained = np.count_nonzero(self._head_starts)
        if unexplained:
            text += (
                f" For {unexplained:,} of the problems, what was kept does not explain the "
                "model's choice, which is given just the head start that it needs."
            )
        return text


def option_values(run: Run) -> Array:
    """(cases, options) NaN where an option is no number."""
    names = [f"option_{letter}" for letter in ascii_lowercase if f"option_{letter}" in run.items]
    return np.asarray(run.items[names].to_numpy(float))


def _error(values: Array, targets: Array) -> Array:
    """`options.relative_error`, for arrays."""
    size = np.maximum(np.abs(values), np.abs(targets))
    return np.asarray(np.abs(values - targets) / np.where(size == 0, 1, size))
