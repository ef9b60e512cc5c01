"""Another filter, or fewer beams, over a word-problem run. Every beam is recorded: it is exact."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

import numpy as np

from ...inspection.rules import CandidateGrid, DecisionRule, Judgement, Marks, at, column_of
from ...storage.runs import Run
from .. import filters
from ..algebra.parsing import parse
from ..decision import best_beams
from ..filters import Filter, Verdict
from ..masking import Story
from ..numbers.notation import readable


class StoryReplay:
    has_later = False
    limits = (
        "Fewer beams means the first few of those recorded. A search that was narrower from the "
        "start might have found others, and a wider one cannot be told from the record."
    )

    def __init__(self, run: Run, stories: Sequence[Story | None]) -> None:
        grid, beams = CandidateGrid(run), run.candidates
        self.recorded = DecisionRule(filter=run.manifest.settings["filter"])
        self._right = grid.of(beams["correct"], False)
        self.depth = self._right.shape[1]
        self._valued = grid.of(beams["value"] != "", False)
        value_of = cache(lambda text: Fraction(text) if text else None)
        shown, equation_of = cache(lambda text: readable(value_of(text))), cache(parse)
        self._values = grid.of(beams["value"].map(shown).to_numpy(object), "none")
        pairs = list(zip(beams["label"].tolist(), beams["value"].tolist(), strict=True))
        self._kept: dict[str, Marks] = {}
        for choice in filters.KEEPS:
            judge = filters.FilterRule(choice).judge
            kept = {p: judge(equation_of(p[0]), value_of(p[1])) is Verdict.KEPT for p in set(pairs)}
            self._kept[choice] = grid.of([kept[pair] for pair in pairs], False)
        auto = (filters.rule_for(s, Filter.AUTO).filter if s else Filter.NONE for s in stories)
        self._kept[Filter.AUTO] = np.array([self._kept[f][i] for i, f in enumerate(auto)])

    def judge(self, rule: DecisionRule) -> Judgement:
        kept, valued = self._kept[rule.filter], self._valued
        picks = [best_beams(kept[:, :k], valued[:, :k]) for k in range(1, self.depth + 1)]
        correct_at = np.column_stack([at(self._right, pick) for pick in picks])
        ks = tuple(str(k + 1) for k in range(self.depth))
        column = column_of(rule, ks)
        reachable = np.logical_or.accumulate(self._right, axis=1)
        prediction = at(self._values, picks[column])
        return Judgement(prediction, correct_at[:, column], ks, correct_at, reachable)
