"""A run joined to its text: a row a case, with the cause of each wrong answer and its slices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ..errors import ArtefactError, InputError
from ..storage.runs import Run
from .rules import Marks, RuleReplay
from .working import Working

T = TypeVar("T")
UNKNOWN = "not known"
_ACCENTS = "[\u0300-\u036f]"


@dataclass(frozen=True)
class Cause:
    key: str  # in addresses, commands and exports
    title: str
    meaning: str


NO_WORKING = Cause(
    "no-working",
    "No working recorded",
    "The run holds predictions and no candidates, so nothing shows which stage lost the answer.",
)


@dataclass(frozen=True)
class Facet:
    """A way to slice the cases. `key` names its column of the table."""

    key: str
    title: str
    meaning: str
    values: tuple[str, ...] = ()  # in their natural order; any others follow, commonest first

    def written(self, value: str) -> str:
        """A slice as addresses and commands name it."""
        return f"{self.key}:{value}"

    def titled(self, value: str) -> str:
        return f"{self.title}: {value}"


@dataclass(frozen=True, eq=False)
class Cases:
    """A run with its text.

    `table` is indexed by id, in the run's order. Its columns are `id`, `text`, `answer`,
    `prediction` (all as people read them), `correct`, `confidence` (NaN if not recorded), `cause`
    (a key, or "" for a right answer), and a categorical one for each facet.
    """

    run: Run
    table: pd.DataFrame
    causes: tuple[Cause, ...]  # in the order of the stages
    facets: tuple[Facet, ...]
    explain: Callable[[str], Working]
    replay: RuleReplay | None = None  # None without candidates
    heading: str = "Problem"  # what the text is: "Story", or the language of a query

    def cause(self, id: str) -> Cause | None:
        key = self.table.at[id, "cause"]
        return next((cause for cause in self.causes if cause.key == key), None)

    def working(self, id: str) -> Working:
        if id not in self.table.index:
            raise InputError(f"The set {self.run.dataset!r} has no case {id!r}.")
        return self.explain(id)

    def containing(self, search: str) -> Marks:
        """Which cases have every word in their text or id, whatever the case and accents."""
        found = np.ones(len(self.table), bool)
        for word in set(_plain(pd.Series([search])).iloc[0].split()):
            found &= self._searched.str.contains(word, regex=False).to_numpy(bool)
        return found

    @cached_property
    def _searched(self) -> pd.Series:
        return _plain(self.table["id"] + " " + self.table["text"])


def _plain(texts: pd.Series) -> pd.Series:
    return texts.str.normalize("NFKD").str.replace(_ACCENTS, "", regex=True).str.lower()


def tabulate(
    run: Run, columns: Mapping[str, Iterable[object]], facets: Iterable[Facet]
) -> tuple[pd.DataFrame, tuple[Facet, ...]]:
    """The table of `Cases`, and those facets that are in `columns` and tell cases apart."""
    items = run.items
    table = pd.DataFrame(
        {
            "id": items["id"].to_numpy(),
            "correct": items["correct"].to_numpy(bool),
            "confidence": pd.to_numeric(items["confidence"]).to_numpy(float),
            **{name: list(columns[name]) for name in ("text", "answer", "prediction", "cause")},
        }
    )
    kept = []
    for facet in facets:
        column = pd.Series(list(columns.get(facet.key, ())), dtype=object).fillna("")
        column = column.replace("", UNKNOWN)
        present = column.value_counts().index
        if len(present) > 1:
            place = {value: k for k, value in enumerate(facet.values)} | {UNKNOWN: len(column) + 99}
            order = tuple(sorted(present, key=lambda value: place.get(value, len(place))))
            table[facet.key] = pd.Categorical(column, categories=order)
            kept.append(Facet(facet.key, facet.title, facet.meaning, order))
    return table.set_index("id", drop=False).rename_axis(None), tuple(kept)


def in_run_order(run: Run, by_id: Mapping[str, T]) -> list[T]:
    """The item behind each row of the run."""
    try:
        return [by_id[id] for id in run.items["id"].tolist()]
    except KeyError as error:
        raise _stale(run, f"it has no item {error}") from error


def check_current(run: Run, source: str, fingerprint: str) -> None:
    """Refuse to show a run beside other text than it was made from."""
    if run.manifest.data.get(source, fingerprint) != fingerprint:
        raise _stale(run, "its text differs")


def _stale(run: Run, sign: str) -> ArtefactError:
    return ArtefactError(
        f"The set {run.dataset!r} has changed since the run {run.model!r} was made: {sign}. "
        "Evaluate the model on it again."
    )


def candidates_of(run: Run, id: str) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = run.candidates[run.candidates["id"] == id].to_dict("records")
    return rows


def banded(values: Iterable[float], tops: Sequence[float], facet: Facet) -> list[str]:
    """The facet's value for each number: its k-th up to `tops[k]`, and its last beyond them."""
    numbers = np.array(list(values), float)
    places = np.searchsorted(tops, numbers)
    return ["" if n != n else facet.values[k] for n, k in zip(numbers, places, strict=True)]
