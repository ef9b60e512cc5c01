"""What a worksheet writes around its stories and answers, which is no part of them.

The 3 of `3. Ann has 5 pens … (2 marks)` would be read as one of the story's numbers, and so would
the 2. Whatever is taken off is noted in the table's report.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from ..data.tables import Table
from .number_words import CARDINAL, PART

_NUMBERING = re.compile(
    r"(?:(?:question|problem|exercise|no\.|q|#) ?\d{1,3} ?[.):]|\(\d{1,3}\)|\d{1,3}[.)])"
    r"\s+(?=\S)",
    re.IGNORECASE,
)
_MARKS = re.compile(r"(?<=[.?!])\s{0,9}[(\[]\d{1,2} ?(?:marks?|points?|pts?)[)\]]\Z", re.I)
_ANSWER = re.compile(
    r"(?P<unknown>[a-z] ?= ?)?(?P<number>[-−]?[$€£]?\d(?:[\d.,/ ]{0,30}\d)?)"
    r"(?P<unit>(?: [a-z][a-z/²³]*){0,2})\.?",
    re.IGNORECASE,
)
_CHANGES_THE_VALUE = re.compile(
    rf"\b(?:{CARDINAL}|{PART}|(?:hundred|thousand)(?:th)?|[a-z]+illion|dozen|lakh|crore|k|pi"
    r"|percent|cent|pence|squared|cubed|or|am|pm)s?\b",
    re.IGNORECASE,
)
_WORKED = "\n#### "  # GSM8K's answers are a worked solution, and then this and the number


def bare(table: Table, *, answers: bool) -> Table:
    """`table` without the numbers and marks of its questions, or the units of its answers."""
    opening = "body" if "body" in table.columns else "question"
    table = _edited(table, opening, _unnumbered, "a question's own number was left out")
    table = _edited(table, "question", _unmarked, "a question's marks were left out")
    if answers:
        table = _edited(table, "answer", _number_in, "only the number of an answer was used")
    return table


def _unnumbered(text: str) -> str:
    return text[found.end() :] if (found := _NUMBERING.match(text)) else text


def _unmarked(text: str) -> str:
    return _MARKS.sub("", text)


def _number_in(text: str) -> str:
    """Of `7 pens` or `x = 7`, but not of `7 dozen`."""
    if _WORKED in text:
        return text.rpartition(_WORKED)[2]
    found = _ANSWER.fullmatch(text)
    if not found or not (found["unit"] or found["unknown"]):
        return text
    return text if _CHANGES_THE_VALUE.search(found["unit"]) else found["number"]


def _edited(table: Table, column: str, edit: Callable[[str], str], what: str) -> Table:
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
