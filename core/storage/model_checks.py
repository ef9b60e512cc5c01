"""Checks for `Subject.try_out`, which decides whether a model from a stranger's file works."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .store import Manifest

MISFIT = "its files do not fit together"


class UnfitError(Exception):
    """Why a model cannot be used, as a clause."""


def require(condition: bool, problem: str = MISFIT) -> None:
    """Raise `UnfitError` with `problem` unless the condition holds."""
    if not condition:
        raise UnfitError(problem)


def require_base_model(manifest: Manifest, allowed: Iterable[str | None]) -> None:
    """A base model is downloaded or read from this machine, so a file may name only known ones."""
    base = manifest.base_model
    require(base in allowed, f"it builds on {str(base)[:80]!r}, which this app does not load")


def are_numbers(values: Iterable[Any], largest: float) -> bool:
    """Whether every value is a finite number, no further from zero than `largest`."""
    return all(
        isinstance(value, int | float) and math.isfinite(value) and abs(value) <= largest
        for value in values
    )


def are_finite(arrays: Iterable[Any]) -> bool:
    """Whether no array holds an infinity or a NaN."""
    return all(np.isfinite(array).all() for array in arrays)
