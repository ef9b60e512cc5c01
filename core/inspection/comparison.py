"""Two runs on one set, case by case, and the slices in which they differ."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from ..errors import InputError
from ..serving import memory
from ..storage import store
from ..storage.runs import CANDIDATE_COLUMNS, ITEM_COLUMNS, Run
from . import catalogue
from .cases import UNKNOWN, Cases, Facet
from .catalogue import RunKey
from .paired import LEVEL, PairedTest
from .slices import SMALLEST


class Cell(StrEnum):
    """Who is right: a cell of the four-way table. Each is also a field of `PairedTest`."""

    BOTH = "both"
    FIRST = "first"
    SECOND = "second"
    NEITHER = "neither"

    def describe(self, first: str, second: str) -> str:
        only = f"Only {first if self is Cell.FIRST else second} right"
        return {Cell.BOTH: "Both right", Cell.NEITHER: "Both wrong"}.get(self, only)


GROUPS = {
    "differ": (Cell.FIRST, Cell.SECOND),
    **{cell.value: (cell,) for cell in Cell},
    "all": tuple(Cell),
}


@dataclass(frozen=True)
class SliceGap:
    """The two runs on one slice."""

    facet: Facet
    value: str
    paired: PairedTest
    clear: bool  # significant, once the number of slices is allowed for

    @property
    def title(self) -> str:
        return self.facet.titled(self.value)

    @property
    def written(self) -> str:
        return self.facet.written(self.value)


@dataclass(frozen=True, eq=False)
class RunComparison:
    runs: tuple[Run, Run]  # cut down to the cases that both have, in the same order
    notes: tuple[str, ...]  # on the cases that were cut

    @property
    def names(self) -> tuple[str, str]:
        first, second = (run.model for run in self.runs)
        return first, second + " (again)" * (first == second)

    @property
    def paired(self) -> PairedTest:
        return PairedTest.of(*(run.items["correct"] for run in self.runs))

    @property
    def cells(self) -> pd.Series:
        """Each case's `Cell`, by id."""
        first, second = (run.items["correct"].to_numpy(bool) for run in self.runs)
        names = np.array([cell.value for cell in Cell])[2 * ~first + ~second]
        return pd.Series(names, index=self.runs[0].items["id"].to_numpy())

    def table(self, first: Cases, second: Cases) -> pd.DataFrame:
        """By id: `id`, `text`, `answer`, each run's prediction as `first` and `second`, `cell`,
        and the facets. Where both runs have a facet, the first one's values stand."""
        cells = self.cells
        a, b = first.table.loc[cells.index], second.table.loc[cells.index]
        table = a[["id", "text", "answer"]].assign(
            first=a["prediction"], second=b["prediction"], cell=cells
        )
        return table.assign(
            **{f.key: (a if f in first.facets else b)[f.key] for f in facets(first, second)}
        )

    def gaps(self, first: Cases, second: Cases) -> list[SliceGap]:
        """Every slice that is not tiny, the surest difference first (Holm's correction)."""
        table, found = self.table(first, second), []
        a, b = (run.items["correct"].to_numpy(bool) for run in self.runs)
        for facet in facets(first, second):
            codes = table[facet.key].cat.codes.to_numpy()
            for code, value in enumerate(facet.values):
                if value != UNKNOWN and (inside := codes == code).sum() >= SMALLEST:
                    found.append((facet, value, PairedTest.of(a[inside], b[inside])))
        found.sort(key=lambda each: (each[2].p_value, each[2].total))
        gaps, clear = [], True
        for done, (facet, value, paired) in enumerate(found):
            clear = clear and paired.p_value < LEVEL / (len(found) - done)
            gaps.append(SliceGap(facet, value, paired, clear))
        return gaps


def outcomes(key: RunKey) -> Run:
    """A stored run with no candidates and no slices: small, and in need of no download."""

    def read() -> Run:
        artefact = store.load(key.name)
        items = artefact.table("items.parquet")[list(ITEM_COLUMNS)]
        nothing = pd.DataFrame(columns=CANDIDATE_COLUMNS)
        return Run(key.subject, key.dataset, key.model, artefact.manifest, items, nothing)

    catalogue.check_stored(key)
    return memory.keep(("outcomes", store.identity(key.name)), read, megabytes=0.5)


def compare(first: Run, second: Run) -> RunComparison:
    if (first.subject, first.dataset) != (second.subject, second.dataset):
        raise InputError("Only runs on the same set can be compared.")
    for name in (first.dataset, "pairs"):  # where a run keeps the fingerprint of its set
        prints = {run.manifest.data.get(name) for run in (first, second)} - {None}
        if len(prints) > 1 and set(first.items["id"]) == set(second.items["id"]):
            raise InputError(
                f"The set {first.dataset!r} changed between the runs {first.model!r} and "
                f"{second.model!r}. Evaluate the older one again."
            )
    places = pd.Index(second.items["id"]).get_indexer(first.items["id"])
    if not (shared := places >= 0).any():
        raise InputError(f"The runs {first.model!r} and {second.model!r} have no case in common.")
    kept = first.items[shared], second.items.iloc[places[shared]]
    notes = tuple(
        f"Compared on the {shared.sum():,} cases that both have; {run.model} has {extra:,} more."
        for run in (first, second)
        if (extra := len(run.items) - shared.sum())
    )
    return RunComparison((replace(first, items=kept[0]), replace(second, items=kept[1])), notes)


def facets(first: Cases, second: Cases) -> list[Facet]:
    own = {facet.key for facet in first.facets}
    return [*first.facets, *(facet for facet in second.facets if facet.key not in own)]


def telling(gaps: list[SliceGap], most: int = 12) -> list[SliceGap]:
    """The surest gaps, with room kept for a few that go the other way; by size of difference."""
    unequal = [gap for gap in gaps if gap.paired.difference]
    against = [gap for gap in unequal if gap.paired.difference * unequal[0].paired.difference < 0]
    chosen = list(dict.fromkeys([*against[:3], *unequal]))[:most]
    return sorted(chosen, key=lambda gap: -gap.paired.difference)


def groups(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The ways to list rows of `RunComparison.table`."""
    return {name: table[table["cell"].isin(map(str, cells))] for name, cells in GROUPS.items()}
