"""A column of numbers, written with decimal points or with decimal commas.

`1,250` alone could be either. The other cells of its column settle it, and where they do not, the
file is refused and never guessed at.
"""

import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from ..errors import InputError
from .formats.grids import StoredNumber
from .tables import Table

Mark = Literal[".", ","]

_SIGN = re.compile(r"\((?P<bracketed>.*)\)|(?P<minus>-?)\+?(?P<rest>.*)", re.DOTALL)
_FRACTION = re.compile(r"(?:([0-9]+) )?([0-9]+) ?/ ?(0*[1-9][0-9]*)")
# For each decimal mark: digits, perhaps in groups of three (or of two, as in India), then the mark
# and more digits, then an exponent.
_NUMBER = {
    mark: re.compile(
        rf"(?=[{mark}]?[0-9])"
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?:(?:[{group}][0-9]{{2}})*[{group} '’][0-9]{{3}})+|[0-9]*)"
        rf"(?:[{mark}](?P<part>[0-9]*))?(?P<exponent>[eE][-+]?[0-9]{{1,3}})?"
    )
    for mark, group in ((".", ","), (",", "."))
}


class DecimalMarkError(InputError):
    """A number that is one value with a decimal point and another with a decimal comma."""

    def __init__(self, doubt: str) -> None:
        super().__init__(
            f"{doubt} Write it without a thousands separator, or name the decimal mark."
        )
        self.doubt = doubt


def read_numbers(table: Table, column: str, *, mark: Mark | None = None) -> list[Fraction | None]:
    """Return the exact value in each row of `column`, or None for a cell that is not a number.

    `mark` is the decimal mark, for when the column itself does not show it.
    """
    texts = table.column(column)
    points, commas = ([_number(text, each) for text in texts] for each in (".", ","))
    mark = mark or table.decimal_mark
    if mark:
        return points if mark == "." else commas
    shown = set()  # the marks of the cells that can be read in only one way
    for point, comma in zip(points, commas, strict=True):
        if (point is None) != (comma is None):
            shown.add("," if point is None else ".")
    values = []
    for row, text, point, comma in zip(table.rows, texts, points, commas, strict=True):
        if point is None or comma is None or point == comma:
            values.append(comma if point is None else point)
        elif len(shown) == 1:
            values.append(point if "." in shown else comma)
        elif not shown and "." in text and table.separator != ";":
            values.append(point)  # semicolons are what decimal-comma spreadsheets write
        else:
            raise DecimalMarkError(
                f"{table.report.name}, {table.report.unit} {row.line}: {text!r} could be "
                f"{_written(point)} or {_written(comma)}."
            )
    return values


def _written(value: Fraction) -> str:
    return f"{Decimal(value.numerator) / value.denominator:.15g}"  # a float could overflow


def _number(text: str, mark: str) -> Fraction | None:
    """The value of `text` if `mark` is its decimal mark, or None if it is then no number."""
    mark = "." if isinstance(text, StoredNumber) else mark
    if len(text) > 100 or re.search("[²³¹⁰-₉]", text):  # normalising would make 5² into 52
        return None
    text = re.sub("(?<=[0-9])(?=[¼-¾⅐-⅞])", " ", text)  # 2½ is 2 1/2, and not 21/2
    text = re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).replace("⁄", "/"))
    if text.endswith("-"):  # as accounts write it
        text = "-" + text[:-1]
    signed = _SIGN.fullmatch(re.sub(r"\s*[$€£¥₹]\s*", "", text))
    assert signed  # the second alternative matches anything
    sign = -1 if signed["bracketed"] or signed["minus"] else 1
    digits = (signed["bracketed"] or signed["rest"] or "").strip()
    fraction = _FRACTION.fullmatch(digits)
    if fraction:
        whole, top, bottom = (int(part or 0) for part in fraction.groups())
        return sign * (whole + Fraction(top, bottom))
    number = _NUMBER[mark].fullmatch(digits)
    if number:
        units = re.sub("[^0-9]", "", number["whole"])
        return sign * Fraction(f"0{units}.{number['part'] or 0}{number['exponent'] or ''}")
    return None
