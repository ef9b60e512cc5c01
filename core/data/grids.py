"""What every table format is reduced to before its header is looked for: numbered lists of text."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass


class StoredNumber(str):
    """A cell that its file holds as a number, not as text. Its point is a decimal point."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Record:
    line: int
    cells: list[str]  # untrimmed; none at all on an empty line
    problem: str = ""  # why the cells cannot be trusted


@dataclass(frozen=True)
class Grid:
    """One way to read a file: a sheet of a workbook, or text cut at one separator."""

    records: Callable[[], Iterator[Record]]
    unit: str = "line"
    separator: str = ""
    sheet: str = ""
    keyed: bool = False  # the first record is certainly the header
    height: int = 0  # at most this many records have text; each will be as wide as the header
