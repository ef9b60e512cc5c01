"""The sheets of an xlsx workbook, as the text that their cells show.

openpyxl reads them row by row. python-calamine is faster, but it sets memory aside for the whole
rectangle of a sheet, so a tiny file with one far-off cell could take gigabytes.
"""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...errors import InputError
from ..files import MAX_CELLS, MAX_ROWS, MAX_UNPACKED_BYTES, Upload, check_limit, limit_in_force
from .grids import CellGrid, Record, StoredNumber

_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")


def is_workbook(file: Upload) -> bool:
    """Return whether `file` is a zip archive with the parts of an xlsx workbook."""
    if not file.content.startswith(b"PK\x03\x04"):
        return False
    with _refusing_damage(file.name), zipfile.ZipFile(io.BytesIO(file.content)) as archive:
        return any(member.startswith("xl/") for member in archive.namelist())


def workbook_grids(file: Upload) -> list[CellGrid]:
    """Return the visible sheets, in order. A formula gives the value that was saved with it."""
    import openpyxl

    with _refusing_damage(file.name), warnings.catch_warnings(action="ignore"):
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            check_limit(file.name, unpacked, MAX_UNPACKED_BYTES, "bytes when unpacked")
            sheets = [member for member in archive.namelist() if "worksheets/" in member]
            height = max((_height(file.name, archive, sheet) for sheet in sheets), default=0)
        book = openpyxl.load_workbook(
            io.BytesIO(file.content), read_only=True, data_only=True, keep_links=False
        )
    return [
        CellGrid(partial(_records, file.name, sheet), unit="row", sheet=sheet.title, height=height)
        for sheet in book.worksheets
        if sheet.sheet_state == "visible"
    ]


def _height(name: str, archive: zipfile.ZipFile, sheet: str) -> int:
    """Count a sheet's tags, which is far quicker than parsing them, and return its filled rows."""
    rows = cells = values = 0
    with archive.open(sheet) as stream:
        for chunk in iter(partial(stream.read, 1 << 20), b""):
            rows += chunk.count(b"<row ") + chunk.count(b"<row>")
            cells += chunk.count(b"<c ") + chunk.count(b"<c>")
            values += chunk.count(b"<v>") + chunk.count(b"<is>")
            check_limit(name, rows, MAX_ROWS, "rows")
            check_limit(name, cells, MAX_CELLS, "cells")
    return min(rows, values)


def _records(name: str, sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # some programs write a wrong size, which would cut the sheet short
    most_rows, most_cells = limit_in_force(MAX_ROWS, "rows"), limit_in_force(MAX_CELLS, "cells")
    cells = 0
    with _refusing_damage(name):
        for line, values in enumerate(sheet.iter_rows(values_only=True), start=1):
            cells += len(values)
            if line > most_rows or cells > most_cells:  # the gaps in a sheet have no tags to count
                check_limit(name, line, MAX_ROWS, "rows")
                check_limit(name, cells, MAX_CELLS, "cells")
            texts = [_text(value) for value in values]
            while texts and not texts[-1]:
                texts.pop()
            yield Record(line, texts)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), value)
        case float():  # to a spreadsheet's own precision: 0.3, not 0.30000000000000004
            return StoredNumber(f"{value:.15g}")
        case datetime.datetime():
            return str(value).removesuffix(" 00:00:00")
    return str(value)


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # openpyxl lets through whatever zip, zlib and XML parsing raise
        raise InputError(
            f"{name} is not an xlsx workbook, or is damaged. Save it again as xlsx or CSV."
        ) from error
