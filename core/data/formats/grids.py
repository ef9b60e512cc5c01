"""What every table format is reduced to before its header is looked for: numbered lists of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


class StoredNumber(str):
    """A cell that its file holds as a number, not as text. Its point is a decimal point."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Record:
    """The cells of one line, sheet row or JSON object, as the file has them."""

    line: int
    cells: list[str]  # untrimmed; none at all on an empty line
    problem: str = ""  # why the cells cannot be trusted


@dataclass(frozen=True)
class CellGrid:
    """One way to read a file: a sheet of a workbook, or text cut at one separator."""

    records: Callable[[], Iterator[Record]]  # each call starts again from the top
    unit: str = "line"  # what `Record.line` counts
    separator: str = ""
    sheet: str = ""
    keyed: bool = False  # the first record is certainly the header
    height: int = 0  # at most this many records have text
    whole_lines: Callable[[], Iterator[Record]] | None = None  # delimited text as one column
