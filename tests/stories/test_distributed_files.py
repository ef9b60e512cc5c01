"""Files of stories in the shapes that the field's data sets are distributed in."""

import os
from fractions import Fraction as F
from pathlib import Path

import pytest

from core.stories.datasets.batches import read_questions

KILN = "A kiln holds 48 tiles. 19 are taken out."
QUESTION = "How many tiles are left?"


def read(tmp_path, text):
    file = tmp_path / "stories.csv"
    file.write_text(text, encoding="utf-8")
    return read_questions(file, answers=True)


def test_a_body_that_the_question_repeats_is_read_once(tmp_path):
    rows = read(tmp_path, f"Question,Answer,Body\n{KILN} {QUESTION},29,{KILN}\n").rows
    assert rows[0].text == f"{KILN} {QUESTION}"


def test_masked_numbers_are_filled_in_and_a_prefix_equation_is_read(tmp_path):
    row = "it holds number0 . number1 go . how many stay ?,48.0 19.0,- number0 number1,29.0"
    (story,) = read(tmp_path, f"Question,Numbers,Equation,Answer\n{row}\n").rows
    assert story.text == "it holds 48 . 19 go . how many stay ?"
    assert (str(story.equation), story.answer) == ("48 - 19", 29)


def test_a_masked_number_with_no_value_is_reported_by_line(tmp_path):
    questions = read(tmp_path, f"Question,Answer\n{KILN},29\nAdd number0 and 3.,5\n")
    assert [row.text for row in questions.rows] == [KILN, ""]
    assert "number0" in questions.report.messages()[0]


@pytest.mark.parametrize(
    ("cell", "answer"),
    [
        ("29 (tiles)", 29),
        ("25 (cents)", 25),
        ("It is 48-19 = <<48-19=29>>29. #### 29", 29),
        (r"\boxed{29}", 29),
        (r"So it is $\boxed{\frac{3}{4}}$.", F(3, 4)),
        (r"\frac{3}{4}", F(3, 4)),
        ("$42$", 42),
        ("7 dozen", None),
    ],
)
def test_the_number_of_an_answer_is_found(tmp_path, cell, answer):
    assert read(tmp_path, f"question,answer\n{KILN},{cell}\n").rows[0].answer == answer


@pytest.mark.parametrize(
    ("name", "least"),
    [
        pytest.param(name, least, marks=pytest.mark.datasets(f"stories/{name}"))
        for name, least in [
            ("ASDiv.xml", 2035),
            ("mawps-asdiv-a.csv", 3138),
            ("cogcomp-arithmetic.json", 1492),
        ]
    ],
)
def test_the_public_files_are_read_as_they_are(name, least):
    rows = read_questions(Path(os.environ["SHOWWORK_DATA"], "stories", name), answers=True).rows
    assert sum(row.answer is not None and bool(row.text) for row in rows) >= least
    assert not any("number0" in row.text for row in rows)


def test_details_give_the_equation_the_confidence_and_the_warning(showwork, tmp_path):
    file = tmp_path / "homework.csv"
    file.write_text(f"ID,question\na,{KILN} {QUESTION}\nb,How many?\n", encoding="utf-8")
    lines = showwork("solve", "--file", file, "--model", "tfidf", "--details").out.splitlines()
    assert lines[0] == "ID,answer,equation,confidence,warning"
    assert lines[1].startswith("a,29,48 - 19,0.")
    assert lines[2].startswith('b,,,0,"The story has no numbers')


def test_a_file_with_no_solvable_row_exits_with_the_cause(showwork, tmp_path):
    file = tmp_path / "homework.csv"
    file.write_text("question\nHow many?\n", encoding="utf-8")
    outcome = showwork("solve", "--file", file, "--model", "tfidf")
    assert outcome.code == 2
    assert "no numbers" in outcome.err
