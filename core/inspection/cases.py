"""A run joined to its text: a row a case, with the cause of each wrong answer and its slices."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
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
    """The stage at which a wrong answer was lost."""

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
        """A slice as people read it."""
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
    explain: Callable[[str], Working]  # from a case's id; call it through `working`
    replay: RuleReplay | None = None  # None without candidates
    heading: str = "Problem"  # what the text is: "Story", or the language of a query

    def cause(self, id: str) -> Cause | None:
        """The cause of one case's wrong answer, or None if its answer is right."""
        key = self.table.at[id, "cause"]
        return next((cause for cause in self.causes if cause.key == key), None)

    def working(self, id: str) -> Working:
        """One case's steps and candidates. Raises `InputError` if there is no such case."""
        if id not in self.table.index:
            raise InputError(f"The set {self.run.dataset!r} has no case {id!r}.")
        return self._explain_once(id)

    @cached_property
    def _explain_once(self) -> Callable[[str], Working]:
        """A page asks for the open case several times, and again at each redraw."""
        return lru_cache(maxsize=8)(self.explain)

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
    """The table of `Cases`, and those of the `facets` that tell its cases apart.

    `columns` has a value for each of the run's items under `text`, `answer`, `prediction`, `cause`
    and the key of each facet. An empty value of a facet is one that is not known.
    """
    items = run.items
    table = pd.DataFrame(
        {
            "id": items["id"].to_numpy(),
            "correct": items["correct"].to_numpy(bool),
            "confidence": pd.to_numeric(items["confidence"]).to_numpy(float),
            **{name: list(columns[name]) for name in ("text", "answer", "prediction", "cause")},
        }
    )
    added = [add_facet(table, facet, columns.get(facet.key, ())) for facet in facets]
    return table.set_index("id", drop=False).rename_axis(None), tuple(filter(None, added))


def add_facet(table: pd.DataFrame, facet: Facet, values: Iterable[object]) -> Facet | None:
    """Give the table a facet's column, and return the facet with the values that occur.

    If all cases have the same value, nothing is added, and the result is None.
    """
    column = pd.Series(list(values), dtype=object).fillna("").replace("", UNKNOWN)
    present = column.value_counts().index  # the commonest first
    if len(present) < 2:
        return None
    natural = [value for value in facet.values if value in present]
    order = sorted(dict.fromkeys([*natural, *present]), key=lambda value: value == UNKNOWN)
    table[facet.key] = pd.Categorical(column, categories=order)
    return replace(facet, values=tuple(order))


def in_run_order(run: Run, by_id: Mapping[str, T]) -> list[T]:
    """The item behind each row of the run. Raises `ArtefactError` if `by_id` lacks one."""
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
    """The recorded candidates of one case, best first, each as a dictionary of its columns."""
    rows: list[dict[str, Any]] = run.candidates[run.candidates["id"] == id].to_dict("records")
    return rows


def banded(values: Iterable[float], tops: Sequence[float], facet: Facet) -> list[str]:
    """The facet's value for each number: its k-th up to `tops[k]`, and its last beyond them.

    NaN gets an empty value.
    """
    numbers = np.array(list(values), float)
    places = np.searchsorted(tops, numbers)
    names = np.array(facet.values, object)[places]
    return list(np.where(np.isnan(numbers), "", names))
