"""Opening a file: its content decides which format's reader gets it."""

import re
from collections.abc import Collection
from dataclasses import dataclass

from ..decoding import decode
from ..files import Source, load
from .compressed import unpacked
from .delimited import delimited_grids
from .grids import CellGrid
from .json_records import is_json, json_grid
from .parquet import is_parquet, parquet_grid
from .ranked_lists import ranked_grid
from .workbooks import is_workbook, workbook_grids
from .xml_records import is_xml, xml_grid

# Lines before the content: the code fence of a copied table, a comment, or Anki's settings.
_ANKI_SETTING = r"#(?:separator|html|columns|(?:guid|notetype|deck|tags)(?: column)?):.*"
_PREAMBLE = re.compile(rf"(?:\s*+(?:```\w*|//.*|{_ANKI_SETTING})\n)++")


@dataclass(frozen=True)
class OpenedFile:
    """A file that is decoded and parsed, but whose header is not yet known."""

    name: str
    suffix: str
    grids: list[CellGrid]  # each way to read it
    notes: tuple[str, ...] = ()
    text: str = ""  # of a plain text file
    fixed_format: str = ""  # its name, if the format and not a person chooses the columns


def open_file(source: Source, wanted: Collection[str], encoding: str | None) -> OpenedFile:
    """Return the ways to read `source` as a table that may have the columns `wanted`."""
    file = unpacked(load(source))
    name, suffix = file.name, file.suffix
    if is_workbook(file):
        return OpenedFile(name, suffix, workbook_grids(file))
    if is_parquet(file):
        return OpenedFile(name, suffix, [parquet_grid(file)])

    decoded = decode(file, encoding)
    if is_xml(decoded.text):
        grid, kind = xml_grid(name, decoded.text)
        return OpenedFile(name, suffix, [grid], decoded.notes, fixed_format=kind)
    text, lines_before = decoded.text, 0
    preamble = _PREAMBLE.match(text)
    if preamble:
        text = text[preamble.end() :].rstrip().removesuffix("```") + "\n"
        lines_before = preamble[0].count("\n")
    if is_json(text, suffix):
        grid = json_grid(name, "\n" * lines_before + text, wanted)
        return OpenedFile(name, suffix, [grid], decoded.notes)
    ranked = ranked_grid(name, "\n" * lines_before + text) if "rank" in wanted else None
    if ranked:
        return OpenedFile(name, suffix, [ranked], decoded.notes)
    grids = delimited_grids(name, text, first_line=lines_before + 1)
    if preamble and "#separator:tab" in preamble[0].lower():  # so do not cut at `&nbsp;`
        grids = [grid for grid in grids if grid.separator == "\t"]
    return OpenedFile(name, suffix, grids, decoded.notes, decoded.text)
