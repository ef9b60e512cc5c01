"""One reader for tables in every format, as people really save them.

Reading has three steps: `formats/opening.py` parses the file, `headers.py` finds the row that names
the columns, and `rows.py` makes the rows. Every cell is text, so `nan` and `007` stay as they are.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from ..errors import InputError
from .files import MAX_CELLS, MAX_COLUMNS, Report, Source, check_limit
from .formats.grids import CellGrid, Record
from .formats.opening import OpenedFile, open_file
from .headerless import made_up_header, numbered_questions
from .headers import (
    ColumnError,
    Header,
    WantedColumns,
    canonical,
    column_names,
    find_header,
    guess_header,
)
from .rows import TableRow, read_rows

_WHOLE_NUMBER = re.compile(r"-?(?:\d+|[1-9]\d{0,2}(?:,\d{3})+)")


class MissingColumnError(ColumnError):
    """A table without a required column."""


@dataclass(frozen=True)
class Table:
    """The rows of a file, and the report on reading it."""

    columns: tuple[str, ...]  # canonical names, in the file's order
    rows: tuple[TableRow, ...]
    report: Report
    separator: str = ""  # of delimited text
    decimal_mark: Literal[".", ","] | None = None  # if the file's layout settles it
    token: object = field(default_factory=object, init=False, compare=False, repr=False)
    """Stands for this very table in the key of a cache."""

    def column(self, name: str) -> list[str]:
        """Return the cells of the column `name`, from the top."""
        return [row[name] for row in self.rows]


def read_table(
    source: Source,
    *,
    required: Iterable[str],
    optional: Iterable[str] = (),
    headings: Mapping[str, str] | None = None,
    header: bool = True,
    encoding: str | None = None,
) -> Table:
    """Return the table in `source` that has the `required` columns. All its columns are kept.

    Naming `optional` columns lets their headings be spelled as freely as the required ones.
    `headings` says which column is which, as in `{"question": "Story text"}`. With `header=False`
    the columns are `column_1`, `column_2`, and so on.
    """
    wanted = WantedColumns(
        tuple(map(canonical, required)),
        tuple(map(canonical, optional)),
        {canonical(column): heading for column, heading in (headings or {}).items()},
    )
    file = open_file(source, wanted.required + wanted.optional, encoding)
    return table_in(file, wanted, header=header)


def table_in(file: OpenedFile, wanted: WantedColumns, *, header: bool = True) -> Table:
    """Return the table with the `wanted` columns in a file that is already open."""
    notes = list(file.notes)
    found = find_header(file.grids, wanted) if header else None
    if found is None:
        found = _header_without_known_names(file, wanted, header)
    grid, headings = found.grid, found.record.cells
    if header and found.is_made_up:
        parts = " and one ".join(headings)
        notes.append(f"it has no header, so each {grid.unit} is one {parts}.")
    if grid.sheet and len(file.grids) > 1:
        notes.append(f"of its {len(file.grids)} sheets, only {grid.sheet!r} was read.")
    if grid.whole_lines and len(headings) == 1:  # in a single column, commas are only commas
        grid = CellGrid(grid.whole_lines)

    check_limit(file.name, len(headings), MAX_COLUMNS, "columns")
    check_limit(file.name, len(headings) * grid.height, MAX_CELLS, "cells")
    columns = column_names(file.name, headings, wanted)
    rows, report = read_rows(file.name, replace(found, grid=grid), columns, wanted.required)
    if found.is_made_up and columns == ("question",):
        rows, report = numbered_questions(rows, report)
    if not rows:
        raise InputError(f"{file.name} has a header but no rows.")
    if all(row.problem for row in rows):
        first = f"{grid.unit.title()} {rows[0].line}: {rows[0].problem}"
        raise InputError(f"No row of {file.name} can be read. {first}.")
    report = replace(report, notes=(*notes, *report.notes))
    table = Table(columns, tuple(rows), report, grid.separator)
    return _with_thousands_commas(table) if found.is_made_up and "answer" in columns else table


def _header_without_known_names(file: OpenedFile, wanted: WantedColumns, header: bool) -> Header:
    """The header when no row names the wanted columns."""
    guess = guess_header(file.grids)
    if guess is None:
        raise InputError(f"{file.name} has no rows.")
    cells, found = guess.record.cells, guess
    if not header and not guess.grid.keyed:
        found = Header(guess.grid, Record(0, [""] * len(cells)), is_made_up=True)
    present = wanted.places(found.record.cells)
    missing = [column for column in wanted.required if column not in present]
    if not missing:
        return found
    made_up = made_up_header(guess, wanted, file.suffix)
    if made_up:
        return made_up
    shown = ", ".join(repr(cell.strip()[:40]) for cell in cells[:12] if cell.strip())
    lacking = " or ".join(map(repr, missing))
    if file.fixed_format:
        raise MissingColumnError(
            f"{file.name} is {file.fixed_format}, and has no {lacking}. It holds: {shown}."
        )
    if guess.grid.keyed:  # as in JSON, where each record names its fields
        raise MissingColumnError(
            f"{file.name} has no column called {lacking}. It has: {shown}. Rename one of them."
        )
    raise MissingColumnError(
        f"{file.name} has no column called {lacking}. "
        f"Its header seems to be: {shown}. Put the column names in the first row."
    )


def _with_thousands_commas(table: Table) -> Table:
    """MGSM has no header, and only whole answers. It writes the large ones like `2,125`."""
    answers = [answer for answer in table.column("answer") if answer]
    grouped = [answer for answer in answers if "," in answer]
    if not grouped or table.separator == ";" or not all(map(_WHOLE_NUMBER.fullmatch, answers)):
        return table
    note = (
        f"the answer {grouped[0]!r} was read as {grouped[0].replace(',', '')}. "
        "If its comma is a decimal comma, name the decimal mark."
    )
    return replace(table, decimal_mark=".", report=table.report.with_note(note))
