"""The tables of an outside model's run.

Beside the usual columns, its items have:

- `decided` and `decided_correct`: what the candidates lead to, which the model may contradict;
- `fault`, `as_written` and `detail`: a cause that is none of the subject's, and the text behind it;
- `unparsed`: JSON, with the rank, text, score and error of each candidate that cannot be parsed;
- `output` and `source`: the model's prose, and how its answer was found in that.

Its candidates are those that can be parsed, each with its text under `as_written`.
"""

import json
from collections.abc import Sequence
from math import nan
from typing import Any

import pandas as pd

from ...errors import InputError
from ...storage.runs import CANDIDATE_COLUMNS
from ..settings import DecisionRule
from .entries import FileEntries, FileEntry, Trouble, TroubleReport
from .examining import NO_PREDICTION, OWN_WORKING, PROSE, UNPARSABLE
from .readers import CandidateReader, WorkedItem


class RunBuilder:
    """Collects the rows of a run's two tables, an item at a time."""

    def __init__(
        self, entries: FileEntries, reader: CandidateReader | None, rule: DecisionRule
    ) -> None:
        self.rule = rule
        self.candidates: list[tuple[Any, ...]] = []
        self._file, self._columns, self._reader = entries, entries.columns, reader
        self._entries: list[FileEntry] = []
        self._items: list[dict[str, Any]] = []

    def add(self, entry: FileEntry, report: TroubleReport) -> None:
        """Work one item out, and report what cannot be read of it."""
        submission, columns = entry.submission, self._columns
        id, written = submission.id, submission.candidates
        worked = WorkedItem(submission.stated)
        if self._reader and columns.candidate:
            worked = self._reader.work_out(submission, self.rule)
        self.candidates += [(*row, written[row[1]].text) for row in worked.rows]
        unparsed = [
            (rank, written[rank].text, written[rank].score, error)
            for rank, error in worked.errors.items()
        ]
        final = submission.stated or worked.prediction
        if unparsed:
            report.add(Trouble.UNPARSED, id, (written[rank].row for rank in worked.errors))
        if entry.rows and not (final or written or entry.is_at_odds):
            report.add(Trouble.UNREAD, id, entry.rows)

        output, source = entry.cell(columns.output), ""
        if output and self._reader and not (columns.candidate or entry.cell(columns.prediction)):
            source = self._reader.answer_in(id, output).source
        fault, as_written, detail = self._fault(entry, worked)
        self._entries.append(entry)
        self._items.append(
            {
                "id": id,
                "prediction": final.label if final else "",
                "correct": bool(final and final.correct),
                "decided": worked.prediction.label if worked.prediction else "",
                "decided_correct": bool(worked.prediction and worked.prediction.correct),
                "fault": fault,
                "as_written": as_written,
                "detail": detail,
                "unparsed": json.dumps(unparsed) if unparsed else "",
                "output": output,
                "source": source,
                **worked.columns,
            }
        )

    def _fault(self, entry: FileEntry, worked: WorkedItem) -> tuple[str, str, str]:
        """The cause of a wrong answer, if it is none of the subject's; the text; and a sentence."""
        submission, columns = entry.submission, self._columns
        final = submission.stated or worked.prediction
        text = entry.cell(columns.prediction) or entry.cell(columns.output)
        if final and final.correct:
            return "", "", ""
        if entry.is_at_odds or not entry.rows:
            return NO_PREDICTION.key, "", ""
        if worked.prediction and worked.prediction.correct:
            return OWN_WORKING.key, "", ""
        if 0 in worked.errors:
            first = submission.candidates[0].text
            return UNPARSABLE.key, first, f"It wrote “{first[:200]}”. {worked.errors[0]}"
        if not (final or submission.candidates) and text:
            return UNPARSABLE.key, text, ""
        if columns.candidate:
            return "", "", ""
        if not final:
            return NO_PREDICTION.key, "", ""
        return PROSE.key if entry.cell(columns.output) else "", "", ""

    def check_usable(self, file: str, expected: str) -> None:
        """Refuse a file from which nothing could be read."""
        if self.candidates or any(item["prediction"] for item in self._items):
            return
        if all(entry.is_at_odds for entry in self._entries if entry.rows):
            raise InputError(
                f"Each id in {file} has several rows, with different predictions. Keep one row for "
                "each id, or give its candidates different ranks."
            )
        if self._reader and self._columns.candidate:
            example = next((item["detail"] for item in self._items if item["detail"]), "")
            raise InputError(
                f"No {self._reader.noun} in {file} can be read. Each should be "
                f"{self._reader.forms}. {example}".strip()
            )
        raise InputError(f"No prediction in {file} can be read. Each should be {expected}.")

    def item_table(self, report: TroubleReport) -> pd.DataFrame:
        """The run's items. One without an answer has a confidence of 0, if any other has one."""
        answered = [
            (entry, bool(item["prediction"]))
            for entry, item in zip(self._entries, self._items, strict=True)
        ]
        is_stated = any(has_answer and 0 <= entry.confidence <= 1 for entry, has_answer in answered)
        confidences = []
        for entry, has_answer in answered:
            if not has_answer:
                confidences.append(0.0 if is_stated else nan)
            elif 0 <= entry.confidence <= 1:
                confidences.append(entry.confidence)
            else:
                confidences.append(nan)
                if is_stated or entry.cell("confidence"):
                    report.add(Trouble.UNSURE, entry.submission.id, entry.rows[:1])
        return pd.DataFrame(self._items).assign(confidence=confidences)

    def candidate_table(self) -> pd.DataFrame:
        """The run's candidates: those that could be parsed."""
        own: Sequence[str] = ()
        if self._reader and self.candidates:
            own = (*self._reader.candidate_columns, "as_written")
        table = pd.DataFrame(self.candidates, columns=[*CANDIDATE_COLUMNS, *own])
        return table.astype({"rank": int, "score": float, "correct": bool})  # even if it is empty

    def column(self, name: str) -> list[str]:
        """Each item's text in a column of the file."""
        return [entry.cell(name) for entry in self._entries]

    def remarks(self) -> list[str]:
        """What was supposed in reading the file."""
        remarks, columns = list(self._file.remarks), self._columns
        differing = sum(item["prediction"] != item["decided"] for item in self._items)
        if differing:
            remarks.append(
                f"The column {columns.prediction!r} is marked as the model's answer. For "
                f"{differing:,} of the ids, the column {columns.candidate!r} leads to another."
            )
        return remarks + (self._reader.remarks() if self._reader and columns.candidate else [])
