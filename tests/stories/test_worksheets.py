"""Worksheets as teachers write them. Nothing in them may be misread without a word."""

import io
import json
from fractions import Fraction as F

import openpyxl
import pytest

from core.stories.datasets.batches import read_questions

PENS = "Ann has 3 pens and buys 4. How many has she?"
HATS = "Bo has 9 hats, and loses 2. How many are left?"


def read(content, name="sheet.csv", **options):
    return read_questions(
        (name, content.encode() if isinstance(content, str) else content), **options
    )


def texts(questions):
    return [row.text for row in questions.rows]


@pytest.mark.parametrize("written", ["1. {}", "12) {}", "(3) {}", "Question 5: {}", "{} (2 marks)"])
def test_numbering_and_marks_are_no_numbers_of_the_story(written):
    found = read(f"question\n{written.format(PENS)}\n")
    assert texts(found) == [PENS] and "first on line 2" in found.report.notes[0]


@pytest.mark.parametrize("story", ["1.5 kg cost $3. And 2 kg?", "12 cats get 5 points. How many?"])
def test_a_story_may_start_with_its_own_number(story):
    found = read(f"question\n{story}\n")
    assert (texts(found), found.report.notes) == ([story], ())


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("7 pens", 7),
        ("x = -7", -7),
        ("1 1/2 km/h", F(3, 2)),
        ("3 + 4 = 7\n#### 7", 7),
        ("5 ½", F(11, 2)),
        *((text, None) for text in ("7 dozen", "2 million", "3 quarters", "2 h 15 min", "7 or so")),
    ],
)
def test_a_unit_is_left_out_unless_it_changes_the_value(written, value):
    found = read(f'question,answer\n{PENS},"{written}"\n', answers=True)
    assert (found.rows[0].answer, bool(found.report.skipped)) == (value, value is None)


def test_a_number_stored_as_one_keeps_its_value_beside_decimal_commas():
    rows, book, saved = (
        [["question", "answer"], [PENS, 1.125], [HATS, "2,5"]],
        openpyxl.Workbook(),
        io.BytesIO(),
    )
    for row in rows:
        book.active.append(row)
    book.save(saved)
    for content in (saved.getvalue(), json.dumps(rows)):
        assert [row.answer for row in read(content, answers=True).rows] == [F(9, 8), F(5, 2)]


@pytest.mark.parametrize("rest", ["", ",7"])
def test_a_comma_in_a_short_row_does_not_cut_its_story(rest):
    assert texts(read(f"ID,question,answer,notes\n1,{HATS}{rest}\n2,{PENS}, 7\n")) == [HATS, PENS]


def test_a_list_may_have_a_title():
    found = read(f"Worksheet 4\n\n{HATS}\n{PENS}\n", "sheet.txt")
    assert (texts(found), found.report.skipped[0].line) == ([HATS, PENS], 1)


def test_a_header_repeated_in_capitals_is_no_story():
    assert texts(read(f"ID;Question\n1;{PENS}\nID;QUESTION\n2;{HATS}\n")) == [PENS, HATS]


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (f'ID,question\n1,"{PENS}\n2,A rod is 5"\n', "lines that look like rows"),
        (f"question_id,question\n5,{PENS}\n", "rows count from 0"),
    ],
)
def test_what_could_shift_a_submission_is_noted(content, note):
    assert note in read(content).report.notes[0]
