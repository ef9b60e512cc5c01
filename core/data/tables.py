"""One reader for tables: CSV, TSV, xlsx, JSON and JSON Lines, as people really save them.

Every cell is text, so `nan` and `007` stay what they are. A row that cannot be read keeps its place
with empty cells, so that results written row for row never shift.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ..errors import InputError
from . import delimited
from .decoding import decode, tidy
from .documents import is_json, json_grid, unwrap
from .files import (
    MAX_CELLS,
    MAX_COLUMNS,
    Report,
    Skipped,
    Source,
    Upload,
    check_limit,
    load,
    overlong,
)
from .grids import Grid, Record, StoredNumber
from .headers import (
    ColumnError,
    Header,
    Wanted,
    below_title,
    canonical,
    column_names,
    find_header,
    guess_header,
)
from .workbooks import is_workbook, workbook_grids

_UNIT = re.compile(r"[(\[][^\d()\[\]]{1,15}[)\]]|[-–]")
_RULE = re.compile(r"[\s:|]*-{3}[\s:|-]*")  # under the header of a Markdown table


class MissingColumnError(ColumnError):
    """A table without a required column."""


@dataclass(frozen=True, slots=True)
class Row:
    line: int  # where it starts, from 1, in the report's unit
    cells: Mapping[str, str]  # trimmed, for every column of the table
    problem: str = ""  # why it could not be read; its cells are then empty, but for a leading id
    lead: str = ""  # the first cell of such a row, in case that column is later chosen as the id

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def get(self, column: str, default: str = "") -> str:
        return self.cells.get(column, default)


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]  # canonical names, in the file's order
    rows: tuple[Row, ...]
    report: Report
    separator: str = ""  # of delimited text
    token: object = field(default_factory=object, init=False, compare=False, repr=False)
    """Stands for this very table in the key of a cache."""

    def column(self, name: str) -> list[str]:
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
    """Read the table in `source` that has the `required` columns. All its columns are kept.

    Naming `optional` columns lets their headings be spelled as freely as the required ones.
    `headings` says which column is which, as in `{"question": "Story text"}`. With `header=False`
    the columns are `column_1`, `column_2`, and so on.
    """
    file = load(source)
    wanted = Wanted(
        tuple(map(canonical, required)),
        tuple(map(canonical, optional)),
        {canonical(column): heading for column, heading in (headings or {}).items()},
    )
    text, notes = "", tuple[str, ...]()
    if is_workbook(file):
        grids = workbook_grids(file)
    else:
        decoded = decode(file, encoding)
        text, notes = unwrap(decoded.text), decoded.notes
        if is_json(file, text):
            grids = [json_grid(file.name, text, frozenset(wanted.required + wanted.optional))]
            text = ""
        else:
            grids = delimited.delimited_grids(file.name, text)

    found = find_header(grids, wanted) if header else None
    if found is None:
        found = _without_known_names(file, grids, wanted, header)
        if header and found.record.line == 0 and not found.grid.keyed:
            notes += (f"it has no header, so each {found.grid.unit} is one {wanted.required[0]}.",)
    if text and len(found.record.cells) == 1:
        found = replace(found, grid=delimited.unsplit(text))
    elif text:
        delimited.check_size(file.name, text, found.grid.separator)
    if found.grid.sheet and len(grids) > 1:
        notes += (f"of its {len(grids)} sheets, only {found.grid.sheet!r} was read.",)
    return _table(file.name, found, wanted, notes)


def _without_known_names(file: Upload, grids: list[Grid], wanted: Wanted, header: bool) -> Header:
    """The header when none of the rows names the wanted columns. One at line 0 is made up."""
    guess = guess_header(grids)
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
        if _is_plain_list(file, guess):
            return Header(guess.grid, Record(0, missing))
        if header and (below := below_title(guess)) and _is_plain_list(file, below):
            return Header(guess.grid, Record(below.record.line - 1, missing))
    shown = ", ".join(repr(cell.strip()[:40]) for cell in cells[:12] if cell.strip())
    raise MissingColumnError(
        f"{file.name} has no column called {' or '.join(map(repr, missing))}. "
        f"Its header seems to be: {shown}. Put the column names in the first row."
    )


def _is_plain_list(file: Upload, guess: Header) -> bool:
    """Whether the file is sentences, one a line, and not a table with other headings."""
    first, *rest = guess.record.cells
    line = " ".join(guess.record.cells).strip()
    if guess.grid.keyed or len(line.split(maxsplit=4)) < 4 or not re.search(r"\d|[.?!]$", line):
        return False
    if guess.grid.separator in (",", ";") and file.suffix not in (".csv", ".tsv"):
        return len(first.split(maxsplit=3)) >= 3 or all(cell.startswith(" ") for cell in rest)
    return not rest


def _table(name: str, header: Header, wanted: Wanted, notes: tuple[str, ...]) -> Table:
    grid, headings = header.grid, header.record.cells
    check_limit(name, len(headings), MAX_COLUMNS, "columns")
    check_limit(name, len(headings) * grid.height, MAX_CELLS, "cells")
    columns = column_names(name, headings, wanted)
    repeated = [cell.strip().casefold() for cell in headings]
    rows: list[Row] = []
    skipped, run_on = [], []
    empty: list[Skipped] = []  # reported only if a row follows
    for record in grid.records():
        texts = [cell.strip() for cell in record.cells]
        # A table of one column writes an empty cell as "", which is a row; so is `{}` in JSON.
        is_row = any(texts) or record.problem or grid.keyed or record.cells == [""]
        if record.line == header.record.line:
            continue
        if record.line < header.record.line:
            if any(texts):
                skipped.append(Skipped(record.line, "it is above the header"))
        elif not is_row:
            empty.append(Skipped(record.line, "it is empty"))
        elif texts and not grid.keyed and _repeats(texts, repeated):
            skipped.append(Skipped(record.line, "it repeats the header"))
        elif not rows and header.record.line and _are_units(texts):
            skipped.append(Skipped(record.line, "it is a row of units"))
        elif not (grid.separator == "|" and _RULE.fullmatch("|".join(texts))):
            rows.append(row := _row(record, columns, header, wanted.required))
            skipped += empty
            empty.clear()
            if row.problem:
                skipped.append(Skipped(row.line, row.problem))
            if grid.separator and delimited.holds_rows(texts, grid.separator):
                run_on.append(row.line)
    if rows and _is_total(rows[-1], wanted.required):
        skipped.append(Skipped(rows.pop().line, "it is a row of totals"))
    if not rows:
        raise InputError(f"{name} has a header but no rows.")
    if all(row.problem for row in rows):
        first = f"{grid.unit.title()} {rows[0].line}: {rows[0].problem}"
        raise InputError(f"No row of {name} can be read. {first}.")
    if run_on:
        notes += (
            f"a quoted cell runs on over lines that look like rows (first on line {run_on[0]}; "
            f"{len(run_on):,} in all). If they are rows, remove the stray double quote.",
        )
    report = Report(name, tuple(sorted(skipped)), notes, grid.unit)
    return Table(columns, tuple(rows), report, grid.separator)


def _repeats(texts: Sequence[str], headings: Sequence[str]) -> bool:
    if texts[0].casefold() != headings[0]:  # as nearly every row shows at once
        return False
    pairs = zip_longest(texts, headings, fillvalue="")
    return any(texts) and all(text.casefold() == heading for text, heading in pairs)


def _are_units(texts: Sequence[str]) -> bool:
    """Such as `,(kg)`: a gap, and otherwise only a word or two in brackets, or a dash."""
    filled = [text for text in texts if text]
    return 0 < len(filled) < len(texts) and all(map(_UNIT.fullmatch, filled))


def _is_total(row: Row, required: Sequence[str]) -> bool:
    label, *others = [cell for cell in row.cells.values() if cell] or [""]
    is_label = canonical(label) in ("total", "totals", "grand_total")
    in_words = any(character.isalpha() for cell in others for character in cell)
    return bool(required and others) and is_label and not in_words


def _row(record: Record, columns: Sequence[str], header: Header, required: Sequence[str]) -> Row:
    cells, problem, separator = record.cells, record.problem, header.grid.separator
    width = len(columns)
    if separator and len(cells) <= width and len(required) == 1 and not header.is_spaced:
        cells = delimited.rejoin_sentence(cells, columns.index(required[0]), separator)
    if separator and len(cells) != width:
        counts = f"it has {len(cells)} cell{'s' * (len(cells) != 1)} where the header has {width}"
        if len(cells) < width:
            problem = counts if set(required) & set(columns[len(cells) :]) else ""
        elif not header.is_spaced and (joined := delimited.rejoin_prose(cells, width, separator)):
            cells = joined
        elif any(cell.strip() for cell in cells[width:]):
            problem = f"{counts}; a cell that holds {separator!r} needs double quotes around it"
    texts = [cell if isinstance(cell, StoredNumber) else tidy(cell) for cell in cells[:width]]
    texts += [""] * (width - len(cells))
    if problem := problem or overlong(max(texts, key=len)):
        lead = "" if overlong(texts[0]) else texts[0]
        kept = {"id": lead} if columns[0] == "id" else {}
        return Row(record.line, dict.fromkeys(columns, "") | kept, problem, lead)
    return Row(record.line, dict(zip(columns, texts, strict=True)))
