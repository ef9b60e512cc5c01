"""What the columns of a file of predictions hold, where their headings may mislead.

A script often writes its model's words beside a copy of the set's own answers and equations. To
mark that copy would give any model a perfect score. And a column `prediction` may hold equations
or prose, too. So some rows are tried out first, and the report says what came of it.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import nan

from ...data.tables import Table
from ..marking import AnswerKey, MarkedPrediction
from ..settings import DecisionRule
from .layout import HEADINGS_OF_SETS, PredictionColumns
from .prose import final_number, is_prose
from .readers import CandidateReader, Submission, WorkedItem, WrittenCandidate, mark_texts

_TRIED_ROWS = 200
_RIGHT_IN_A_COPY = {"answers": 0.9, "candidates": 0.97}  # the least share, of those that are read


class ColumnRoles:
    """Decides which columns are the model's words. `remarks` has a sentence on each surprise."""

    def __init__(
        self,
        table: Table,
        ids: Sequence[str],
        key: AnswerKey,
        reader: CandidateReader | None,
        rule: DecisionRule,
    ) -> None:
        """`ids` has the id of each row, and `rule` is for the reader."""
        self._key, self._reader, self._rule = key, reader, rule
        known = [(id, row) for id, row in zip(ids, table.rows, strict=True) if id in key.questions]
        self._tried = known[:: 1 + len(known) // _TRIED_ROWS]
        self.remarks: list[str] = []
        self.columns = PredictionColumns.of(table)
        if reader is None:
            self.columns = replace(self.columns, candidate="")
        has_copy = "answer" in table.columns and self._leave_out_copied_answers()
        self._look_at_predictions()
        if has_copy or self._has_wrong_prose():
            self._leave_out_copied_candidates()

    def _leave_out_copied_answers(self) -> bool:
        """Whether `answer` is the set's: it is nearly always right, and the model has another."""
        columns = self.columns
        if columns.prediction == "answer" and not (columns.candidate or columns.output):
            return False
        marks = zip(self._as_answers("answer"), self._as_prose("answer"), strict=True)
        if _share_right(plain or other for plain, other in marks) < _RIGHT_IN_A_COPY["answers"]:
            return False
        if columns.prediction == "answer":
            self.columns = replace(columns, prediction="")
            self.remarks.append(
                "The column 'answer' has the set's own answers, so it is not marked."
            )
        return True

    def _look_at_predictions(self) -> None:
        """If most predictions are no final answers, see whether they are candidates or prose."""
        columns, column = self.columns, self.columns.prediction
        texts = [text for _, text in self._cells(column)]
        if not texts or _are_most(self._as_answers(column)):
            return
        is_free = not columns.candidate or columns.candidate in HEADINGS_OF_SETS
        if self._reader and is_free and _are_most([w.rows for w in self._as_candidates(column)]):
            self.columns = PredictionColumns("", column, columns.output)
            self.remarks.append(f"The column {column!r} was read as {self._reader.noun}s.")
        elif not columns.output and _are_most(list(map(is_prose, texts))):
            self.columns = PredictionColumns("", columns.candidate, column)
            self.remarks.append(f"The column {column!r} was read as answers in prose.")

    def _has_wrong_prose(self) -> bool:
        """Whether the model's prose is often wrong, so that flawless candidates are not its own."""
        column = self.columns.output
        texts = [text for _, text in self._cells(column)]
        if not (texts and _are_most(list(map(is_prose, texts)))):
            return False
        return _share_right(self._as_prose(column)) < _RIGHT_IN_A_COPY["answers"]

    def _leave_out_copied_candidates(self) -> None:
        columns, column = self.columns, self.columns.candidate
        if not (self._reader and column in HEADINGS_OF_SETS):
            return
        if not (self._cells(columns.prediction) or self._cells(columns.output)):
            return
        marks = (worked.prediction for worked in self._as_candidates(column))
        if _share_right(marks) >= _RIGHT_IN_A_COPY["candidates"]:
            noun = self._reader.noun
            self.columns = replace(columns, candidate="")
            self.remarks.append(
                f"The column {column!r} has the set's own {noun}s, so it is not marked. If they "
                f"are the model's, call it 'predicted_{noun}'."
            )

    def _cells(self, column: str) -> list[tuple[str, str]]:
        """The id and the text of each tried row that has a text in a column."""
        return [(id, row[column]) for id, row in self._tried if row.get(column)]

    def _as_answers(self, column: str) -> list[MarkedPrediction | None]:
        """A number may have either decimal mark here. The whole column settles that later."""
        cells = self._cells(column)
        ids, texts = [id for id, _ in cells], [text for _, text in cells]
        points, commas = (mark_texts(self._key, ids, texts, mark) for mark in (".", ","))
        return [point or comma for point, comma in zip(points, commas, strict=True)]

    def _as_prose(self, column: str) -> list[MarkedPrediction | None]:
        cells = self._cells(column)
        return mark_prose(self._key, self._reader, [id for id, _ in cells], [t for _, t in cells])

    def _as_candidates(self, column: str) -> list[WorkedItem]:
        assert self._reader
        submissions = (
            Submission(id, [WrittenCandidate(row[column], nan, row)], cells=row.cells)
            for id, row in self._tried
            if row[column]
        )
        return [self._reader.work_out(submission, self._rule) for submission in submissions]


def mark_prose(
    key: AnswerKey, reader: CandidateReader | None, ids: Sequence[str], outputs: Sequence[str]
) -> list[MarkedPrediction | None]:
    """Take the answer from each of a model's outputs, and mark it. None where there is none."""
    found = [
        reader.answer_in(id, output) if reader and id in key.questions else final_number(output)
        for id, output in zip(ids, outputs, strict=True)
    ]
    return mark_texts(key, ids, [answer.text for answer in found])


def _are_most(results: Sequence[object]) -> bool:
    """Whether at least half of the results are something: not None, false or empty."""
    return 2 * sum(map(bool, results)) >= len(results)


def _share_right(marks: Iterable[MarkedPrediction | None]) -> float:
    are_right = [mark.correct for mark in marks if mark]
    return sum(are_right) / len(are_right) if are_right else 0.0
