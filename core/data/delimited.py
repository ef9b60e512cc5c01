"""Text cut into cells at a separator, with quoting as in RFC 4180.

The `csv` module is not used because one unclosed quote makes it swallow the rows that follow, and
a carriage return inside a sentence stops it. Here a quote that does not close just before a
separator or a line end is ordinary text.
"""

import re
from collections.abc import Iterator
from functools import cache, partial

from .files import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, check_limit
from .grids import Grid, Record

SEPARATORS = ("\t", ",", ";", "|")
# How exports keep a spreadsheet from reading a cell as a formula, or as a number.
_GUARDED = re.compile(r"""'('*\s*[=+\-@].*)|="([^"]*)\"""", re.DOTALL)
_GOES_ON = re.compile(r" \S")


def delimited_grids(name: str, text: str) -> list[Grid]:
    """`text` as each separator would cut it."""
    check_limit(name, height := text.count("\n") - 1, MAX_ROWS, "lines")
    return [Grid(partial(_records, text, s), separator=s, height=height) for s in SEPARATORS]


def check_size(name: str, text: str, separator: str) -> None:
    check_limit(name, text.count(separator), MAX_CELLS, "cells")


def unsplit(text: str) -> Grid:
    """`text` as a single column, in which commas are only commas."""
    return Grid(partial(_records, text, "\0"))


def rejoin_prose(cells: list[str], width: int, separator: str) -> list[str] | None:
    """Undo the cuts at unquoted commas in a sentence, if that leaves exactly `width` cells.

    A comma in prose has a space after it, and a separator has none.
    """
    joined = cells[:1]
    for cell in cells[1:]:
        if cell.startswith(" ") and cell.strip():
            joined[-1] += separator + cell
        else:
            joined.append(cell)
    return joined if len(joined) == width and separator in (",", ";") else None


def rejoin_sentence(cells: list[str], column: int, separator: str) -> list[str]:
    """The same for a short row, in which the cuts leave no telling surplus of cells.

    The cell at `column` must break off without an end, and those after it must supply one.
    """
    end = column + 1
    while end < len(cells) and _GOES_ON.match(cells[end]) and not _is_ended(cells[end - 1]):
        end += 1
    if end == column + 1 or separator not in (",", ";") or not _is_ended(cells[end - 1]):
        return cells
    return [*cells[:column], separator.join(cells[column:end]), *cells[end:]]


def holds_rows(cells: list[str], separator: str) -> bool:
    """Whether the later lines of a quoted cell look like rows, taken in by a stray quote."""
    if len(cells) < 2 or "\n" not in "".join(cells):
        return False
    lines = (line for cell in cells for line in cell.split("\n")[1:])
    cuts = (line.count(separator) - line.count(f"{separator} ") for line in lines)
    return len(cells) - 1 in cuts


def _is_ended(text: str) -> bool:
    return text.rstrip().endswith((".", "?", "!"))


def _records(text: str, separator: str) -> Iterator[Record]:
    position, line, width = 0, 1, 0
    while position < len(text):
        end = text.index("\n", position)
        raw = text[position:end]
        if '"' in raw:
            cells, stop = _quoted_cells(text, position, separator)
            if stop > end and separator == "\t" and _are_whole_rows(text[position:stop], width):
                cells, stop = raw.split(separator, MAX_COLUMNS), end
            end = stop
        else:
            cells = raw.split(separator, MAX_COLUMNS) if raw.strip() else []
        if "'" in raw or "=" in raw:
            cells = [_unguarded(cell) for cell in cells]
        yield Record(line, cells)
        width = len(cells) or width
        line += text.count("\n", position, end + 1)
        position = end + 1


def _quoted_cells(text: str, position: int, separator: str) -> tuple[list[str], int]:
    """The cells of the record that starts at `position`, and the index of its line end."""
    cells: list[str] = []
    for match in _cell_pattern(separator).finditer(text, position):
        if match["doubled"] is not None:
            cells.append(match["doubled"].replace('""', '"'))
        elif match["escaped"] is not None:
            cells.append(match["escaped"].replace('\\"', '"'))
        else:
            cells.append(match["plain"])
        if match[0].endswith("\n") or len(cells) > MAX_COLUMNS:
            break
    return cells, text.index("\n", match.end() - 1)


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    ends = re.escape(separator) + r"\n"
    doubled = r' *+"(?P<doubled>(?:[^"]++|"")*+)" *+'
    escaped = r' *+"(?P<escaped>(?:[^"\\\n]++|\\.)*+)" *+'
    return re.compile(rf"(?:{doubled}|{escaped}|(?P<plain>[^{ends}]*+))[{ends}]")


def _are_whole_rows(lines: str, width: int) -> bool:
    """TSV is often unquoted, and then speech may open on one row and close on a later one."""
    return width > 1 and all(line.count("\t") == width - 1 for line in lines.split("\n") if line)


def _unguarded(cell: str) -> str:
    match = _GUARDED.fullmatch(cell)
    return (match[1] or match[2]) if match else cell
