from fractions import Fraction

import pytest

from core.data.decimals import read_numbers
from core.data.tables import read_table
from core.errors import InputError


def numbers(*cells, separator="\t", **options):
    text = f"id{separator}answer\n" + "".join(f"1{separator}{cell}\n" for cell in cells)
    return read_numbers(read_table(("f", text.encode()), required=["answer"]), "answer", **options)


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("4.75", "4.75"), ("4,75", "4.75"), ("0,125", "0.125"), ("3.125", "3.125"), (".5", "0.5"),
        ("1,234.5", "1234.5"), ("1.234,5", "1234.5"), ("1\u202f234,5", "1234.5"),
        ("1'234", "1234"), ("1,234,567", "1234567"), ("12,34,567", "1234567"), ("51.0", "51"),
        ("−3", "-3"), ("(3)", "-3"), ("-$4.50", "-4.5"), ("4,50 €", "4.5"), ("1,5E+3", "1500"),
        ("3/4", "3/4"), ("1 1/2", "3/2"), ("2½", "5/2"), ("5-", "-5"),
    ],
)  # fmt: skip
def test_a_number_as_people_write_it(cell, value):
    assert numbers(cell) == [Fraction(value)]


@pytest.mark.parametrize("cell", ["", "nan", "five", "1/0", "1,2,3", "5²", "1e9999", "3 4", "."])
def test_what_is_not_a_number(cell):
    assert numbers(cell) == [None]


def test_the_column_settles_a_doubtful_cell():
    assert numbers("1,250", "0.5")[0] == 1250
    assert numbers("1,250", "0,5")[0] == Fraction("1.25")
    assert numbers("1.250", "0,5")[0] == 1250
    assert numbers("1,250", mark=".") == [1250]


@pytest.mark.parametrize(("cell", "separator"), [("1,250", "\t"), ("1.250", ";")])
def test_a_doubtful_cell_alone_is_refused(cell, separator):
    with pytest.raises(InputError, match=f"line 3: '{cell}' could be"):
        numbers("7", cell, separator=separator)
