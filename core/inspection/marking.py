"""How a subject puts its questions to a model from elsewhere, and marks what comes back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..data.tables import Table


@dataclass(frozen=True)
class MarkedPrediction:
    """A prediction that could be read, and whether it is right."""

    label: str  # the prediction, as a run of its subject records it
    correct: bool


@dataclass(frozen=True)
class AnswerKey:
    """The questions of one set, with a function that marks answers to them."""

    header: Sequence[str]
    questions: Mapping[str, Sequence[str]]  # by id, the cells under `header`
    mark: Callable[[Table, Sequence[str]], list[MarkedPrediction | None]]
    """Takes a table with a `prediction` column, and the id of each row. Returns a mark for each
    row, or None where the id is unknown or the prediction cannot be read."""
