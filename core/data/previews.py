"""A table whose columns a person may have to name: the reader's best guess, then their choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from .files import Upload
from .headers import ColumnError
from .rows import TableRow
from .tables import Table, read_table


@dataclass(frozen=True)
class Preview:
    """A table as it was read, with the wanted columns that were recognised in it."""

    table: Table
    header: bool  # whether a row of the file was taken for the columns' names
    found: Mapping[str, str]  # for each wanted column that was recognised, the table's column


def preview(
    file: Upload,
    required: Sequence[str],
    optional: Sequence[str] = (),
    *,
    header: bool | None = None,
    encoding: str | None = None,
) -> Preview:
    """Return `file` whatever its columns are called. With `header=None` the reader decides."""
    wanted = (*required, *optional)
    if header is not False:
        try:
            table = read_table(file, required=required, optional=optional, encoding=encoding)
        except ColumnError:
            pass
        else:
            return Preview(table, True, {name: name for name in wanted if name in table.columns})
    table = read_table(file, required=(), header=False, encoding=encoding)
    if header is None:
        header = len(table.rows) > 1 and all(map(_may_be_heading, table.rows[0].cells.values()))
    if header:
        table = read_table(file, required=(), encoding=encoding)
    named_once = [n for n in wanted if n in table.columns and f"{n}_again" not in table.columns]
    return Preview(table, header, {name: name for name in named_once})


def relabel(table: Table, choices: Mapping[str, str | None]) -> Table:
    """Return `table` with each wanted name on the column chosen for it, or on none for None."""
    chosen = [column for column in choices.values() if column]
    twice = [column for column in chosen if chosen.count(column) > 1]
    if twice:
        raise InputError(f"The column {twice[0]!r} is chosen for two purposes. Choose it for one.")
    names = {column: column for column in table.columns if column not in choices}
    names |= {column: name for name, column in choices.items() if column}
    names = {column: names[column] for column in table.columns if column in names}
    if tuple(names.values()) == table.columns:
        return table
    leads_with_id = names.get(table.columns[0]) == "id"

    def renamed(row: TableRow) -> TableRow:
        cells = {new: row[old] for old, new in names.items()}
        kept = {"id": row.lead} if row.problem and leads_with_id else {}
        return TableRow(row.line, cells | kept, row.problem, row.lead)

    return replace(table, columns=tuple(names.values()), rows=tuple(map(renamed, table.rows)))


def _may_be_heading(cell: str) -> bool:
    """A few words, and neither a sentence nor a number. An index column has no heading at all."""
    is_words = any(map(str.isalpha, cell)) and len(cell.split(maxsplit=4)) <= 4
    return not cell or (is_words and not cell.endswith((".", "?", "!")))
