import csv
import io
from fractions import Fraction

import numpy as np
import pytest

from core.data.exports import for_download, safe_cell, to_csv, to_tsv


@pytest.mark.parametrize("text", ["=1+1", "+52 55", "-tzin", "@home", "\t=1", "-2+3", "-1/2"])
def test_text_that_would_run_is_guarded(text):
    assert safe_cell(text) == f"'{text}"


def test_numbers_stay_numbers_and_gaps_are_empty():
    values = [-3, -0.5, "-4.75", np.float32(-2), Fraction(-3, 4), None, np.nan, "nan"]
    assert list(map(safe_cell, values)) == ["-3", "-0.5", "-4.75", "-2.0", "-0.75", "", "", "nan"]


@pytest.mark.parametrize(("write", "separator"), [(to_csv, ","), (to_tsv, "\t")])
def test_another_reader_gets_the_same_cells(write, separator):
    rows = [['a, "b"', "c\nd"], ["e\tf;g", "h\ri"]]
    text = write(["x", "=y"], rows)
    assert list(csv.reader(io.StringIO(text), delimiter=separator)) == [["x", "'=y"], *rows]


def test_only_a_download_has_a_byte_order_mark():
    text = to_csv(["ID", "answer"], [["é", 2], ["b", None]])
    assert text == "ID,answer\né,2\nb,\n"
    assert for_download(text) == b"\xef\xbb\xbf" + text.encode()
