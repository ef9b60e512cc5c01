"""Decision rules, and what another one would have made of a run's recorded candidates."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..scores import Accuracy
from ..storage.runs import Run

Marks = NDArray[np.bool_]
FIXED, BROKEN = "fixed", "broken"


@dataclass(frozen=True)
class DecisionRule:
    """A subject reads the parts that it has."""

    beams: int | None = None  # only the first so many candidates may win; None for all
    filter: str = ""  # stories
    tolerance: float | None = None  # programs; None for any distance from an option
    weights: Mapping[str, float] = field(default_factory=dict)  # retrieval, by signal


@dataclass(frozen=True, eq=False)
class Judgement:
    """A rule's result for each case, in the run's order."""

    prediction: NDArray[Any]  # (cases,) as people read it
    correct: Marks  # (cases,)
    ks: tuple[str, ...]  # "1", "2", … and "all" if the run holds later candidates too
    correct_at: Marks  # (cases, ks) when only the first k candidates may win
    reachable_at: Marks  # (cases, ks) a perfect choice among the first k would be right

    def applied(self, table: pd.DataFrame) -> pd.DataFrame:
        """A table of cases with the columns `new_prediction` and `change`."""
        was = table["correct"].to_numpy()
        change = np.select([self.correct & ~was, was & ~self.correct], [FIXED, BROKEN], "")
        return table.assign(new_prediction=self.prediction, change=change)

    def scores(self, among: Marks, rule: DecisionRule) -> tuple[Accuracy, Accuracy]:
        """For some of the cases, the rule's accuracy and the best reachable with its beams."""
        marks = self.correct, self.reachable_at[:, column_of(rule, self.ks)]
        own, best = (Accuracy(int(each[among].sum()), int(among.sum())) for each in marks)
        return own, best

    def curve(self, among: Marks) -> pd.DataFrame:
        """For some of the cases, how many are `right` and how many `reachable` at each `k`."""
        right, reachable = self.correct_at[among].sum(0), self.reachable_at[among].sum(0)
        return pd.DataFrame(
            {"k": self.ks, "right": right, "reachable": reachable, "total": among.sum()}
        )


class RuleReplay(Protocol):
    recorded: DecisionRule  # under which `judge` gives exactly the run's own result
    depth: int  # every case has its first so many candidates recorded
    has_later: bool  # whether some candidates after those are recorded too, and may win
    limits: str  # what the record cannot tell, for people

    def judge(self, rule: DecisionRule) -> Judgement: ...


class CandidateGrid:
    """Lays a run's candidates out as (cases, places), each case's best first."""

    def __init__(self, run: Run) -> None:
        self._rows = pd.Index(run.items["id"]).get_indexer(run.candidates["id"])
        ranks = run.candidates["rank"].groupby(self._rows).rank(method="first")
        self._places = ranks.to_numpy(int) - 1
        self._shape = len(run.items), int(self._places.max(initial=0)) + 1

    def of(self, column: Any, empty: object) -> NDArray[Any]:
        values = np.asarray(column)
        grid = np.full(self._shape + values.shape[1:], empty, values.dtype)
        grid[self._rows, self._places] = values
        return grid


def at(grid: NDArray[Any], places: NDArray[Any]) -> NDArray[Any]:
    """Each case's entry at its own place."""
    picked: NDArray[Any] = grid[np.arange(len(grid)), places]
    return picked


def column_of(rule: DecisionRule, ks: tuple[str, ...]) -> int:
    return ks.index(str(rule.beams)) if str(rule.beams) in ks else -1
