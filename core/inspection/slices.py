"""Choosing cases, and counting them by cause and by slice."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np
import pandas as pd

from ..errors import InputError
from ..scores import Accuracy
from .cases import UNKNOWN, Cases, Cause, Facet
from .rules import Marks

SMALLEST = 5  # cases in a slice that may be suggested


@dataclass(frozen=True)
class Selection:
    """Cases that have every word of `search`, and one of the given values of every given facet."""

    slices: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    search: str = ""

    @classmethod
    def parse(cls, facets: Iterable[Facet], slices: list[str], search: str = "") -> "Selection":
        """The selection of slices written as `facet:value`. Raises `InputError` for an unknown."""
        known = {facet.key: facet.values for facet in facets}
        chosen: dict[str, tuple[str, ...]] = {}
        for written in dict.fromkeys(slices):
            key, _, value = written.partition(":")
            if value not in known.get(key, ()):
                choices = ", ".join(known.get(key, known)) or "none"
                raise InputError(f"This run has no slice {written!r}. It has: {choices}.")
            chosen[key] = (*chosen.get(key, ()), value)
        return cls(chosen, search)

    @property
    def written(self) -> list[str]:
        """The chosen slices, as addresses and commands name them."""
        return [f"{key}:{value}" for key, values in self.slices.items() for value in values]

    def without(self, facet: Facet) -> "Selection":
        """The same selection, but with any value of this facet."""
        return replace(self, slices={k: v for k, v in self.slices.items() if k != facet.key})

    def mask(self, cases: Cases, table: pd.DataFrame) -> Marks:
        """Which rows of `table` are selected. They are some or all of those of `cases`."""
        keep = cases.containing(self.search) if self.search else np.ones(len(table), bool)
        if self.search and table is not cases.table:
            keep = keep[cases.table.index.get_indexer(table.index)]
        for key, values in self.slices.items():
            keep &= table[key].isin(values).to_numpy()
        return keep


@dataclass(frozen=True)
class Slice:
    """The cases that have one value of each of some facets, and their accuracy."""

    parts: tuple[tuple[Facet, str], ...]
    accuracy: Accuracy

    @property
    def title(self) -> str:
        """The slice as people read it."""
        return " and ".join(facet.titled(value) for facet, value in self.parts)

    @property
    def written(self) -> list[str]:
        """Its parts, as addresses and commands name them."""
        return [facet.written(value) for facet, value in self.parts]


@dataclass(frozen=True)
class FunnelStage:
    """One cause, with the cases that came as far as its stage, and those that it lost."""

    cause: Cause
    entered: int  # cases that no earlier stage lost
    lost: int


def titles(facets: Iterable[Facet]) -> dict[str, str]:
    """Every slice's title, by its written form."""
    return {f.written(value): f.titled(value) for f in facets for value in f.values}


def accuracy(table: pd.DataFrame) -> Accuracy:
    """The accuracy of some rows of a table of cases."""
    return Accuracy(int(table["correct"].sum()), len(table))


def funnel(cases: Cases, table: pd.DataFrame) -> list[FunnelStage]:
    """Every cause in order, for some rows of the table. What is left at the end is right."""
    counts, left, stages = table["cause"].value_counts(), len(table), []
    for cause in cases.causes:
        stages.append(FunnelStage(cause, left, int(counts.get(cause.key, 0))))
        left -= stages[-1].lost
    return stages


def by_facet(table: pd.DataFrame, *facets: Facet) -> list[Slice]:
    """The accuracy of each value, or combination of values, that some rows of the table have."""
    # Number each combination of values, and count the cases and the right ones under each number.
    shape = [len(facet.values) for facet in facets]
    codes = np.ravel_multi_index([table[facet.key].array.codes for facet in facets], shape)
    present, places, totals = np.unique(codes, return_inverse=True, return_counts=True)
    rights = np.bincount(places, table["correct"].to_numpy())
    combinations_present = zip(*np.unravel_index(present, shape), strict=True)
    slices = []
    for indices, right, total in zip(combinations_present, rights, totals, strict=True):
        parts = tuple((facet, facet.values[k]) for facet, k in zip(facets, indices, strict=True))
        slices.append(Slice(parts, Accuracy(int(right), int(total))))
    return slices


def worst(cases: Cases, table: pd.DataFrame, most: int = 3) -> list[Slice]:
    """Slices whose whole 95% interval lies below the accuracy of these rows.

    They are ordered by the interval's upper end, so a small slice must do much worse to come
    first. Two facets together count only if they do as clearly worse than each alone.
    """

    def weak(each: Slice, bar: float) -> bool:
        named = all(value != UNKNOWN for _, value in each.parts)
        return named and each.accuracy.total >= SMALLEST and each.accuracy.interval[1] < bar

    overall = accuracy(table).value
    singles = [each for facet in cases.facets for each in by_facet(table, facet)]
    alone = {each.written[0]: each.accuracy.value for each in singles}
    found = [each for each in singles if weak(each, overall)]
    for pair in combinations(cases.facets, 2):
        for each in by_facet(table, *pair):
            if weak(each, min(overall, *(alone[part] for part in each.written))):
                found.append(each)
    return sorted(found, key=lambda each: each.accuracy.interval[1])[:most]
