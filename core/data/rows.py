"""From the records under a header to a table's rows, with a report on those that are left out.

A row that cannot be read keeps its place with empty cells, so that results written row for row
never shift.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from .decoding import tidy
from .files import Report, Skipped, first_of, overlong
from .formats.grids import Record, StoredNumber
from .headers import Header, canonical

_UNIT = re.compile(r"[(\[][^\d()\[\]]{1,15}[)\]]|[-–]")
_MARKDOWN_RULE = re.compile(r"[\s:|]*-{3}[\s:|-]*")
_AFTER_COMMA = re.compile(r" \S")  # a comma in prose has a space after it, and a separator has none


@dataclass(frozen=True, slots=True)
class TableRow:
    """One row of a table. `row["question"]` is the text of a cell."""

    line: int  # where it starts, from 1, in the report's unit
    cells: Mapping[str, str]  # trimmed, for every column of the table
    problem: str = ""  # why it could not be read; its cells are then empty, but for a leading id
    lead: str = ""  # the first cell of such a row, in case that column is later chosen as the id

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def get(self, column: str, default: str = "") -> str:
        """Return the cell in `column`, or `default` if the table has no such column."""
        return self.cells.get(column, default)


def read_rows(
    name: str, header: Header, columns: Sequence[str], required: Sequence[str]
) -> tuple[list[TableRow], Report]:
    """Return the rows under `header`, whose `columns` are named, and the report on file `name`."""
    grid = header.grid
    headings = [cell.strip().casefold() for cell in header.record.cells]
    rows: list[TableRow] = []
    skipped: list[Skipped] = []
    empty: list[Skipped] = []  # reported only if a row follows
    run_on = []
    for record in grid.records():
        texts = [cell.strip() for cell in record.cells]
        if record.line <= header.record.line:
            if any(texts) and (header.is_made_up or record.line < header.record.line):
                skipped.append(Skipped(record.line, "it is above the header"))
        # A table of one column writes an empty cell as "", which is a row; so is `{}` in JSON.
        elif not (any(texts) or record.problem or grid.keyed or record.cells == [""]):
            empty.append(Skipped(record.line, "it is empty"))
        elif not grid.keyed and _repeats_header(texts, headings):
            skipped.append(Skipped(record.line, "it repeats the header"))
        elif not rows and not header.is_made_up and _are_units(texts):
            skipped.append(Skipped(record.line, "it is a row of units"))
        elif not (grid.separator == "|" and _MARKDOWN_RULE.fullmatch("|".join(texts))):
            row = _row(record, header, columns, required)
            rows.append(row)
            skipped += empty
            empty.clear()
            if row.problem:
                skipped.append(Skipped(row.line, row.problem))
            if grid.separator and _has_swallowed_rows(texts, grid.separator):
                run_on.append(row.line)
    if rows and required and _is_total(rows[-1]):
        skipped.append(Skipped(rows.pop().line, "it is a row of totals"))
    report = Report(name, tuple(sorted(skipped)), (), grid.unit)
    if run_on:
        report = report.with_note(
            f"a quoted cell runs on over lines that look like rows ({first_of(run_on)}). "
            "If they are rows, remove the stray double quote."
        )
    return rows, report


def _row(
    record: Record, header: Header, columns: Sequence[str], required: Sequence[str]
) -> TableRow:
    cells, problem, separator = record.cells, record.problem, header.grid.separator
    width = len(columns)
    if separator in (",", ";") and not header.is_spaced:
        if len(cells) > width:
            cells = _rejoin_prose(cells, width, separator)
        elif len(required) == 1 and required[0] != "id":  # an id is never part of a sentence
            cells = _rejoin_sentence(cells, columns.index(required[0]), separator)
    if separator and len(cells) != width:
        noun = "cell" if len(cells) == 1 else "cells"
        counts = f"it has {len(cells)} {noun} where the header has {width}"
        if any(cell.strip() for cell in cells[width:]):
            problem = f"{counts}; a cell that holds {separator!r} needs double quotes around it"
        elif any(column in required for column in columns[len(cells) :]):
            problem = counts
    texts = [cell if isinstance(cell, StoredNumber) else tidy(cell) for cell in cells[:width]]
    texts += [""] * (width - len(cells))
    problem = problem or overlong(max(texts, key=len))
    if not problem:
        return TableRow(record.line, dict(zip(columns, texts, strict=True)))
    lead = "" if overlong(texts[0]) else texts[0]
    blank = dict.fromkeys(columns, "")
    if columns[0] == "id":
        blank["id"] = lead
    return TableRow(record.line, blank, problem, lead)


def _rejoin_prose(cells: list[str], width: int, separator: str) -> list[str]:
    """Undo the cuts at the unquoted commas of a sentence, if that leaves exactly `width` cells."""
    joined = [cells[0]]
    for cell in cells[1:]:
        if cell.startswith(" ") and cell.strip():
            joined[-1] += separator + cell
        else:
            joined.append(cell)
    return joined if len(joined) == width else cells


def _rejoin_sentence(cells: list[str], column: int, separator: str) -> list[str]:
    """The same for a short row: the cell at `column` breaks off, and later cells end it."""
    for last in range(column + 1, len(cells)):
        if not _AFTER_COMMA.match(cells[last]) or _ends_sentence(cells[last - 1]):
            break
        if _ends_sentence(cells[last]):
            return [*cells[:column], separator.join(cells[column : last + 1]), *cells[last + 1 :]]
    return cells


def _ends_sentence(text: str) -> bool:
    return text.rstrip().endswith((".", "?", "!"))


def _has_swallowed_rows(texts: list[str], separator: str) -> bool:
    """Whether the later lines of a quoted cell look like rows, taken in by a stray quote."""
    if len(texts) < 2 or "\n" not in "".join(texts):
        return False
    lines = (line for text in texts for line in text.split("\n")[1:])
    cuts = (line.count(separator) - line.count(f"{separator} ") for line in lines)
    return len(texts) - 1 in cuts


def _repeats_header(texts: Sequence[str], headings: Sequence[str]) -> bool:
    if not any(texts) or texts[0].casefold() != headings[0]:  # as nearly every row shows at once
        return False
    pairs = zip_longest(texts, headings, fillvalue="")
    return all(text.casefold() == heading for text, heading in pairs)


def _are_units(texts: Sequence[str]) -> bool:
    """Such as `,(kg)`: a gap, and otherwise only a word or two in brackets, or a dash."""
    filled = [text for text in texts if text]
    return 0 < len(filled) < len(texts) and all(map(_UNIT.fullmatch, filled))


def _is_total(row: TableRow) -> bool:
    """Such as `Total,,16.75`: that word, and otherwise only numbers."""
    filled = [cell for cell in row.cells.values() if cell]
    if len(filled) < 2 or canonical(filled[0]) not in ("total", "totals", "grand_total"):
        return False
    return not any(character.isalpha() for cell in filled[1:] for character in cell)
