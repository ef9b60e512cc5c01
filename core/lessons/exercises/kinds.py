"""What an exercise is, and the ways of checking an answer that all lessons use."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from string import ascii_lowercase

from ...errors import InputError
from ...scores import Accuracy
from ...stories.algebra.parsing import parse
from ...stories.equations import evaluate, placeholders
from ...stories.numbers.reading import read_number

_DECIMAL_COMMA = re.compile(r"(?<=\b0),(?=\d)|(?<=\d),(?=\d{1,2}\b)")  # not the comma of 1,000
_CALCULATION = re.compile(r"[\d)]\s*[-−+*×/÷]")  # a number, and then an operator


@dataclass(frozen=True)
class Feedback:
    """Whether an answer is right, and plain text that says more."""

    is_right: bool
    remark: str = ""


@dataclass(frozen=True)
class LessonExercise:
    """A question with its hint and its worked solution, which are all Markdown."""

    question: str
    hint: str
    solution: str
    answer: str  # a right one, as a student would give it
    check: Callable[[str], Feedback]  # raises `InputError` for an answer that cannot be read
    choices: Mapping[str, str] | None = None  # plain text, by letter. Without any, one types


def multiple_choice(
    question: str, choices: Mapping[str, str], right: str, *, hint: str, solution: str
) -> LessonExercise:
    """`choices` has each choice with the remark that it gets, and `right` is one of them."""
    lettered = dict(zip(ascii_lowercase, choices, strict=False))

    def check(letter: str) -> Feedback:
        if letter not in lettered:
            raise InputError("That is not one of the choices.")
        return Feedback(lettered[letter] == right, choices[lettered[letter]])

    answer = ascii_lowercase[list(choices).index(right)]
    return LessonExercise(question, hint, solution, answer, check, lettered)


def predict_the_winner(
    question: str, scores: Mapping[str, Accuracy], *, hint: str, why: str
) -> LessonExercise:
    """A choice among some methods, of which the one with the highest score is right."""
    winner = max(scores, key=lambda label: scores[label].value)
    remarks = {label: f"It scores {score.value:.1%}." for label, score in scores.items()}
    listed = "\n".join(f"- {label}: {score.value:.1%}" for label, score in scores.items())
    question = f"**Predict the winner.** {question}"
    return multiple_choice(question, remarks, winner, hint=hint, solution=f"{listed}\n\n{why}")


def numeric(
    question: str,
    value: float,
    *,
    hint: str,
    solution: str,
    slips: Sequence[tuple[float, str]] = (),
) -> LessonExercise:
    """The answer is `value`, to two decimal places. `slips` are likely mistakes, with remarks."""

    def check(typed: str) -> Feedback:
        given = _number(typed)
        if _rounds_to(given, value):
            return Feedback(True)
        remarks = (remark for slip, remark in slips if _rounds_to(given, slip))
        return Feedback(False, next(remarks, ""))

    return LessonExercise(question, hint, solution, f"{round(value, 2):g}", check)


def _number(typed: str) -> float:
    """A number such as 0.25, 0,25, 1/4 or 25%, or a calculation. After an = comes the result."""
    text = typed.rpartition("=")[2].strip().removesuffix(".")
    text = _DECIMAL_COMMA.sub(".", text)
    try:
        value = float(_value(text))
    except OverflowError as error:
        raise InputError("That number is too large.") from error
    return value / 100 if text.endswith("%") else value


def _value(text: str) -> Fraction:
    if not _CALCULATION.search(text):
        return read_number(text)
    equation = parse(text)
    value = None if placeholders(equation) else evaluate(equation, ())
    if value is None:
        raise InputError("That calculation has no value. Type your result as a number.")
    return value


def _rounds_to(given: float, value: float) -> bool:
    return abs(given - value) < 0.0051
