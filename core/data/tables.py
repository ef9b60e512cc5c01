"""One reader for tables in every format, as people really save them.

Reading has three steps: `formats/opening.py` parses the file, `headers.py` finds the row that names
the columns, and `rows.py` makes the rows. Every cell is text, so `nan` and `007` stay as they are.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from ..errors import InputError
from .files import MAX_CELLS, MAX_COLUMNS, Report, Source, check_limit
from .formats.grids import CellGrid, Record
from .formats.opening import OpenedFile, open_file
from .headers import (
    ColumnError,
    Header,
    WantedColumns,
    below_title,
    canonical,
    column_names,
    find_header,
    guess_header,
)
from .rows import TableRow, read_rows


class MissingColumnError(ColumnError):
    """A table without a required column."""


@dataclass(frozen=True)
class Table:
    """The rows of a file, and the report on reading it."""

    columns: tuple[str, ...]  # canonical names, in the file's order
    rows: tuple[TableRow, ...]
    report: Report
    separator: str = ""  # of delimited text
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
    if header and found.record.line == 0 and not grid.keyed:
        notes.append(f"it has no header, so each {grid.unit} is one {wanted.required[0]}.")
    if grid.sheet and len(file.grids) > 1:
        notes.append(f"of its {len(file.grids)} sheets, only {grid.sheet!r} was read.")
    if grid.whole_lines and len(headings) == 1:  # in a single column, commas are only commas
        grid = CellGrid(grid.whole_lines)

    check_limit(file.name, len(headings), MAX_COLUMNS, "columns")
    check_limit(file.name, len(headings) * grid.height, MAX_CELLS, "cells")
    columns = column_names(file.name, headings, wanted)
    rows, report = read_rows(file.name, Header(grid, found.record), columns, wanted.required)
    if not rows:
        raise InputError(f"{file.name} has a header but no rows.")
    if all(row.problem for row in rows):
        first = f"{grid.unit.title()} {rows[0].line}: {rows[0].problem}"
        raise InputError(f"No row of {file.name} can be read. {first}.")
    report = replace(report, notes=(*notes, *report.notes))
    return Table(columns, tuple(rows), report, grid.separator)


def _header_without_known_names(file: OpenedFile, wanted: WantedColumns, header: bool) -> Header:
    """The header when no row names the wanted columns. One at line 0 is made up."""
    guess = guess_header(file.grids)
    if guess is None:
        raise InputError(f"{file.name} has no rows.")
    cells = guess.record.cells
    if not header and not guess.grid.keyed:
        guess = Header(guess.grid, Record(0, [""] * len(cells)))
    present = wanted.places(guess.record.cells)
    missing = [column for column in wanted.required if column not in present]
    if not missing:
        return guess
    if len(wanted.required) == 1 and not wanted.headings:
        if _is_plain_list(guess, file.suffix):
            return Header(guess.grid, Record(0, missing))
        below = below_title(guess) if header else None
        if below and _is_plain_list(below, file.suffix):
            return Header(guess.grid, Record(below.record.line - 1, missing))
    shown = ", ".join(repr(cell.strip()[:40]) for cell in cells[:12] if cell.strip())
    raise MissingColumnError(
        f"{file.name} has no column called {' or '.join(map(repr, missing))}. "
        f"Its header seems to be: {shown}. Put the column names in the first row."
    )


def _is_plain_list(guess: Header, suffix: str) -> bool:
    """Whether the file is sentences, one a line, and not a table with other headings."""
    first, *rest = guess.record.cells
    line = " ".join(guess.record.cells).strip()
    if guess.grid.keyed or len(line.split(maxsplit=4)) < 4 or not re.search(r"\d|[.?!]$", line):
        return False
    if guess.grid.separator in (",", ";") and suffix not in (".csv", ".tsv"):
        return len(first.split(maxsplit=3)) >= 3 or all(cell.startswith(" ") for cell in rest)
    return not rest
