"""A student's answers to all the exercises of a lesson, marked."""

from collections.abc import Mapping
from dataclasses import dataclass

from ...errors import InputError
from ..outline import Lesson, LessonStep
from . import EXERCISES


@dataclass(frozen=True)
class MarkedAnswer:
    """What was answered at one step."""

    step: LessonStep
    answer: str  # as it was typed, or the words of the choice. It is "" if there is none
    is_right: bool


def mark_answers(lesson: Lesson, answers: Mapping[str, str]) -> list[MarkedAnswer]:
    """A mark for each step. `answers` are by the steps' keys. One that cannot be read is wrong."""
    return [_mark(lesson, step, answers.get(key, "").strip()) for key, step in lesson.steps.items()]


def _mark(lesson: Lesson, step: LessonStep, answer: str) -> MarkedAnswer:
    if not answer:
        return MarkedAnswer(step, "", is_right=False)
    exercise = EXERCISES[lesson.key][step.key]()
    try:
        is_right = exercise.check(answer).is_right
    except InputError:
        is_right = False
    choices = exercise.choices or {}
    return MarkedAnswer(step, choices.get(answer, answer), is_right)
