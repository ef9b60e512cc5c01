"""Two runs on one set, case by case, and the slices in which they differ."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np
import pandas as pd

from .. import model_names, subjects
from ..errors import InputError
from ..serving import memory
from ..storage import store
from ..storage.runs import CANDIDATE_COLUMNS, ITEM_COLUMNS, Run
from . import catalogue
from .cases import UNKNOWN, Cases, Facet
from .catalogue import RunKey
from .paired import LEVEL, PairedTest
from .slices import SMALLEST

_MOST_AGAINST = 3  # places that `telling` keeps for slices that go the other way


class Cell(StrEnum):
    """Who is right: a cell of the four-way table. Each is also a field of `PairedTest`."""

    BOTH = "both"
    FIRST = "first"
    SECOND = "second"
    NEITHER = "neither"

    def describe(self, first: str, second: str) -> str:
        """The cell in words, for two runs of these names."""
        words = {
            Cell.BOTH: "Both right",
            Cell.FIRST: f"Only {first} right",
            Cell.SECOND: f"Only {second} right",
            Cell.NEITHER: "Both wrong",
        }
        return words[self]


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
        """The slice as people read it."""
        return self.facet.titled(self.value)

    @property
    def written(self) -> str:
        """The slice as addresses and commands name it."""
        return self.facet.written(self.value)


@dataclass(frozen=True, eq=False)
class RunComparison:
    """Two runs on the cases that they share."""

    runs: tuple[Run, Run]  # cut down to the cases that both have, in the same order
    notes: tuple[str, ...]  # on the cases that were cut
    warnings: tuple[str, ...] = ()  # on a model that was trained on these cases
    uses_titles: bool = False  # whether `names` are the readable ones, as on a page

    @property
    def names(self) -> tuple[str, str]:
        """What the two runs are called. The names always differ."""
        first, second = (
            model_names.title(run.subject, run.model) if self.uses_titles else run.model
            for run in self.runs
        )
        return first, f"{second} (again)" if first == second else second

    @property
    def paired(self) -> PairedTest:
        """The test of the two runs on all their cases."""
        return PairedTest.of(*(run.items["correct"] for run in self.runs))

    @property
    def headline(self) -> str:
        """The verdict in a sentence. Neither run is called better if the test is not fair."""
        if self.warnings:
            return "This set cannot show whether {} or {} is better.".format(*self.names)
        return self.paired.headline(*self.names)

    @property
    def cells(self) -> pd.Series:
        """Each case's `Cell`, by id."""
        first, second = (run.items["correct"].to_numpy(bool) for run in self.runs)
        names = np.select(
            [first & second, first, second],
            [Cell.BOTH.value, Cell.FIRST.value, Cell.SECOND.value],
            Cell.NEITHER.value,
        )
        return pd.Series(names, index=self.runs[0].items["id"].to_numpy())

    def table(self, first: Cases, second: Cases) -> pd.DataFrame:
        """The shared cases by id, given the `Cases` of each run.

        The columns are `id`, `text`, `answer`, each run's prediction as `first` and `second`,
        `cell`, and the facets. Where both runs have a facet, the first one's values stand.
        """
        cells = self.cells
        of_first, of_second = first.table.loc[cells.index], second.table.loc[cells.index]
        table = of_first[["id", "text", "answer"]].assign(
            first=of_first["prediction"], second=of_second["prediction"], cell=cells
        )
        for facet in facets(first, second):
            table[facet.key] = (of_first if facet in first.facets else of_second)[facet.key]
        return table

    def gaps(self, first: Cases, second: Cases) -> list[SliceGap]:
        """The two runs on every slice that is not tiny, the surest difference first."""
        table = self.table(first, second)
        first_right, second_right = (run.items["correct"].to_numpy(bool) for run in self.runs)
        gaps = []
        for facet in facets(first, second):
            codes = table[facet.key].cat.codes.to_numpy()
            for code, value in enumerate(facet.values):
                inside = codes == code
                if value != UNKNOWN and inside.sum() >= SMALLEST:
                    paired = PairedTest.of(first_right[inside], second_right[inside])
                    gaps.append(SliceGap(facet, value, paired, clear=False))
        gaps.sort(key=lambda gap: (gap.paired.p_value, gap.paired.total))
        # Holm's correction: the level is divided by the number of slices still to be tested.
        for place, gap in enumerate(gaps):
            if gap.paired.p_value >= LEVEL / (len(gaps) - place):
                break
            gaps[place] = replace(gap, clear=True)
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
    """Pair two runs on one set by the ids of their cases. Raises `InputError` if none match."""
    if (first.subject, first.dataset) != (second.subject, second.dataset):
        raise InputError("Only runs on the same set can be compared.")
    _check_same_text(first, second)
    places = pd.Index(second.items["id"]).get_indexer(first.items["id"])  # -1 where it has none
    is_shared = places >= 0
    shared = int(is_shared.sum())
    if not shared:
        raise InputError(f"The runs {first.model!r} and {second.model!r} have no case in common.")
    notes = tuple(
        f"Compared on the {shared:,} cases that both have; "
        f"{run.model} has {len(run.items) - shared:,} more."
        for run in (first, second)
        if len(run.items) > shared
    )
    warnings = dict.fromkeys(filter(None, map(catalogue.training_warning, (first, second))))
    runs = (
        replace(first, items=first.items[is_shared]),
        replace(second, items=second.items.iloc[places[is_shared]]),
    )
    return RunComparison(runs, notes, tuple(warnings))


def _check_same_text(first: Run, second: Run) -> None:
    """Refuse two runs on the same ids whose fingerprints show that their set changed."""
    key = subjects.get(first.subject).fingerprint_key(first.dataset)
    fingerprints = {run.manifest.data.get(key) for run in (first, second)} - {None}
    if len(fingerprints) > 1 and set(first.items["id"]) == set(second.items["id"]):
        raise InputError(
            f"The set {first.dataset!r} changed between the runs {first.model!r} and "
            f"{second.model!r}. Evaluate the older one again."
        )


def facets(first: Cases, second: Cases) -> list[Facet]:
    """The facets of the first run, and then those that only the second has."""
    own = {facet.key for facet in first.facets}
    return [*first.facets, *(facet for facet in second.facets if facet.key not in own)]


def telling(gaps: list[SliceGap], most: int = 12) -> list[SliceGap]:
    """The surest gaps, with room kept for a few that go the other way; by size of difference."""
    unequal = [gap for gap in gaps if gap.paired.difference]
    against = [gap for gap in unequal if gap.paired.difference * unequal[0].paired.difference < 0]
    chosen = list(dict.fromkeys([*against[:_MOST_AGAINST], *unequal]))[:most]
    return sorted(chosen, key=lambda gap: -gap.paired.difference)


def groups(table: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """The ways to list rows of `RunComparison.table`, by the names in `GROUPS`."""
    return {name: table[table["cell"].isin(map(str, cells))] for name, cells in GROUPS.items()}
