"""What every experiment returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ...scores import Accuracy


@dataclass(frozen=True)
class ExperimentOutcome:
    """What an experiment measured. None of it may be a data set's text."""

    scores: Mapping[str, Accuracy]  # for people: the command prints them
    results: Any  # for the lessons, as JSON
    settings: Mapping[str, Any] = field(default_factory=dict)
