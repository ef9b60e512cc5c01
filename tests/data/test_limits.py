"""Input that is small on disk and large in memory, and forms that other programs leave behind."""

import io
import json

import openpyxl
import pytest

from core.data import files
from core.data.formats import json_records
from core.data.pairs import read_pairs
from core.data.tables import read_table
from core.errors import InputError
from core.storage import workspace


def read(content):
    content = content.encode() if isinstance(content, str) else content
    return read_table(("a", content), required=["question"])


def test_short_rows_under_a_wide_header_count_as_wide():
    with pytest.raises(InputError, match="20,000,000 cells"):
        read("question" + ",x" * 999 + "\n" + "a\n" * 30_000)


@pytest.mark.parametrize("item", [{"question": "a"}, ["a"], "a"])
def test_json_records_are_counted_before_they_are_parsed(item, monkeypatch):
    monkeypatch.setattr(json_records, "_parse", None)
    with (
        workspace.using(workspace.of_visitor("ann")),
        pytest.raises(InputError, match="50,000 records"),
    ):
        read(json.dumps([item] * 50_002))


def test_the_rows_of_a_workbook_are_counted_before_it_is_opened(monkeypatch):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    for cell in ["question", *"abcdef"]:
        book.active.append([cell])
    book.save(buffer)
    monkeypatch.setitem(files.SHARED_LIMITS, "rows", 5)
    assert len(read(buffer.getvalue()).rows) == 6
    monkeypatch.setattr(openpyxl, "load_workbook", None)
    with (
        workspace.using(workspace.of_visitor("ann")),
        pytest.raises(InputError, match=r"5 rows.*shared app"),
    ):
        read(buffer.getvalue())


def test_units_colour_codes_and_padding_are_not_content():
    table = read("question,answer\n,(kg)\n\x1b[32mAdd 3 and 4.\x1b[0m,7\n")
    assert table.column("question") == ["Add 3 and 4."]
    assert table.report.skipped == (files.Skipped(2, "it is a row of units"),)
    assert read('[{"question": "Add 3.\\u0000"}]').column("question") == ["Add 3."]


def test_lines_with_bars_lose_a_spreadsheets_quotes_and_keep_speech():
    lines = ['"a, b ||| c ""d"""', '"e ""f"" "|||g', '"Ven" ||| "Come"']
    pairs = read_pairs(("a.csv", "\n".join(lines).encode()))
    assert pairs.sources == ["a, b", 'e "f"', '"Ven"']
    assert pairs.targets == ['c "d"', "g", '"Come"']


def test_a_column_of_remarks_is_not_a_third_language():
    pairs = read_pairs(("a.csv", b"Otomi,Remarks,English\nri nguu,checked,your house\n"))
    assert (pairs.languages, pairs.targets) == (("otomi", "english"), ["your house"])
