"""Each exercise takes its own answer, and says something useful about a wrong one."""

import pytest

from core.errors import InputError
from core.lessons.exercises import EXERCISES

pytestmark = pytest.mark.usefixtures("no_datasets")

ALL = [(lesson, step) for lesson in EXERCISES for step in EXERCISES[lesson]]


@pytest.mark.parametrize(("lesson", "step"), ALL)
def test_an_exercise_takes_its_answer_and_no_other(lesson, step):
    exercise = EXERCISES[lesson][step]()
    assert exercise.question and exercise.hint and exercise.solution
    assert exercise.check(exercise.answer).is_right
    for letter in set(exercise.choices or ()) - {exercise.answer}:
        feedback = exercise.check(letter)
        assert not feedback.is_right and feedback.remark


@pytest.mark.parametrize(
    ("lesson", "step", "typed"),
    [
        ("word-problems", "masking", "ben has N0 cats and n1 dogs he gives away n2 cats"),
        ("word-problems", "labels", "N1 × n0 − n2"),
        ("word-problems", "template", "14"),
        ("word-problems", "filter", " 4. "),
        ("word-problems", "beams", "36%"),
        *(("nahuatl", "ibm1", typed) for typed in ("0.75", "0,75", ".75", "3/4", "75 %")),
        *(("nahuatl", "ibm1", typed) for typed in ("0,6/0,8", "0.6 ÷ 0.8 = 0.75", "0,750")),
        ("nahuatl", "scoring", "(0.1 + 0.2 + 0.9) / 3"),
        ("nahuatl", "rounds", "0.8"),
        ("nahuatl", "signals", "-4.5 + 0.5 × -0.2"),
        *(("nahuatl", "signals", typed) for typed in ("-4.6", "−4,6")),
        ("nahuatl", "subwords", "two"),
        ("mathqa", "programs", "20"),
        ("mathqa", "executor", "divide(add(n1, n0), n2)"),
    ],
)
def test_an_answer_that_was_worked_by_hand_is_right(lesson, step, typed):
    assert EXERCISES[lesson][step]().check(typed).is_right


@pytest.mark.parametrize(
    ("lesson", "step", "typed", "remark"),
    [
        (
            "word-problems",
            "masking",
            "Ben has n0 cats and two dogs. He gives away n1 cats",
            "words",
        ),
        ("word-problems", "masking", "Ben has n1 cats and n2 dogs. He gives away n3 cats", "zero"),
        ("word-problems", "masking", "Ben has n0 cats and n1 dogs. He gives away n1 cats", "own"),
        ("word-problems", "labels", "n0 + n1", "13"),
        ("word-problems", "labels", "n0 + 32", "other numbers"),
        ("word-problems", "template", "26", "does not read"),
        ("nahuatl", "ibm1", "0.86", "NULL"),
        ("mathqa", "executor", "subtract(n0,30)", "other numbers"),
    ],
)
def test_a_usual_slip_is_named(lesson, step, typed, remark):
    feedback = EXERCISES[lesson][step]().check(typed)
    assert not feedback.is_right and remark in feedback.remark


@pytest.mark.parametrize(
    ("lesson", "step", "typed"),
    [
        ("word-problems", "labels", "n0 * n7"),
        ("word-problems", "labels", "37"),
        ("word-problems", "labels", "n0 +"),
        ("nahuatl", "ibm1", "a lot"),
        *(("nahuatl", "ibm1", typed) for typed in ("1/0", "1 + n0", "3 =", "1 * 9^9^9^9")),
        ("mathqa", "executor", "add(n0"),
        ("mathqa", "executor", "divide(n0,const_0)"),
    ],
)
def test_an_answer_that_cannot_be_read_is_refused(lesson, step, typed):
    with pytest.raises(InputError):
        EXERCISES[lesson][step]().check(typed)


@pytest.mark.parametrize(
    ("lesson", "step", "winner"),
    [
        ("word-problems", "spurious", "n0 × n2"),
        ("word-problems", "t5", "two numbers"),
        ("nahuatl", "surface", "lengths"),
        ("nahuatl", "summary", "subwords"),
        ("mathqa", "categories", "Copying"),
    ],
)
def test_a_computed_winner_is_the_one_that_the_solution_explains(lesson, step, winner):
    exercise = EXERCISES[lesson][step]()
    assert winner in exercise.choices[exercise.answer]
