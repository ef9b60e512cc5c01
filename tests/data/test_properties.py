"""Any input gives a result or the project's own error, and what is written is read back."""

import csv
import io
import json
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from core.data.decimals import read_numbers
from core.data.exports import to_csv, to_tsv
from core.data.lines import read_lines
from core.data.pairs import read_pairs
from core.data.tables import read_table
from core.errors import InputError

PIECES = [
    *'\n\n\n\r\t,,;|""\' \\=-.[]{}:é1\0\ufeff\u2028',
    *("question", "id", "nahuatl", "spanish", "|||", "in atl", '"question":', "250"),
    *("<range>", "&amp;", "<a>", "</a>", "<question>a</question>", "Add 3 and 4.", "#html:true"),
]
scraps = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
starts = st.sampled_from(["", "id,question\n", "question\n", "nahuatl\tspanish\n", '[{"', "<a1>"])
keys = st.sampled_from(["question", "ID", "id", "data", "columns", "translation", "0", ""])
documents = st.recursive(
    st.none()
    | st.floats(allow_subnormal=False)  # training a network makes the process flush them
    | st.integers()
    | st.sampled_from(["", "a b c d", "question", "\ud800"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
contents = st.one_of(
    st.binary(max_size=40),
    st.tuples(starts, scraps).map("".join).map(str.encode),
    st.lists(documents.map(json.dumps), min_size=1, max_size=3).map("\n".join).map(str.encode),
)
cells = st.text(" ,;|\t\n\"'\\=-@+aé1", max_size=8).map(str.strip)
cells = cells.filter(lambda cell: not {"\t", "\n"} <= set(cell))  # in TSV those may be two rows
tables = st.lists(st.tuples(st.integers(0, 99).map(str), cells, cells), min_size=1, max_size=5)


@settings(max_examples=400)
@given(
    contents, st.sampled_from(["f.csv", "f.txt", "f.json"]), st.sampled_from([(), ("question",)])
)
def test_any_file_gives_a_sound_result_or_an_input_error(content, name, required):
    file = (name, content)
    with suppress(InputError):
        table = read_table(file, required=required, optional=["id"])
        assert set(required) <= set(table.columns)
        assert all(tuple(row.cells) == table.columns for row in table.rows)
        lines = [row.line for row in table.rows]
        assert lines == sorted(set(lines))
        assert {r.line for r in table.rows if r.problem} <= {s.line for s in table.report.skipped}
        assert to_csv(table.columns, [list(row.cells.values()) for row in table.rows]).encode()
        assert len(read_numbers(table, table.columns[-1])) == len(table.rows)
    with suppress(InputError):
        assert all("\n" not in text for text in read_lines(file).texts)
    for second in (None, ("g", b"a\n\nb\n")):
        with suppress(InputError):
            assert all(pair.source and pair.target for pair in read_pairs(file, second).pairs)


@given(tables, st.sampled_from([to_csv, to_tsv]))
def test_an_export_is_read_back_exactly(rows, write):
    text = write(["id", "question", "note"], rows)
    table = read_table(("f", text.encode()), required=["question"])
    assert [tuple(row.cells.values()) for row in table.rows] == rows


@given(tables, st.sampled_from(",;\t|"), st.sampled_from(["utf-8", "utf-16", "utf-8-sig"]))
def test_what_the_csv_module_writes_is_read_back(rows, separator, encoding):
    rows = [tuple(cell.lstrip("'=").strip() for cell in row) for row in rows]
    csv.writer(buffer := io.StringIO(), delimiter=separator).writerows([("id", "a", "b"), *rows])
    table = read_table(("f", buffer.getvalue().encode(encoding)), required=["id", "a"])
    assert [tuple(row.cells.values()) for row in table.rows] == rows
