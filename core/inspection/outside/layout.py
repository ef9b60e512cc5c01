"""The columns of a file of predictions, and what each is for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ...data.decimals import read_numbers
from ...data.files import Source
from ...data.headers import canonical
from ...data.tables import MissingColumnError, Table, read_table
from ..marking import AnswerKey
from .lists import LIST_HEADINGS, SCORE_HEADINGS

# The headings that each column may have. If a file has several, the first of these counts.
# So `pred_answer` goes before `answer`, which may be a copy of the set's.
PREDICTION_HEADINGS = (
    *("prediction", "predictions", "predicted", "pred"),
    *("predicted_answer", "pred_answer", "model_answer", "answer"),
)
HEADINGS_OF_SETS = ("equation", "program", "formula")  # data sets call their own working so, too
CANDIDATE_HEADINGS = (
    *("predicted_equation", "pred_equation", "generated_equation"),
    *("predicted_program", "pred_program", "generated_program"),
    *("equation", "program", "candidate", "expression", "formula", *LIST_HEADINGS),
)
OUTPUT_HEADINGS = (
    *("output", "raw_output", "model_output", "response", "model_response"),
    *("completion", "generation", "generated_text", "resps"),
)
_OTHER_KNOWN = ("id", "rank", *SCORE_HEADINGS, "confidence")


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
                f"'candidate' or 'output'. Its columns are: {', '.join(table.columns[:12])}. "
                "Rename the one that holds what the model said."
            )
        has_repeated_ids = len(set(table.column("id"))) < len(table.rows)
        if "rank" in table.columns and has_repeated_ids and not candidate:
            return cls("", prediction, output)  # ranked predictions are candidates
        return cls(prediction, candidate, output)

    def others(self, table: Table) -> list[str]:
        """The table's columns that serve no purpose known here."""
        known = {self.prediction, self.candidate, self.output, "id", "confidence"}
        known.update(("answer", "body", "equation"))  # if not the model's, these are the set's
        if self.candidate:
            known.update(("rank", score_column(table)))
        return [name for name in table.columns if name not in known]


def score_column(table: Table) -> str:
    """The name of the column with the candidates' scores, or "" if the table has none."""
    return next((name for name in SCORE_HEADINGS if name in table.columns), "")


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


def item_ids(table: Table, key: AnswerKey) -> list[str]:
    """The set's id for each row. A row may name its item by the whole question instead."""
    cells = table.column("id")
    # A spreadsheet may have turned the id 7 into 7.0.
    ids = [cell if cell in key.questions else cell.removesuffix(".0") for cell in cells]
    if any(id in key.questions for id in ids):
        return ids
    by_question = {tuple(question[0].split()): id for id, question in key.questions.items()}
    return [by_question.get(tuple(cell.split()), cell) for cell in cells]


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
