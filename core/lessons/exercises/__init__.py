"""The lessons' exercises. Wherever code or a recorded run can give an answer, it does."""

from collections.abc import Callable, Mapping

from . import mathqa, nahuatl, word_problems
from .kinds import LessonExercise

EXERCISES: Mapping[str, Mapping[str, Callable[[], LessonExercise]]] = {
    "word-problems": word_problems.EXERCISES,
    "nahuatl": nahuatl.EXERCISES,
    "mathqa": mathqa.EXERCISES,
}
"""By the keys of a lesson and of its step: the function that makes the step's exercise."""
