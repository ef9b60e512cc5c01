"""Slices from a person's own columns, such as `grade` or `source`, in a set or in a run."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from .cases import UNKNOWN, Cases, Facet, add_facet

MAX_SLICE_COLUMNS = 20
MAX_VALUES = 50
_MOST_PLAIN_NUMBERS = 12  # a column with more different numbers is cut into quarters
_LONGEST_VALUE = 60
_OTHER = "other"
_TAKEN_KEYS = ("first", "second", "cell", "new_prediction", "change", "tags", "note", "output")


def slice_columns(
    columns: Mapping[str, Sequence[str]],
) -> tuple[dict[str, list[str]], list[str]]:
    """Turn columns of cells into columns of slices.

    Returns those columns, and a sentence on any that could not be used.
    """
    kept: dict[str, list[str]] = {}
    unused = []
    for name, cells in columns.items():
        if not any(cells) or _counts_rows(name, cells):
            continue
        values = _slice_values(cells) if len(kept) < MAX_SLICE_COLUMNS else None
        if values is None:
            unused.append(repr(name))
        else:
            kept[name] = values
    if not unused:
        return kept, []
    why = f"their texts hardly repeat, or {MAX_SLICE_COLUMNS} columns are slices already"
    return kept, [f"These columns give no slices, since {why}: {', '.join(unused[:12])}"]


def with_slices(cases: Cases, columns: Mapping[str, Sequence[str]], owner: str) -> Cases:
    """The cases with a facet for each column. `owner` is "set" or "run": whose columns they are."""
    if not columns:
        return cases
    table, facets = cases.table.copy(deep=False), list(cases.facets)
    for name, values in columns.items():
        key, title = name, name.replace("_", " ").capitalize()
        if name in table or name in _TAKEN_KEYS:
            if name in table and table[name].tolist() == [each or UNKNOWN for each in values]:
                continue  # a run's file often repeats a column of its set
            key, title = f"{owner}-{name}", f"{title} (of the {owner})"
        meaning = f"The column “{name}” of the {owner}'s file."
        facet = add_facet(table, Facet(key, title, meaning, _natural_order(values)), values)
        if facet:
            facets.append(facet)
    return replace(cases, table=table, facets=tuple(facets))


def _counts_rows(name: str, cells: Sequence[str]) -> bool:
    """Whether a column is the index that pandas writes without a heading."""
    return name in ("column_1", "unnamed_0") and len(set(cells)) == len(cells)


def _slice_values(cells: Sequence[str]) -> list[str] | None:
    """Each cell's slice, or None for free text."""
    counts = Counter(filter(None, cells))
    numbers = pd.to_numeric(pd.Series(list(counts)), errors="coerce")
    if len(counts) > _MOST_PLAIN_NUMBERS and np.isfinite(numbers).all():
        return _quarters(pd.to_numeric(pd.Series(list(cells)), errors="coerce"))
    if len(counts) <= MAX_VALUES and max(map(len, counts)) <= _LONGEST_VALUE:
        return list(map(str, cells))
    common = {cell: count for cell, count in counts.most_common(MAX_VALUES) if count > 1}
    if sum(common.values()) < counts.total() / 10:
        return None
    return [cell[:_LONGEST_VALUE] if cell in common or not cell else _OTHER for cell in cells]


def _quarters(numbers: pd.Series) -> list[str]:
    """Four bands of about equal size, each named by its least and its greatest number."""
    bands = numbers.groupby(np.ceil(4 * numbers.rank(method="max", pct=True)))
    return [
        "" if np.isnan(low) else f"{low:g} to {high:g}"
        for low, high in zip(bands.transform("min"), bands.transform("max"), strict=True)
    ]


def _natural_order(values: Sequence[str]) -> tuple[str, ...]:
    """Values in the order of the numbers that they begin with; nothing if some have none."""
    starts = {value: re.match(r"-?\d*\.?\d+(?:e[-+]\d+)?", value) for value in set(values) - {""}}
    numbers = {value: float(start[0]) for value, start in starts.items() if start}
    if len(numbers) < len(starts):
        return ()
    return tuple(sorted(numbers, key=lambda value: (numbers[value], value)))
