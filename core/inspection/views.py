"""What is asked of a run at one time, and the rows that each chart and the table then stand on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from ..storage.notes import Note
from .cases import Cases, Facet
from .rules import BROKEN, FIXED, Judgement, Marks
from .slices import Selection

WRONG, RIGHT, ALL, NOTED = "wrong", "right", "all", "noted"


@dataclass(frozen=True, eq=False)
class CaseView:
    cases: Cases
    selection: Selection = field(default_factory=Selection)
    cause: str = ""  # narrows the wrong answers
    tag: str = ""
    notes: Mapping[str, Note] = field(default_factory=dict)  # by id
    judgement: Judgement | None = None  # of a changed rule

    @cached_property
    def table(self) -> pd.DataFrame:
        table = self.cases.table
        return self.judgement.applied(table) if self.judgement else table

    @cached_property
    def mask(self) -> Marks:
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
        """The ways to list the selected rows."""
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
