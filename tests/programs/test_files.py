import json
from fractions import Fraction as F

import pytest

from core.errors import InputError
from core.programs.datasets import files
from core.programs.datasets.files import read_sheet
from core.programs.solver import beams_for

TEXT = "A rope of 25 m is cut in two equal parts. How long is each?"
VALUES = [10, F("12.5"), 50]


def problems(content, name="t.csv"):
    return read_sheet((name, content.replace("TEXT", TEXT).encode())).problems


@pytest.mark.parametrize(
    "content",
    [
        'problem,options,correct\nTEXT,"a ) 10 , b ) 12.5 , c ) 50",b',
        "Question,Choices,Answer\nTEXT,10; 12.5; 50,(B)",
        "question,A,B,C,D,answer\nTEXT,10,12.5,50,,12.5",
        "Option 2,Option 1,Option 3,Problem,Correct answer\n12.5 m,10 m,50 m,TEXT,b) 12.5 m",
        "question;a;b;c;answer\nTEXT;10;12,5;50;12,50",
        "question;a;b;c;answer\nTEXT;10 m;12,5 m;50 m;12,5 m",
        "question;options;answer\nTEXT;a) 10 b) 12,5 c) 50;Option B",
        'question,options,answer\nTEXT,"(1) 10, (2) 12.5, (3) 50",2',
        "question,options,answer\nTEXT,1. 10; 2. 12.5; 3. 50,12.5",
        "question;options;answer\nTEXT;1) 10 2) 12,5 3) 50;(2)",
        "question,a,b,c,answer\nTEXT,1. 10,2. 12.5,3. 50,2. 12.5",
        "question\ta\tb\tc\tanswer\nTEXT\t1e1\t１２.５\t50\t25/2",
        '{"question": "TEXT", "options": ["A)10", "B)12.5", "C)50"], "correct": "B"}',
        '[{"Problem": "TEXT", "options": [10, 12.5, 50], "answer": 12.5}]',
        '[{"Problem": "TEXT", "options": {"B": 12.5, "A": 10, "C": 50}, "answer": "B"}]',
    ],
)
def test_each_way_of_writing_options_and_answers_gives_one_problem(content):
    [problem] = problems(content)
    assert (problem.text, problem.correct) == (TEXT, "b")
    assert [option.value for option in problem.options] == VALUES


def test_options_and_answers_may_be_missing():
    [bare], [numeric] = problems("TEXT", "t.txt"), problems("question;answer\nTEXT;12,5")
    assert (bare.options, bare.answer) == ((), None)
    assert numeric.is_reached(F("12.5")) and not numeric.is_reached(F(12))


def test_an_empty_option_keeps_the_letters_of_the_others():
    [problem] = problems("question,a,b,c,answer\nTEXT,10,,12.5,c")
    assert problem.answer.value == F("12.5")


def test_thousands_are_settled_by_the_other_cells_or_refused():
    [problem] = problems("question;a;b\nTEXT;1.250;12,5")
    assert [option.value for option in problem.options] == [1250, F("12.5")]
    with pytest.raises(InputError, match="line 2: '1,250' could be"):
        problems("question;a;b\nTEXT;1,250;12")


@pytest.mark.parametrize(("places", "letters"), [("0 1", "ab"), ("3 1", "ca")])
def test_answers_may_be_places_when_they_show_where_they_start(places, letters):
    table = "question,a,b,c,label\n" + "".join(f"TEXT,10,12.5,50,{k}\n" for k in places.split())
    assert "".join(problem.correct for problem in problems(table)) == letters


def test_places_that_could_start_at_either_are_refused():
    with pytest.raises(InputError, match="from 0 or from 1"):
        problems("question,a,b,c,answer\nTEXT,10,12.5,50,2")


def test_only_aquas_form_gets_the_wider_beam():
    listed, spread = '{"Question": "TEXT", "options": ["A)1", "B)2"]}', "question,a,b\nTEXT,1,2"
    assert [beams_for(problems(content)[0]) for content in (listed, spread)] == [200, 100]


def test_bad_rows_keep_their_place_and_are_reported_by_line():
    rows = [
        "p,,1,2,a",
        f"q,{TEXT},1,2,e",
        f"r,{'word ' * 1100},1,2,a",
        "s,x,1,2,a,7,8",
        f"t,{TEXT},1,2,b",
    ]
    sheet = read_sheet(("t.csv", "\n".join(["ID,question,a,b,answer", *rows]).encode()))
    assert [item.label for item in sheet.items] == list("pqrst")
    assert [skipped.line for skipped in sheet.report.skipped] == [2, 4, 5]
    assert [problem.correct for problem in sheet.problems] == [None, "b"]
    assert sheet.report.notes == (
        "line 3: the answer 'e' is none of its options, so it is not used.",
    )


def test_a_file_past_the_limit_or_with_no_problem_is_refused(monkeypatch):
    with pytest.raises(InputError, match="holds a problem that can be solved"):
        problems(json.dumps([{"Problem": "", "options": "1; 2"}]), "t.json")
    monkeypatch.setattr(files, "MAX_PROBLEMS", 1)
    with pytest.raises(InputError, match="more than 1 problems"):
        problems("question\nTEXT\nTEXT")


def test_a_problems_own_number_stays_only_where_a_program_counts_it():
    bare = read_sheet(("p.csv", b"problem\n3. Add 2 and 5.\n"))
    kept = read_sheet(("p.json", b'[{"problem": "3. Add 2 and 5.", "program": 7.5}]'))
    assert [s.problems[0].reading.numbers for s in (bare, kept)] == [(2, 5), (3, 2, 5)]


def test_an_overlong_answer_is_reported_and_its_problem_is_kept():
    sheet = read_sheet(("t.csv", f"question,answer\n{TEXT},{'1 + ' * 600}1".encode()))
    assert [problem.answer for problem in sheet.problems] == [None]
    assert "is longer than 2,000 characters" in sheet.report.notes[0]


def test_options_in_latex_have_their_values():
    options = r"$\frac{1}{4}$,$\frac{3}{4}$,$\frac{4}{3}$,$2$"
    for answer in ("B", "0.75", r"\frac{3}{4}"):
        [problem] = problems(f"question,A,B,C,D,answer\nTEXT,{options},{answer}")
        assert [option.value for option in problem.options] == [F(1, 4), F(3, 4), F(4, 3), 2]
        assert problem.correct == "b"


def test_options_with_scale_words_have_their_values():
    [problem] = problems('question,A,B,C,answer\nTEXT,"120,000",1.2 million,"900,000",1200000')
    assert [option.value for option in problem.options] == [120_000, 1_200_000, 900_000]
    assert problem.correct == "b"
