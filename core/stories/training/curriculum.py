"""What each shipped model is taught, and with which settings.

`base-standard` sees no SVAMP at all, so it can be tested on all of it. `base` goes on from there,
with the answers of the 592 training stories mixed in.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ...errors import InputError
from ..datasets import public
from ..datasets.public import Problem
from ..grammar import RECIPE_LANGUAGE, SYLLABUS_LANGUAGE
from . import sources
from .examples import Recipe, TrainingExample

SMALL, BASE = "google/flan-t5-small", "google/flan-t5-base"


@dataclass(frozen=True)
class Stage:
    """One run of training: its settings, and a function that gathers its examples."""

    recipe: Recipe
    examples: Callable[[], list[TrainingExample]]


@dataclass(frozen=True)
class Course:
    """All that makes one shipped model."""

    stages: tuple[Stage, ...]  # each goes on from the weights of the one before
    calibration: Callable[[], list[Problem]]  # never trained on
    start: str | None = None  # the model that the first stage goes on from


@dataclass(frozen=True)
class CourseChanges:
    """What a person may vary in a course."""

    epochs: int | None = None
    limit: int | None = None  # stories in each stage, for a trial run
    full: bool = False
    simplest: bool = False

    def applied_to(self, course: Course) -> Course:
        """The course with these changes in every stage."""
        if self.full and course.start:
            raise InputError(f"--full cannot go on from the LoRA adapter of {course.start}.")
        stages = tuple(map(self._stage, course.stages))
        return Course(stages, lambda: course.calibration()[: self.limit], course.start)

    def _stage(self, stage: Stage) -> Stage:
        def examples() -> list[TrainingExample]:
            chosen = stage.examples()
            if self.limit:
                chosen = chosen[:: max(1, len(chosen) // self.limit)][: self.limit]
            return [replace(x, labels=x.labels[:1]) for x in chosen] if self.simplest else chosen

        recipe = replace(stage.recipe, epochs=self.epochs or stage.recipe.epochs)
        if self.full:
            recipe = replace(recipe, lora_rank=0, learning_rate=3e-4)
        return Stage(recipe, examples)


def _validation() -> list[Problem]:
    return public.svamp("validation")


_FIRST_FILES = (
    *("percent", "measures", "rates", "numbers"),
    *("chains", "course", "applications", "workbook"),
)
_SECOND_FILES = ("contrasts", "voices", "daily-life")
_THIRD_FILES = ("shapes-and-time", "parts-and-puzzles", "homework", "which-numbers", "basics")


def _first_stage() -> list[TrainingExample]:
    """Every source once."""
    return [
        *sources.gsm8k(),
        *sources.school(),
        *sources.mathqa(),
        *sources.written(_FIRST_FILES),
        *sources.arithmetic_scenes(1500, seed=1),
        *sources.syllabus_scenes(3500, seed=1),
    ]


def _second_stage() -> list[TrainingExample]:
    """More written stories, and most of the earlier ones again."""
    return [
        *sources.gsm8k(),
        *sources.school()[::2],
        *sources.written(_FIRST_FILES + _SECOND_FILES),
        *sources.arithmetic_scenes(1000, seed=2),
        *sources.syllabus_scenes(2000, seed=2),
    ]


def _third_stage() -> list[TrainingExample]:
    """New written stories, and many short ones with idle numbers, which those seldom have."""
    return [
        *sources.gsm8k(),
        *sources.school(),
        *sources.written(_THIRD_FILES),
        *sources.written(_FIRST_FILES + _SECOND_FILES)[::8],
        *sources.arithmetic_scenes(7000, seed=3),
        *sources.syllabus_scenes(2000, seed=3),
    ]


def _svamp_stage() -> list[TrainingExample]:
    """SVAMP, among enough other stories that the syllabus is not forgotten."""
    return [
        *sources.svamp(SYLLABUS_LANGUAGE) * 5,
        *sources.gsm8k()[::4],
        *sources.school()[::4],
        *sources.written(_FIRST_FILES + _SECOND_FILES)[4::8],
        *sources.arithmetic_scenes(1000, seed=4),
    ]


_BASE = Recipe(BASE, 7e-4, decay=0.1, frozen_layers=4, language=SYLLABUS_LANGUAGE)
_SMALL = Recipe(SMALL, 1e-3, epochs=28, dropout=0.1)
COURSES = {
    "small": Course((Stage(_SMALL, lambda: sources.svamp(RECIPE_LANGUAGE)),), _validation),
    "base-standard": Course(
        (
            Stage(_BASE, _first_stage),
            Stage(replace(_BASE, decay=0.4, seed=1), _second_stage),
            Stage(replace(_BASE, learning_rate=6e-4, decay=0.4, seed=2), _third_stage),
        ),
        sources.calibration,
    ),
    "base": Course(
        (Stage(replace(_BASE, learning_rate=3e-4, decay=0.7, seed=3), _svamp_stage),),
        lambda: _validation() + sources.calibration(),
        start="base-standard",
    ),
}
