"""What a worksheet writes around its questions, which is no part of them.

The 3 of `3. Ann has 5 pens … (2 marks)` would be read as one of the story's numbers, and so would
the 2. Whatever is taken off is noted in the table's report.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from .files import first_of
from .headerless import MARKS, NUMBERING
from .tables import Table

_MARKS_AFTER_A_SENTENCE = re.compile(rf"(?<=[.?!])\s{{0,9}}{MARKS}\Z", re.IGNORECASE)


def bare_questions(table: Table, opening: str = "question") -> Table:
    """Return `table` without its questions' numbers and marks. They start in column `opening`."""
    table = edited(table, opening, _unnumbered, "a question's own number was left out")
    return edited(table, "question", _unmarked, "a question's marks were left out")


def edited(table: Table, column: str, edit: Callable[[str], str], what: str) -> Table:
    """Return `table` with `edit` applied to a column, and the note `what` if that changed it."""
    rows, lines = list(table.rows), []
    for place, row in enumerate(rows):
        text = edit(row[column])
        if text != row[column]:
            rows[place] = replace(row, cells={**row.cells, column: text})
            lines.append(row.line)
    if not lines:
        return table
    report = table.report.with_note(f"{what} ({first_of(lines, table.report.unit)}).")
    return replace(table, rows=tuple(rows), report=report)


def _unnumbered(text: str) -> str:
    numbering = NUMBERING.match(text)
    return text[numbering.end() :] if numbering else text


def _unmarked(text: str) -> str:
    return _MARKS_AFTER_A_SENTENCE.sub("", text)
