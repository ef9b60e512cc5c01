"""What a worksheet writes around its questions, which is no part of them.

The 3 of `3. Ann has 5 pens … (2 marks)` would be read as one of the story's numbers, and so would
the 2. Whatever is taken off is noted in the table's report.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from .tables import Table

_NUMBERING = re.compile(
    r"(?:(?:question|problem|exercise|no\.|q|#) ?\d{1,3} ?[.):]|\(\d{1,3}\)|\d{1,3}[.)])"
    r"\s+(?=\S)",
    re.IGNORECASE,
)
_MARKS = re.compile(r"(?<=[.?!])\s{0,9}[(\[]\d{1,2} ?(?:marks?|points?|pts?)[)\]]\Z", re.I)


def bare_questions(table: Table, opening: str = "question") -> Table:
    """`table` without its questions' numbers and marks. They start in the column `opening`."""
    table = edited(table, opening, _unnumbered, "a question's own number was left out")
    return edited(table, "question", _unmarked, "a question's marks were left out")


def edited(table: Table, column: str, edit: Callable[[str], str], what: str) -> Table:
    """`table` with `edit` applied to a column, and the note `what` if that changed anything."""
    rows, lines = list(table.rows), []
    for place, row in enumerate(rows):
        if (text := edit(row[column])) != row[column]:
            rows[place] = replace(row, cells={**row.cells, column: text})
            lines.append(row.line)
    if not lines:
        return table
    report = table.report
    note = f"{what} (first on {report.unit} {lines[0]}; {len(lines):,} in all)."
    return replace(table, rows=tuple(rows), report=replace(report, notes=(*report.notes, note)))


def _unnumbered(text: str) -> str:
    return text[found.end() :] if (found := _NUMBERING.match(text)) else text


def _unmarked(text: str) -> str:
    return _MARKS.sub("", text)
