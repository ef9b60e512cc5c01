"""CSV and TSV that are safe to open in a spreadsheet.

Text that starts with `=`, `+`, `-` or `@` would run as a formula, so it gets a leading apostrophe,
which `read_table` takes off again. Numbers are left as numbers, also when they are given as text.
"""

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import chain
from numbers import Real

_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NUMBER = re.compile(r"-([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
# A spreadsheet may split at any of these, whichever the file was written with. The `csv`
# module quotes only its own separator, so the cells are quoted here.
_NEEDS_QUOTES = re.compile(r'["\r\n\t;]')


def to_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return `header` and `rows` as comma-separated text. None and NaN are empty cells."""
    return _delimited(header, rows, ",")


def to_tsv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return `header` and `rows` as tab-separated text. None and NaN are empty cells."""
    return _delimited(header, rows, "\t")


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


def _delimited(header: Sequence[str], rows: Iterable[Sequence[object]], separator: str) -> str:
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
