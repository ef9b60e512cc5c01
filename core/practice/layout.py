"""Finding the answers in a submission, and the question that each of its rows is for.

A row is matched by its ID. In a file without IDs it is matched by its place, and then the file must
have exactly one row for each question, since a lost line would shift all the answers after it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from ..data.files import Source
from ..data.formats.opening import OpenedFile, open_file
from ..data.headers import WantedColumns, find_header
from ..data.rows import TableRow
from ..data.tables import Table, table_in
from ..errors import InputError

_ANSWER_HEADINGS = ("prediction", "predictions", "predicted", "pred", "answer", "correct_position")
_EXTRAS = ("equation", "confidence")  # these go on to the Errors page
_QUESTION_HEADINGS = {"question", "nahuatl", "spanish", "spanish_0"}
_HEADING = re.compile(r"[^\W\d_].*|")  # it starts with a letter, or is empty


def read_answers(source: Source, ids: Sequence[str]) -> Table:
    """The submission as a table of `id` and `prediction`, and any `equation` and `confidence`.

    `ids` are the test file's, in its order. Raises `InputError` if the rows cannot be matched.
    """
    file = open_file(source, ("id", *_ANSWER_HEADINGS), encoding=None)
    table, answer_column = _with_known_heading(file) or _with_any_heading(file, ids)
    id_column = _id_column(table, answer_column, ids)
    if id_column:
        row_ids = _ids_in(table, id_column)
        _check_ids(table, row_ids, ids)
    else:
        table, row_ids = _one_row_each(table, answer_column, len(ids)), list(ids)
    extras = [column for column in _EXTRAS if column in table.columns]
    rows = []
    for row, id in zip(table.rows, row_ids, strict=True):
        cells = {"id": id, "prediction": row[answer_column]}
        rows.append(replace(row, cells=cells | {column: row[column] for column in extras}))
    return replace(table, columns=("id", "prediction", *extras), rows=tuple(rows))


def _with_known_heading(file: OpenedFile) -> tuple[Table, str] | None:
    """The table and its column of answers, if that column has one of the usual headings."""
    for heading in _ANSWER_HEADINGS:
        wanted = WantedColumns((heading,), ("id", *_EXTRAS))
        if find_header(file.grids, wanted):
            return table_in(file, wanted), heading
    return None


def _with_any_heading(file: OpenedFile, ids: Sequence[str]) -> tuple[Table, str]:
    """The same for one or two columns with another header, or none. The answers are the last."""
    table = table_in(file, WantedColumns(), header=False)
    if len(table.rows) == 1 and len(table.columns) == len(ids):  # a printed list: [3, 0, 7, …]
        (row,) = table.rows
        rows = (TableRow(row.line, {"prediction": row[at].strip("[]")}) for at in table.columns)
        return replace(table, columns=("prediction",), rows=tuple(rows)), "prediction"
    table = _split_at_spaces(table, ids)
    first_row = table.rows[0]
    cells = list(first_row.cells.values())
    if {cell.lower() for cell in (*cells, *table.columns)} & _QUESTION_HEADINGS:
        raise InputError(
            f"{file.name} has questions, and no column called 'answer'. Is it one of the contest's "
            "own files? Hand in your answers, in the form of the sample submission."
        )
    if len(cells) > 2:
        raise InputError(
            f"{file.name}, {table.report.unit} {first_row.line}: it has {len(cells):,} cells, and "
            "none of them is the heading 'answer'. Write one answer a line, as the sample "
            "submission does."
        )
    is_header = cells[0] not in ids and _HEADING.fullmatch(cells[0]) is not None
    if len(cells) == 1 and len(table.rows) == len(ids):  # so it can only be a bad answer
        is_header = False
    if is_header and len(table.rows) > 1:
        table = replace(table, rows=table.rows[1:])
    return table, table.columns[-1]


def _split_at_spaces(table: Table, ids: Sequence[str]) -> Table:
    """Make two columns of one whose lines are each an ID, a space and an answer."""
    parts = [row[table.columns[0]].split() for row in table.rows]
    known = set(ids)
    is_spaced = all(len(words) == 2 for words in parts) and parts[-1][0] in known
    if len(table.columns) > 1 or not is_spaced:
        return table
    rows = (
        replace(row, cells={"id": id, "prediction": answer})
        for row, (id, answer) in zip(table.rows, parts, strict=True)
    )
    return replace(table, columns=("id", "prediction"), rows=tuple(rows))


def _id_column(table: Table, answer_column: str, ids: Sequence[str]) -> str | None:
    """The column called `id`, or else the first one that mostly holds the test file's IDs."""
    if "id" in table.columns:
        return "id"
    known = set(ids)
    for column in table.columns:
        matches = sum(id in known for id in _ids_in(table, column))
        if column not in (answer_column, *_EXTRAS) and 2 * matches > len(table.rows):
            return column
    return None


def _ids_in(table: Table, column: str) -> list[str]:
    # A spreadsheet may have turned 7 into 7.0. A row that could not be read keeps its first cell.
    return [(row[column] or row.lead).removesuffix(".0") for row in table.rows]


def _check_ids(table: Table, row_ids: Sequence[str], ids: Sequence[str]) -> None:
    """Refuse IDs that belong to another file, or that are all one too high."""
    name = table.report.name
    if set(row_ids).isdisjoint(ids):
        raise InputError(
            f"{name}, {table.report.unit} {table.rows[0].line}: the ID {row_ids[0][:40]!r} is not "
            f"in this contest's test file, and nor is any other. Its IDs start with {ids[0]!r}. "
            "Is this the right contest, and did you answer its test file?"
        )
    if set(row_ids) == {str(int(id) + 1) for id in ids if id.isdecimal()}:
        raise InputError(
            f"The IDs in {name} are all one too high. Copy them from the test file, where the "
            f"first is {ids[0]}."
        )


def _one_row_each(table: Table, answer_column: str, questions: int) -> Table:
    """The table with exactly one row for each question, or an error that says what is wrong."""
    rows, report = table.rows, table.report
    empty = [skip for skip in report.skipped if skip.reason == "it is empty"]
    if empty and len(rows) + len(empty) == questions:  # each empty line stands for an answer
        blanks = [TableRow(skip.line, dict.fromkeys(table.columns, "")) for skip in empty]
        rows = tuple(sorted([*rows, *blanks], key=lambda row: row.line))
        report = replace(report, skipped=tuple(sorted(set(report.skipped) - set(empty))))
    if len(rows) != questions:
        advice = "Write one answer for each test row, in the same order."
        if len(rows) == questions + 1 and rows[0][answer_column] == "0":
            advice = (
                f"Is the 0 on {report.unit} {rows[0].line} a header? pandas writes one, unless you "
                "call to_csv with header=False."
            )
        raise InputError(
            f"{report.name} has {len(rows):,} answers, down to {report.unit} {rows[-1].line:,}, "
            f"and the test file has {questions:,} questions. With no IDs, there is no way to tell "
            f"which answer is for which. {advice}"
        )
    if len(table.columns) > 1:
        report = report.with_note(
            "it has no IDs of the test file, so its rows were taken in order."
        )
    return replace(table, rows=rows, report=report)
