"""What is asked of a run at one time, and the rows that each chart and the table then stand on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from ..storage.notes import Note
from .cases import Cases, Facet
from .rules import BROKEN, FIXED, Judgement, Marks
from .settings import write_rule
from .slices import Selection

WRONG, RIGHT, ALL, NOTED = "wrong", "right", "all", "noted"


@dataclass(frozen=True, eq=False)
class CaseView:
    """A run's cases as a person has narrowed them, and perhaps under a changed rule."""

    cases: Cases
    selection: Selection = field(default_factory=Selection)
    cause: str = ""  # narrows the wrong answers
    tag: str = ""
    notes: Mapping[str, Note] = field(default_factory=dict)  # by id
    judgement: Judgement | None = None  # of a changed rule

    @property
    def changed_rule(self) -> str:
        """How the rule differs from the recorded one, as in "filter=none, beams=3"; or ""."""
        if self.judgement is None or self.cases.replay is None:
            return ""
        changed = write_rule(self.cases.replay.settings, self.judgement.rule)
        return ", ".join(f"{key}={value}" for key, value in changed.items())

    @cached_property
    def table(self) -> pd.DataFrame:
        """Every case. Under a changed rule it has the columns of `Judgement.applied` too."""
        table = self.cases.table
        return self.judgement.applied(table) if self.judgement else table

    @cached_property
    def mask(self) -> Marks:
        """Which cases are in the slices, and have the words and the tag."""
        return self._among(self.selection)

    @cached_property
    def selected(self) -> pd.DataFrame:
        """The rows in the slices, right and wrong alike."""
        return self.table[self.mask]

    def across(self, facet: Facet) -> pd.DataFrame:
        """The rows that a facet's chart compares: its own choice does not narrow them."""
        if facet.key not in self.selection.slices:
            return self.selected
        return self.table[self._among(self.selection.without(facet))]

    @cached_property
    def lists(self) -> dict[str, pd.DataFrame]:
        """The ways to list the selected rows, by the names that `show` takes in an address."""
        rows = self.selected
        wrong = rows["cause"] == self.cause if self.cause else ~rows["correct"]
        lists = {WRONG: rows[wrong], RIGHT: rows[rows["correct"]], ALL: rows}
        if self.judgement:
            lists |= {change: rows[rows["change"] == change] for change in (FIXED, BROKEN)}
        if self.notes:
            lists[NOTED] = rows[rows.index.isin(list(self.notes))]
        return lists

    def _among(self, selection: Selection) -> Marks:
        mask = selection.mask(self.cases, self.cases.table)
        if self.tag:
            tagged = [id for id, note in self.notes.items() if self.tag in note.tags]
            mask &= self.cases.table.index.isin(tagged)
        return mask
