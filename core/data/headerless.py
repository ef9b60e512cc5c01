"""Naming the columns of a file that has no header, by what they hold."""

import re

from .formats.grids import Record
from .headers import Header, WantedColumns, below_title, top_records

_HOLDS = {
    "id": re.compile(r"[\w.-]{0,40}\d"),
    "question": re.compile(r"(?=.*[.?!])(?:\S+\s+){3}.+", re.DOTALL),  # a sentence of four words
    "answer": re.compile(r"[-−]?[$€£]?\d[\d.,/ ]*"),
}
_LAYOUTS = (("question", "answer"), ("id", "question"), ("id", "question", "answer"))


def made_up_header(guess: Header, wanted: WantedColumns, suffix: str) -> Header | None:
    """Return a header with the `wanted` columns, or None if the file's columns are not plain.

    `guess` is the first full row of the file, and `suffix` is the end of the file's name.
    """
    if guess.grid.keyed or wanted.headings:
        return None
    for layout in _LAYOUTS:
        if set(wanted.required) <= set(layout) and _has_layout(guess, layout):
            above = [
                record for record in top_records(guess.grid) if record.line < guess.record.line
            ]
            is_title = not any(_fits(cell, "question") for each in above for cell in each.cells)
            line = above[-1].line if above and is_title else 0
            return Header(guess.grid, Record(line, list(layout)), is_made_up=True)
    if len(wanted.required) != 1:
        return None
    if _is_plain_list(guess, suffix):
        return Header(guess.grid, Record(0, list(wanted.required)), is_made_up=True)
    below = below_title(guess)
    if below and _is_plain_list(below, suffix):
        line = below.record.line - 1
        return Header(guess.grid, Record(line, list(wanted.required)), is_made_up=True)
    return None


def _has_layout(guess: Header, layout: tuple[str, ...]) -> bool:
    """Whether the first full row, and most of the others, hold what `layout` names."""
    records = top_records(guess.grid)
    fitting = [record for record in records if _holds(record.cells, layout)]
    if guess.grid.separator == "," and len(fitting) < 2:  # "1,250 people live here. How many…"
        return False
    return guess.record in fitting and 2 * len(fitting) >= len(records)


def _holds(cells: list[str], layout: tuple[str, ...]) -> bool:
    """Whether a row has the cells of `layout`, and only empty ones after them."""
    if len(cells) < len(layout) or any(cell.strip() for cell in cells[len(layout) :]):
        return False
    return all(map(_fits, cells, layout))


def _fits(cell: str, column: str) -> bool:
    return bool(_HOLDS[column].fullmatch(cell.strip()))


def _is_plain_list(guess: Header, suffix: str) -> bool:
    """Whether the file is sentences, one a line, and not a table with other headings."""
    first, *rest = guess.record.cells
    line = " ".join(guess.record.cells).strip()
    if len(line.split(maxsplit=4)) < 4 or not re.search(r"\d|[.?!]$", line):
        return False
    if guess.grid.separator in (",", ";") and suffix not in (".csv", ".tsv"):
        return len(first.split(maxsplit=3)) >= 3 or all(cell.startswith(" ") for cell in rest)
    return not rest
