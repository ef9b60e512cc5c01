"""CSV, TSV and xlsx files that are safe to open in a spreadsheet.

Text that starts with `=`, `+`, `-` or `@` would run as a formula, so it gets a leading apostrophe,
which `read_table` takes off again. Numbers are left as numbers, also when they are given as text.
"""

import io
import re
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import chain
from numbers import Real
from typing import Any

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"-([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
# A spreadsheet may split at any of these, whichever the file was written with. The `csv`
# module quotes only its own separator, so the cells are quoted here.
_NEEDS_QUOTES = re.compile(r'["\r\n\t;]')
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_TITLE = re.compile(r"[\\/?*:\[\]']")

Rows = Iterable[Sequence[object]]


def to_csv(header: Sequence[str], rows: Rows) -> str:
    """Return `header` and `rows` as comma-separated text. None and NaN are empty cells."""
    return _delimited(header, rows, ",")


def to_tsv(header: Sequence[str], rows: Rows) -> str:
    """Return `header` and `rows` as tab-separated text. None and NaN are empty cells."""
    return _delimited(header, rows, "\t")


def to_xlsx(sheets: Mapping[str, tuple[Sequence[str], Rows]]) -> bytes:
    """Return a workbook that has, for each title, a sheet with that header and those rows."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    def cell(sheet: Any, value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value))
        text.data_type = "s"  # so that a text such as `=1+1` is no formula
        return text

    book, file = openpyxl.Workbook(write_only=True), io.BytesIO()
    for title, (header, rows) in sheets.items():
        sheet = book.create_sheet(_NOT_IN_A_TITLE.sub(" ", _NOT_IN_XML.sub(" ", title))[:30])
        sheet.freeze_panes = "A2"
        for column in range(1, len(header) + 1):
            sheet.column_dimensions[get_column_letter(column)].width = 20
        for row in chain([header], rows):
            sheet.append([cell(sheet, value) for value in row])
    book.save(file)
    return file.getvalue()


def for_download(text: str) -> bytes:
    """Return `text` as UTF-8 with the byte order mark without which Excel garbles accents."""
    return text.encode("utf-8-sig", errors="replace")


def safe_cell(value: object) -> str:
    """Return `value` as the text of a cell that no spreadsheet will run."""
    if value is None or (isinstance(value, Real) and value != value):  # only NaN is unequal
        return ""
    if isinstance(value, Fraction):  # 3/4 would open as a date
        return str(value.numerator) if value.denominator == 1 else repr(float(value))
    text = str(value)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def _delimited(header: Sequence[str], rows: Rows, separator: str) -> str:
    lines = []
    for row in chain([header], rows):
        if len(row) != len(header):
            raise ValueError(f"a row has {len(row)} cells, and the header {len(header)}")
        line = separator.join(_quoted(safe_cell(value), separator) for value in row)
        lines.append(line or '""')  # a single empty cell must not look like an empty line
    return "\n".join(lines) + "\n"


def _quoted(text: str, separator: str) -> str:
    if separator in text or _NEEDS_QUOTES.search(text):
        return '"' + text.replace('"', '""') + '"'
    return text
