"""CSV, TSV and their kin, read by the `csv` module.

Files of sentences are often written without CSV's quoting, and then a double quote marks speech.
Where the quotes of some lines do not make sense as CSV, each of those lines is a row of its own.
"""

import csv
import re
from collections.abc import Iterator
from functools import partial

from ..files import MAX_CELLS, MAX_ROWS, check_limit
from .grids import CellGrid, Record

SEPARATORS = ("\t", ",", ";", "|")
_LINE = re.compile(".*\n")
# `csv` would end the row at a carriage return inside a sentence. No decoded text has this stand-in.
_HIDDEN_RETURN = "\udc0d"
# How exports keep a spreadsheet from reading a cell as a formula, or as a number.
_GUARDED = re.compile(r"""'('*\s*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)


def delimited_grids(name: str, text: str, first_line: int) -> list[CellGrid]:
    """Return `text` as each separator would cut it. It starts on `first_line` of the file."""
    height = text.count("\n") - 1
    check_limit(name, height, MAX_ROWS, "lines")
    check_limit(name, max(map(text.count, SEPARATORS)), MAX_CELLS, "cells")
    whole_lines = partial(_records, text, first_line, "\0")
    return [
        CellGrid(
            partial(_records, text, first_line, separator),
            separator=separator,
            height=height,
            whole_lines=whole_lines,
        )
        for separator in SEPARATORS
    ]


def _records(text: str, first_line: int, separator: str) -> Iterator[Record]:
    taken: list[str] = []  # the lines that the reader took for the record at hand

    def lines() -> Iterator[str]:
        for match in _LINE.finditer(text):
            taken.append(match[0].replace("\r", _HIDDEN_RETURN))
            yield taken[-1]

    reader = csv.reader(lines(), delimiter=separator, strict=True)
    line, width = first_line, 0
    while True:
        try:
            cells = next(reader)
            is_sound = not _are_separate_rows(taken, separator, width)
        except csv.Error:
            is_sound = False
        except StopIteration:
            return
        rows = [cells] if is_sound else [_cells_of_line(each, separator) for each in taken]
        raw = "".join(taken)
        for offset, cells in enumerate(rows):
            if "'" in raw or "=" in raw or _HIDDEN_RETURN in raw:
                cells = [_restored(cell) for cell in cells]
            yield Record(line + offset, cells)
            width = len(cells) or width
        line += len(taken)
        taken.clear()


def _are_separate_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether lines that `csv` read as one record are better read one by one.

    So it is for `"a", "b"`, whose second quote `csv` overlooks, and for TSV in which speech opens
    on one row and closes on a later one. `width` is that of the row before, if any.
    """
    if len(lines) == 1:
        return f'{separator} "' in lines[0]
    widths = {line.count("\t") + 1 for line in lines if line != "\n"}
    if separator != "\t" or widths == {1}:
        return False
    return widths == {width} if width > 1 else len(widths) == 1


def _cells_of_line(line: str, separator: str) -> list[str]:
    """One line by itself. If its quotes are not CSV's, they are part of the text."""
    escape = "\\" if '\\"' in line else None  # as R writes a quote inside a cell
    reader = csv.reader(
        [line.rstrip(" \n")],
        delimiter=separator,
        escapechar=escape,
        skipinitialspace=f'{separator} "' in line,
        strict=True,
    )
    try:
        return next(reader)
    except csv.Error:
        return line.removesuffix("\n").split(separator)


def _restored(cell: str) -> str:
    cell = cell.replace(_HIDDEN_RETURN, "\r")
    guarded = _GUARDED.fullmatch(cell)
    return (guarded[1] or guarded[2]) if guarded else cell
