"""Marking the submissions of a whole class, for a teacher who set a contest as homework."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..data.exports import for_download, to_csv
from ..data.files import Upload
from ..errors import InputError, ShowWorkError
from ..scores import Accuracy
from . import submissions
from .contests import PracticeContest

MOST_FILES = 60


@dataclass(frozen=True)
class StudentMark:
    """The result of one file."""

    file: str
    accuracy: Accuracy | None  # None if the file was refused
    remark: str  # plain text on what was wrong with the file, or ""


def mark_class(contest: PracticeContest, files: Sequence[Upload]) -> list[StudentMark]:
    """A mark for each file, in the order of their names. A refused file does not stop the rest."""
    if len(files) > MOST_FILES:
        raise InputError(f"There are {len(files):,} files. Mark up to {MOST_FILES} at a time.")
    return [_mark(contest, file) for file in sorted(files, key=lambda file: file.name.casefold())]


def mark_sheet(marks: Sequence[StudentMark]) -> bytes:
    """The marks as CSV, for a spreadsheet. A refused file has no score."""
    rows = []
    for mark in marks:
        score = mark.accuracy
        figures = (score.right, score.total, round(score.value, 3)) if score else ("", "", "")
        rows.append((mark.file, *figures, mark.remark))
    return for_download(to_csv(("file", "right", "questions", "accuracy", "remark"), rows))


def _mark(contest: PracticeContest, file: Upload) -> StudentMark:
    try:
        marked = submissions.mark(contest, file)
    except ShowWorkError as error:
        return StudentMark(file.name, None, str(error))
    remarks = [*marked.report.messages(limit=3), marked.warning]
    return StudentMark(file.name, marked.run.accuracy, " ".join(remarks).strip())
