"""Opening a file: its content decides which format's reader gets it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ..decoding import decode
from ..files import Source, load
from .delimited import delimited_grids
from .grids import CellGrid
from .json_records import is_json, json_grid
from .workbooks import is_workbook, workbook_grids

# Lines before the content: the code fence of a copied table, or a comment.
_PREAMBLE = re.compile(r"(?:\s*+(?:```\w*|//.*)\n)++")


@dataclass(frozen=True)
class OpenedFile:
    """A file that is decoded and parsed, but whose header is not yet known."""

    name: str
    suffix: str
    grids: list[CellGrid]  # each way to read it
    notes: tuple[str, ...] = ()
    text: str = ""  # of a plain text file


def open_file(source: Source, wanted: Collection[str], encoding: str | None) -> OpenedFile:
    """Return the ways to read `source` as a table that may have the columns `wanted`."""
    file = load(source)
    name, suffix = file.name, file.suffix
    if is_workbook(file):
        return OpenedFile(name, suffix, workbook_grids(file))

    decoded = decode(file, encoding)
    text, lines_before = decoded.text, 0
    preamble = _PREAMBLE.match(text)
    if preamble:
        text = text[preamble.end() :].rstrip().removesuffix("```") + "\n"
        lines_before = preamble[0].count("\n")
    if is_json(text, suffix):
        grid = json_grid(name, "\n" * lines_before + text, wanted)
        return OpenedFile(name, suffix, [grid], decoded.notes)
    grids = delimited_grids(name, text, first_line=lines_before + 1)
    return OpenedFile(name, suffix, grids, decoded.notes, decoded.text)
