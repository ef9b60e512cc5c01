"""The columns of a file of predictions, and what each is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.decimals import read_numbers
from ...data.files import Source
from ...data.headers import canonical
from ...data.tables import MissingColumnError, Table, read_table
from .lists import LIST_HEADINGS

# The headings that each column may have. If a file has several, the first of these counts.
PREDICTION_HEADINGS = ("prediction", "predictions", "predicted", "pred", "answer")
CANDIDATE_HEADINGS = (
    *("predicted_equation", "predicted_program", "equation", "program", "candidate"),
    *("expression", "formula", *LIST_HEADINGS),
)
OUTPUT_HEADINGS = ("output", "raw_output", "response", "completion", "generation")
_OTHER_KNOWN = ("id", "rank", "score", "confidence")


@dataclass(frozen=True)
class PredictionColumns:
    """The name of the column that serves each purpose, or "" if the table has none."""

    prediction: str  # the model's final answer
    candidate: str  # an equation, a program, or whatever else the subject ranks
    output: str  # an answer in prose

    @classmethod
    def of(cls, table: Table) -> "PredictionColumns":
        """Find the columns. Raises `MissingColumnError` if none holds what a model said."""
        prediction, candidate, output = (
            next((name for name in names if name in table.columns), "")
            for names in (PREDICTION_HEADINGS, CANDIDATE_HEADINGS, OUTPUT_HEADINGS)
        )
        if not (prediction or candidate or output):
            raise MissingColumnError(
                f"{table.report.name} has no column called 'prediction', 'equation', 'program', "
                f"'candidate' or 'output'. Its columns are: {', '.join(table.columns[:12])}."
            )
        has_repeated_ids = len(set(table.column("id"))) < len(table.rows)
        if "rank" in table.columns and has_repeated_ids and not candidate:
            return cls("", prediction, output)  # ranked predictions are candidates
        return cls(prediction, candidate, output)

    def others(self, table: Table) -> list[str]:
        """The table's columns that serve no purpose known here."""
        known = {self.prediction, self.candidate, self.output, "id", "confidence"}
        if self.candidate:
            known.update(_OTHER_KNOWN)
        return [name for name in table.columns if name not in known]


def read_predictions(source: Source, headings: Mapping[str, str] | None = None) -> Table:
    """The table in a file of predictions.

    `headings` gives the file's own heading for a column, as in `{"equation": "pred"}`.
    """
    headings = headings or {}
    renamed = {canonical(heading) for heading in headings.values()}
    known = (*_OTHER_KNOWN, *PREDICTION_HEADINGS, *CANDIDATE_HEADINGS, *OUTPUT_HEADINGS)
    required = list(dict.fromkeys(["id", *headings]))
    optional = [name for name in known if name not in renamed and name not in required]
    return read_table(source, required=required, optional=optional, headings=headings)


def floats_in(table: Table, column: str) -> Sequence[float]:
    """A column as numbers, with NaN for a cell that is none, or for all if it is not there."""
    if column not in table.columns:
        return [np.nan] * len(table.rows)
    cells = pd.Series(table.column(column), dtype=object)
    values = pd.to_numeric(cells, errors="coerce").astype(float)
    if (values.isna() & (cells != "")).any():  # the slower reader knows decimal commas too
        exact = [
            np.nan if number is None or abs(number) > 1e300 else float(number)
            for number in read_numbers(table, column)
        ]
        values = pd.Series(exact).fillna(values)
    return list(values.tolist())
