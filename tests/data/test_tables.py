"""Every ordinary way to save a table gives the same rows, or a message that names the cause."""

import csv
import datetime
import io
import json
import unicodedata
import zipfile

import openpyxl
import pandas as pd
import pytest

from core.data import files
from core.data.formats import delimited, json_records, workbooks
from core.data.tables import MissingColumnError, read_table
from core.errors import InputError

HEADER = ["ID", "question", "answer"]
ROWS = [
    ["007", 'Begoña has 5 limes, and says "más"; how many?', "5"],
    ["b", "¿Cuánto costó el jamón?", "4.75"],
    ["c", "José’s ribbon is 9 cm. Cut 2 cm. What is left?", "7"],
]
OBJECTS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
FRAME = pd.DataFrame(OBJECTS)


def text_of(rows=(HEADER, *ROWS), **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return buffer.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def read(content, name="f.csv", required=("question",), **options):
    raw = content.encode() if isinstance(content, str) else content
    return read_table((name, raw), required=required, **{"optional": ("id", "answer"), **options})


def skipped(table):
    return {each.line: each.reason for each in table.report.skipped}


SAVED = {
    "plain": text_of(),
    "semicolons": text_of(delimiter=";"),
    "tabs": text_of(delimiter="\t"),
    "bars": text_of(delimiter="|"),
    "unquoted tabs": "\n".join("\t".join(row) for row in [HEADER, *ROWS]),
    "all quoted": text_of(quoting=csv.QUOTE_ALL),
    "backslash quotes": text_of(quoting=csv.QUOTE_ALL, doublequote=False, escapechar="\\"),
    "spaces after commas": text_of(quoting=csv.QUOTE_ALL).replace('","', '", "'),
    "windows": text_of(lineterminator="\r\n"),
    "windows twice": text_of(lineterminator="\r\r\n"),
    "old mac": text_of(lineterminator="\r"),
    "sep line": "sep=;\n" + text_of(delimiter=";"),
    "titles": text_of([["Questions"], ["Class 4, week 2", "", ""], [], HEADER, *ROWS]),
    "empty rows": text_of([HEADER, [], ROWS[0], ["", "", ""], *ROWS[1:], [], []]),
    "index column": FRAME.to_csv(),
    "trailing separators": text_of([[*row, "", ""] for row in [HEADER, *ROWS]]),
    "other order": text_of([row[::-1] for row in [HEADER, *ROWS]]),
    "other case": text_of([[" Id", "QUESTION ", "Answer:"], *ROWS]),
    "other word": text_of([["id", "Problem", "answer"], *ROWS]),
    "two files joined": text_of([HEADER, ROWS[0]]) + "\ufeff" + text_of([HEADER, *ROWS[1:]]),
    "markdown": "\n".join(f"| {' | '.join(row)} |" for row in [HEADER, ["---"] * 3, *ROWS]),
    **{
        encoding: text_of().encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
    **{encoding: text_of().encode(encoding) for encoding in ("cp1252", "mac_roman")},
    "xlsx": workbook(a=[HEADER, *ROWS]),
    "xlsx with a title": workbook(a=[["Week 2"], [], *([None, *r] for r in [HEADER, *ROWS])]),
    "xlsx with a cover": workbook(cover=[["Questions"], ["for class 4"]], b=[HEADER, *ROWS]),
    "json": json.dumps(OBJECTS),
    "json indented": json.dumps(OBJECTS, indent=2),
    "json a record a line": "[\n" + ",\n".join(map(json.dumps, OBJECTS)) + "\n]",
    "json tight": "[" + ",\n".join(map(json.dumps, OBJECTS)) + "]",
    "json wrapped": json.dumps({"version": 1, "data": OBJECTS}),
    "json lists": json.dumps([HEADER, *ROWS]),
    "json by id": json.dumps({i: {"question": q, "answer": a} for i, q, a in ROWS}),
    "json column lists": json.dumps(FRAME.to_dict("list")),
    **{f"pandas {o}": FRAME.to_json(orient=o) for o in ("columns", "index", "split", "table")},
    "code fence": f"```csv\n{text_of()}```\n",
    "totals": text_of([HEADER, *ROWS, ["Total", "", "16.75"]]),
    "separate accents": unicodedata.normalize("NFD", text_of()),
    "no-break spaces": text_of().replace(" ", "\xa0"),
    "zero padding": text_of().replace("left?", "left?\0\0"),
    "json lines with a comment": "// export\n" + "\n".join(map(json.dumps, OBJECTS)),
    "json lines": "\n".join(map(json.dumps, OBJECTS)) + "\n\n",
    "json values in a row": "\n".join(json.dumps(each, indent=1) for each in OBJECTS),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_rows(form):
    table = read(SAVED[form])
    assert [[row["id"], row["question"], row["answer"]] for row in table.rows] == ROWS


def test_a_path_and_its_bytes_read_alike_and_a_clean_file_has_no_report(tmp_path):
    (path := tmp_path / "f.csv").write_bytes(text_of().encode())
    table = read_table(path, required=["Question"])
    assert table == read(text_of())
    assert table.columns == ("id", "question", "answer")
    assert table.report.messages() == []


def test_words_that_look_like_missing_values_stay_words():
    words = ["nan", "NA", "null", "None", "1e5", "TRUE"]
    assert read("question\n" + "\n".join(words)).column("question") == words


def test_rows_know_their_lines_across_quoted_breaks_and_gaps():
    table = read('Title\nid,question\n1,"two\nlines"\n\n2,b\n')
    assert [(row.line, row["question"]) for row in table.rows] == [(3, "two\nlines"), (6, "b")]
    assert skipped(table) == {1: "it is above the header", 5: "it is empty"}


@pytest.mark.parametrize("mark", ["\r", "\u2028", "\x85", "\x0c"])
def test_other_breaks_stay_inside_a_sentence(mark):
    assert read(f"id,question\n1,a{mark}b\n2,c\n").column("question") == [f"a{mark}b", "c"]


def test_a_bad_row_keeps_its_place_and_its_id():
    table = read("id,question,answer\n1,a,2\n2,It costs 1,250 pesos,9\n3\n4,,5\n5,b\n")
    assert table.column("id") == ["1", "2", "3", "4", "5"]
    assert table.column("question") == ["a", "", "", "", "b"]
    assert list(skipped(table)) == [3, 4]
    assert "4 cells where the header has 3" in table.rows[1].problem


def test_unquoted_commas_in_prose_are_not_separators():
    table = read("id,question,answer\n1,Ann has 2, Bo has 3, in all?,5\n2,If 1, then?,\n")
    assert table.column("question") == ["Ann has 2, Bo has 3, in all?", "If 1, then?"]
    assert table.column("answer") == ["5", ""]


def test_a_single_column_is_never_split_and_keeps_its_empty_cell():
    table = read('question\nTake 1,250; add 2\n""\n"a, b"\n')
    assert table.column("question") == ["Take 1,250; add 2", "", "a, b"]


def test_an_unclosed_quote_does_not_swallow_the_next_rows():
    table = read('id,question\n1,"open\n2,plain\n3,"a, b"\n')
    assert table.column("question") == ['"open', "plain", "a, b"]


def test_speech_that_spans_rows_of_unquoted_tsv_stays_in_its_rows():
    table = read('id\tquestion\n1\t"Come here\n2\tand sit"\n3\t"Yes," he said\n')
    assert table.column("question") == ['"Come here', 'and sit"', '"Yes," he said']


def test_plain_text_is_one_question_a_line():
    lines = ["Ann has 3 figs, Bo has 2. In all?", "Take 4 from 9, please."]
    table = read("\n".join(lines), "sheet.txt")
    assert table.column("question") == lines
    assert "no header" in table.report.messages()[0]
    assert read(json.dumps(lines), "f.json").column("question") == lines


def test_a_person_can_say_which_column_is_which():
    content = "Nr;Aufgabe;question\n1;Wie viel?;other\n"
    assert read(content, required=(), optional=()).columns == ("nr", "aufgabe", "question")
    table = read(content, headings={"question": "Aufgabe", "id": "Nr"})
    assert dict(table.rows[0].cells) == {
        "id": "1",
        "question": "Wie viel?",
        "question_again": "other",
    }
    bare = read("1,How many?\n2,Why?\n", header=False, headings={"question": "column_2"})
    assert bare.column("question") == ["How many?", "Why?"]


def test_a_missing_column_is_named_beside_those_found():
    with pytest.raises(MissingColumnError, match=r"no column called 'question'.*'Nr', 'Aufgabe'"):
        read("Nr;Aufgabe\n1;Wie viel?\n")


def test_workbook_cells_read_as_they_show():
    day = datetime.datetime(2024, 3, 1)
    table = read(workbook(a=[HEADER, [1.0, day, 0.1 + 0.2]], b=[["x"]]))
    assert dict(table.rows[0].cells) == {"id": "1", "question": "2024-03-01", "answer": "0.3"}
    assert "only 'a' was read" in table.report.messages()[0]


def test_a_bad_json_line_keeps_its_place():
    table = read('{"question": "a", "x": [1, "é"]}\n{"question": \n[1]\n{}\n{"Question": "b"}\n')
    assert table.column("question") == ["a", "", "", "", "b"]
    assert list(skipped(table)) == [2, 3]
    assert json.loads(table.rows[0]["x"]) == [1, "é"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("У Маши было пять яблок, и она отдала два брату. Сколько яблок осталось?", "cp1251"),
        ("El niño compró más limón. ¿Cuánto pagó por él?", "cp850"),
        ("太郎はりんごを五つ持っています。二つ食べました。残りはいくつですか。", "cp932"),
    ],
)
def test_an_older_encoding_is_guessed_and_reported(text, encoding):
    content = f"question\n{text}\n".encode(encoding)
    table = read(content)
    assert table.column("question") == [text]
    assert encoding in table.report.messages()[0]
    assert read(content, encoding=encoding).report.notes == ()


def test_a_few_garbled_accents_are_noted():
    table = read(text_of([HEADER, *ROWS, ["d", "El corazÃ³n", "1"]]))
    assert len(table.rows) == 4
    assert "'Ã³' on line 5" in table.report.notes[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"id,question\n", "no rows"),
        (b"question,Question\na,b\n", "columns 1 and 2"),
        (b"id,question\n1,a,b\n", "Line 2: it has 3 cells"),
        (b"%PDF-1.7", "a PDF"),
        (bytes(range(256)), "not a text file"),
        (b"\xd0\xcf\x11\xe0" + bytes(99), "old or password-protected"),
        (workbook(a=[HEADER, *ROWS])[:900], "damaged"),
        (text_of().encode("utf-16")[:-1], "not valid utf-16"),
        (b'[{"question": "a"},\n {"question": ', "not valid JSON at line"),
        (json.dumps(OBJECTS).replace("}", ",}"), "line 1, column .*remove the comma"),
        (json.dumps(OBJECTS).replace("]", ",]"), "line 1, column .*remove the comma"),
        (text_of().encode().decode("cp1252"), "garbled accents, such as 'Ã±' on line 2"),
        (text_of([HEADER, *ROWS[:2]]).encode() + text_of(ROWS[2:]).encode("cp1252"), "mixes two"),
        (b'{"train": [{"question": "a"}], "test": [{"question": "b"}]}', "several lists"),
        (b'{"id": [1], "question": ["a", "b"]}', "differ in length"),
        (b"[" * 100_000, "nested"),
        (b"question" + b",x" * 2000 + b"\na\n", "1,000 columns"),
        (b"question\n" + b"a\n" * (files.MAX_ROWS + 1), "1,048,576 lines"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_refusal_names_the_file_and_the_cause(content, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content)
    assert "f.csv" in str(refusal.value)


def test_a_file_over_the_limit_or_not_there_is_refused(tmp_path):
    with pytest.raises(InputError, match="Could not read"):
        read_table(tmp_path / "big.csv", required=())
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(InputError, match="100,000,000 bytes"):
        read_table(tmp_path / "big.csv", required=())


def test_a_workbook_that_unpacks_too_large_is_refused(monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED_BYTES", 100_000)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", " " * 200_000)
    with pytest.raises(InputError, match="when unpacked"):
        read(buffer.getvalue())


@pytest.mark.parametrize(
    ("module", "form"), [(delimited, "plain"), (workbooks, "xlsx"), (json_records, "json")]
)
def test_too_many_cells_are_refused(module, form, monkeypatch):
    monkeypatch.setattr(module, "MAX_CELLS", 5)
    with pytest.raises(InputError, match="more than 5 "):
        read(SAVED[form])


def test_a_long_sentence_is_kept_and_an_endless_one_is_reported():
    long = " ".join(["atl"] * 1100)
    table = read(f"question\n{long}\n{'a' * 100_001}\nlast\n")
    assert table.column("question") == [long, "", "last"]
    assert "100,001 characters" in skipped(table)[3]
