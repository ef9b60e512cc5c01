"""Another filter, or fewer beams, over a word-problem run. Every beam is recorded: it is exact."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...inspection.rules import CandidateGrid, Judgement, Marks, RuleReplay, at, column_of, first_ks
from ...inspection.settings import ChoiceSetting, DecisionRule, beams_setting
from ...storage.runs import Run
from ..algebra.parsing import parse
from ..decision import best_beams
from ..equations import Literal
from ..filters import KEEPS, Filter, FilterRule, Verdict, rule_for
from ..masking import Story
from .working import shown

_FILTERS = {
    Filter.AUTO.value: "auto: to suit the question",
    Filter.INTEGER.value: "integer: whole, above zero",
    Filter.COUNT.value: "count: whole, zero or more",
    Filter.AMOUNT.value: "amount: zero or more",
    Filter.NONE.value: "none: any number",
}


def filter_setting(default: str) -> ChoiceSetting:
    """The choice of a filter, as a setting of the decision rule."""
    return ChoiceSetting("filter", "Filter: which values may be the answer", _FILTERS, default)


class StoryReplay(RuleReplay):
    """The rule of `decision.py`, with the settings `filter` and `beams`."""

    limits = (
        "Fewer beams means the first few of those recorded. A search that was narrower from the "
        "start might have found others, and a wider one cannot be told from the record."
    )

    def __init__(self, run: Run, stories: Sequence[Story | None]) -> None:
        """`stories` has one for each item of the run: None for a story that cannot be read."""
        self._grid, self._beams, self._stories = CandidateGrid(run), run.candidates, stories
        self._is_right = self._grid.of(self._beams["correct"], False)  # (cases, beams)
        self._values = self._grid.of(self._beams["value"].to_numpy(object), "")
        self._ks = first_ks(self._is_right.shape[1])
        self.settings = filter_setting(run.manifest.settings["filter"]), beams_setting(self._ks)

    def judge(self, rule: DecisionRule) -> Judgement:
        is_kept, has_value = self._is_kept[rule["filter"]], self._values != ""
        picks = [best_beams(is_kept[:, : int(k)], has_value[:, : int(k)]) for k in self._ks]
        correct_at = np.column_stack([at(self._is_right, pick) for pick in picks])
        reachable_at = np.logical_or.accumulate(self._is_right, axis=1)
        chosen = picks[column_of(rule, self._ks)]
        prediction = np.array(list(map(cache(shown), at(self._values, chosen))), object)
        return Judgement(rule, prediction, self._ks, correct_at, reachable_at, chosen)

    @cached_property
    def _is_kept(self) -> dict[str, Marks]:
        """For each filter, an array of (cases, beams): whether the filter keeps the beam."""
        # A filter looks at the equation only when its value is zero. Other beams share a verdict.
        values = self._beams["value"]
        pairs = list(zip(self._beams["label"].where(values == "0", ""), values, strict=True))
        verdicts = {pair: _kept_by_each_filter(*pair) for pair in set(pairs)}
        kept: NDArray[Any] = self._grid.of([verdicts[pair] for pair in pairs], False)
        is_kept: dict[str, Marks] = {choice: kept[:, :, k] for k, choice in enumerate(KEEPS)}
        suited = [rule_for(s, Filter.AUTO).filter if s else Filter.NONE for s in self._stories]
        is_kept[Filter.AUTO] = np.array([is_kept[choice][i] for i, choice in enumerate(suited)])
        return is_kept


def _kept_by_each_filter(label: str, written_value: str) -> list[bool]:
    if not written_value:
        return [False for _ in KEEPS]
    value = Fraction(written_value)
    equation = parse(label) if label else Literal(value)
    return [FilterRule(choice).judge(equation, value) is Verdict.KEPT for choice in KEEPS]
