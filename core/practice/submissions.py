"""Marking a submission, and keeping it as a run for the Errors and Compare pages.

A line that cannot be used is reported with its cause. A question with no usable answer is wrong.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

from .. import subjects
from ..data.decimals import DecimalMarkError, read_numbers
from ..data.files import Report, Skipped, Source, load
from ..data.rows import TableRow
from ..data.tables import Table
from ..data.worksheets import edited
from ..errors import InputError
from ..inspection import predictions
from ..inspection.catalogue import RunKey
from ..scores import Accuracy
from ..storage.names import ArtefactGroup, numbered
from ..storage.runs import Run
from ..stories.numbers.answer_keys import number_in
from . import files
from .contests import NAHUATL, PracticeContest
from .layout import read_answers

_FILE_DIGEST = "submission"  # its key in the `data` of a run's manifest
_IDS_LISTED = 8
_LINES_LISTED = 5


@dataclass(frozen=True)
class MarkedSubmission:
    """A submission with its score, which is `run.accuracy`."""

    run: Run  # not stored yet
    report: Report  # each line that was not used, with its cause
    unanswered: tuple[str, ...]  # the IDs that have no usable answer

    @property
    def warning(self) -> str:
        """A sentence on the questions that have no usable answer, or "" if there are none."""
        if not self.unanswered:
            return ""
        listed = ", ".join(self.unanswered[:_IDS_LISTED])
        if len(self.unanswered) > _IDS_LISTED:
            listed += ", …"
        return (
            f"Questions with no usable answer count as wrong: {len(self.unanswered):,} of "
            f"{len(self.run.items):,}. Their IDs: {listed}"
        )


def mark(contest: PracticeContest, source: Source) -> MarkedSubmission:
    """Score a submission. Raises `InputError` if it has no answer that can be used."""
    file, task = load(source), contest.task
    ids = list(subjects.get(task.subject).answer_key(contest.dataset).questions)
    table = edited(read_answers(file, ids), "prediction", number_in, "only the number was used")
    values = _values(table)
    if task.choices and task.choices in values and 0 not in values:
        line = table.rows[values.index(Fraction(task.choices))].line
        raise InputError(
            f"{file.name}, {table.report.unit} {line}: there is no position {task.choices}. The "
            f"file seems to count from 1, but positions go from 0 to {task.choices - 1}."
        )
    usable, faults = _usable_rows(table, values, set(ids), task.choices)
    report = replace(table.report, skipped=tuple(sorted([*table.report.skipped, *faults])))
    if not usable:
        raise InputError(f"No answer in {file.name} can be used. {_causes_by_line(report)}")
    clean = replace(table, rows=tuple(usable.values()), report=report, decimal_mark=".")
    run = predictions.mark(clean, RunKey(task.subject, contest.dataset, "submission")).run
    if task is NAHUATL:
        _refuse_validation_answers(file.name, usable, run.accuracy)
    run = replace(run, manifest=replace(run.manifest, data={_FILE_DIGEST: file.digest}))
    return MarkedSubmission(run, report, tuple(id for id in ids if id not in usable))


def keep(submission: MarkedSubmission) -> RunKey:
    """Store a submission as a run that is named after its file. The same file is stored once."""
    run, subject = submission.run, subjects.get(submission.run.subject)
    stored = ArtefactGroup(f"runs/{run.subject}/{run.dataset}")
    for name in numbered(stored.suggest_name(Path(submission.report.name).stem)):
        if stored.exists(name):
            if stored.manifest(name).data == run.manifest.data:
                break
        elif name not in subject.models.names():
            predictions.keep(replace(run, model=name))
            break
    return RunKey(run.subject, run.dataset, name)


def is_submission(run: Run) -> bool:
    """Whether `keep` stored this run."""
    return _FILE_DIGEST in run.manifest.data


def _causes_by_line(report: Report) -> str:
    """A sentence on each of the first lines that were not used, and a count of the others."""
    listed = report.skipped[:_LINES_LISTED]
    sentences = [f"{report.unit.title()} {each.line}: {each.reason}." for each in listed]
    if len(report.skipped) > len(listed):
        sentences.append(f"And {len(report.skipped) - len(listed):,} more.")
    return " ".join(sentences)


def _refuse_validation_answers(name: str, rows: Mapping[str, TableRow], score: Accuracy) -> None:
    """The validation file has the same IDs as the test file, so only the answers tell them apart.

    A guess fits a tenth of either. These fit a fifth of the validation file, and twice the test.
    """
    positions = files.validation_positions()
    fitting = sum(int(row["prediction"]) == positions[int(id)] for id, row in rows.items())
    if fitting > len(positions) / 5 and fitting > 2 * score.right:
        raise InputError(
            f"{name} seems to answer validation_set.csv: {fitting:,} of its answers are right "
            "there. Run your program on test_set.csv, and hand in those answers."
        )


def _values(table: Table) -> list[Fraction | None]:
    try:
        return read_numbers(table, "prediction")
    except DecimalMarkError as error:
        raise InputError(
            f"{error.doubt} Write it with a decimal point, or with no mark."
        ) from error


def _usable_rows(
    table: Table, values: Sequence[Fraction | None], ids: Collection[str], choices: int | None
) -> tuple[Mapping[str, TableRow], list[Skipped]]:
    """The one row that counts for each ID, with its answer in plain digits; and the other lines."""
    by_id: dict[str, list[TableRow]] = {}
    faults = []
    for row, value in zip(table.rows, values, strict=True):
        if row.problem:  # the table's own report has it
            continue
        fault = _fault(row, value, ids, choices)
        if fault:
            faults.append(Skipped(row.line, fault))
        else:
            plain = replace(row, cells={**row.cells, "prediction": str(value)})
            by_id.setdefault(row["id"], []).append(plain)

    usable = {}
    for id, rows in by_id.items():
        first, *repeats = rows
        if all(row["prediction"] == first["prediction"] for row in repeats):
            usable[id] = first
            reason = f"it repeats {table.report.unit} {first.line}"
            faults += [Skipped(row.line, reason) for row in repeats]
        else:
            reason = f"the ID {id} has {len(rows)} answers that do not agree"
            faults += [Skipped(row.line, reason) for row in rows]
    return usable, faults


def _fault(row: TableRow, value: Fraction | None, ids: Collection[str], choices: int | None) -> str:
    """Why a row cannot be used, or "" if it can."""
    written = row["prediction"][:40]
    if not row["id"]:
        return "it has no ID"
    if row["id"] not in ids:
        return f"the test file has no ID {row['id'][:40]!r}"
    if not written:
        return "it has no answer"
    if value is None:
        return f"{written!r} is not a number"
    if choices and value not in range(choices):
        return f"{written!r} is not a position from 0 to {choices - 1}"
    return ""
