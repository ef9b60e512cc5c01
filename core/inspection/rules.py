"""What another decision rule would have made of a run's recorded candidates.

A decision rule picks the answer among a model's candidates. A run records the candidates, so
another rule can be tried on them without the model.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..scores import Accuracy
from ..storage.runs import Run
from .settings import BEAMS, DecisionRule, RuleSetting, read_rule

Marks = NDArray[np.bool_]
FIXED, BROKEN = "fixed", "broken"


@dataclass(frozen=True, eq=False)
class Judgement:
    """A rule's result for each case, in the run's order."""

    rule: DecisionRule
    prediction: NDArray[Any]  # (cases,) as people read it
    ks: tuple[str, ...]  # "1", "2", … and "all" if the run holds later candidates too
    correct_at: Marks  # (cases, ks) when only the first k candidates may win
    reachable_at: Marks  # (cases, ks) a perfect choice among the first k would be right
    chosen: NDArray[Any] | None = None  # (cases,) the winner's rank, if one candidate wins

    @property
    def k(self) -> str:
        """How many candidates may win under the rule."""
        return self.ks[column_of(self.rule, self.ks)]

    @property
    def correct(self) -> Marks:
        """(cases,) whether the rule's answer is right."""
        return self.correct_at[:, column_of(self.rule, self.ks)]

    def applied(self, table: pd.DataFrame) -> pd.DataFrame:
        """The table of `Cases`, with the columns `new_prediction` and `change` added."""
        was_correct = table["correct"].to_numpy()
        is_fixed, is_broken = self.correct & ~was_correct, was_correct & ~self.correct
        change = np.select([is_fixed, is_broken], [FIXED, BROKEN], "")
        return table.assign(new_prediction=self.prediction, change=change)

    def scores(self, among: Marks) -> tuple[Accuracy, Accuracy]:
        """For the cases marked in `among`: the rule's accuracy, and the best reachable at its k."""
        reachable = self.reachable_at[:, column_of(self.rule, self.ks)]
        total = int(among.sum())
        own = Accuracy(int(self.correct[among].sum()), total)
        return own, Accuracy(int(reachable[among].sum()), total)

    def curve(self, among: Marks) -> pd.DataFrame:
        """For the cases marked in `among`: how many are `right` and `reachable` at each `k`."""
        right, reachable = self.correct_at[among].sum(0), self.reachable_at[among].sum(0)
        return pd.DataFrame(
            {"k": self.ks, "right": right, "reachable": reachable, "total": among.sum()}
        )


class RuleReplay(ABC):
    """A subject's decision rule, ready to be applied again to the candidates of one run."""

    settings: Sequence[RuleSetting]  # what a person may change, in the order of the controls
    limits: str  # what the record cannot tell, for people

    @property
    def recorded(self) -> DecisionRule:
        """The rule under which the run was made."""
        return read_rule(self.settings, {})

    @abstractmethod
    def judge(self, rule: DecisionRule) -> Judgement:
        """Apply a rule, which has a value for each of the `settings`, to every case."""


class CandidateGrid:
    """Lays a run's candidates out as an array of (cases, places), each case's best first."""

    def __init__(self, run: Run) -> None:
        self._rows = pd.Index(run.items["id"]).get_indexer(run.candidates["id"])
        ranks = run.candidates["rank"]
        if "as_written" in run.candidates:  # an outside model's unparsable ones leave their gaps
            self._places = ranks.to_numpy(int)
        else:
            self._places = ranks.groupby(self._rows).rank(method="first").to_numpy(int) - 1
        self._shape = len(run.items), int(self._places.max(initial=0)) + 1

    def of(self, column: Any, empty: object) -> NDArray[Any]:
        """The array of a `column` of the candidates, with `empty` where a case has no candidate."""
        values = np.asarray(column)
        grid = np.full(self._shape + values.shape[1:], empty, values.dtype)
        grid[self._rows, self._places] = values
        return grid


def at(grid: NDArray[Any], places: NDArray[Any]) -> NDArray[Any]:
    """From an array of (cases, places), each case's entry at its own place."""
    picked: NDArray[Any] = grid[np.arange(len(grid)), places]
    return picked


def first_ks(depth: int) -> tuple[str, ...]:
    """The values of k from 1 to `depth`, as `Judgement.ks` has them."""
    return tuple(str(k) for k in range(1, depth + 1))


def column_of(rule: DecisionRule, ks: tuple[str, ...]) -> int:
    """The place in `ks` of the rule's number of beams. It is the last, if the rule sets none."""
    return ks.index(rule[BEAMS]) if rule.get(BEAMS) in ks else -1
