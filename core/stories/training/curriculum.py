"""What each shipped model is taught, and with which settings.

`base-standard` sees no SVAMP at all, so it can be tested on all of it. `base` goes on from there,
with the answers of the 592 training stories mixed in.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from ...errors import InputError
from ..datasets import public
from ..datasets.generator import generate
from ..datasets.public import Problem
from ..equations import operands
from .examples import Lesson, Recipe, lesson, lessons_from

SMALL, BASE = "google/flan-t5-small", "google/flan-t5-base"
MAX_WORDS = 50  # a longer story costs more time than it teaches


@dataclass(frozen=True)
class Stage:
    recipe: Recipe
    lessons: Callable[[], list[Lesson]]


@dataclass(frozen=True)
class Course:
    stages: tuple[Stage, ...]  # each goes on from the weights of the one before
    calibration: Callable[[], list[Problem]]  # never trained on
    start: str | None = None  # the model that the first stage goes on from


@dataclass(frozen=True)
class Changes:
    """What a person may vary in a course."""

    epochs: int | None = None
    limit: int | None = None  # stories in each stage, for a trial run
    full: bool = False
    simplest: bool = False

    def applied_to(self, course: Course) -> Course:
        if self.full and course.start:
            raise InputError(f"--full cannot go on from the LoRA adapter of {course.start}.")
        stages = tuple(map(self._stage, course.stages))
        return Course(stages, lambda: course.calibration()[: self.limit], course.start)

    def _stage(self, stage: Stage) -> Stage:
        def lessons() -> list[Lesson]:
            chosen = stage.lessons()
            if self.limit:
                chosen = chosen[:: max(1, len(chosen) // self.limit)][: self.limit]
            return [replace(x, labels=x.labels[:1]) for x in chosen] if self.simplest else chosen

        recipe = replace(stage.recipe, epochs=self.epochs or stage.recipe.epochs)
        if self.full:
            recipe = replace(recipe, lora_rank=0, learning_rate=3e-4)
        return Stage(recipe, lessons)


def svamp_lessons(*, extended: bool) -> list[Lesson]:
    return lessons_from(public.answers_only(public.svamp("train")), extended=extended)


def _validation() -> list[Problem]:
    return public.svamp("validation")


@cache
def _public() -> tuple[list[tuple[str, Lesson]], list[Problem]]:
    """School and short GSM8K stories, each wording once; one in 32 is kept for calibration."""
    taught, kept, seen = [], [], set()
    for problem in (*public.school_problems(), *public.gsm8k()):
        made = lesson(problem, extended=True)
        if not made or len(made.story.prompt.split()) > MAX_WORDS:
            continue
        if problem.kind == "gsm8k" and len(operands(made.labels[0])) > 4:
            continue
        wording = re.sub("[^a-z]", "", made.story.prompt.lower())
        if wording not in seen:
            seen.add(wording)
            if int(public.digest(wording), 16) % 32:
                taught.append((problem.kind, made))
            else:
                kept.append(problem)
    return taught, kept


def _from(source: str) -> list[Lesson]:
    return [made for kind, made in _public()[0] if kind == source]


def _generated(count: int, seed: int) -> list[Lesson]:
    made = (lesson(problem, extended=True) for problem in generate(seed))
    return list(islice((x for x in made if x and len(x.story.prompt.split()) <= MAX_WORDS), count))


def _short_gsm8k() -> list[Lesson]:
    return [made for made in _from("gsm8k") if len(made.story.prompt.split()) <= 40]


def _first_stage() -> list[Lesson]:
    return _from("asdiv") + _from("mawps") + _short_gsm8k() + _generated(11000, seed=1)


def _second_stage() -> list[Lesson]:
    return _from("asdiv") + _from("mawps")[::2] + _short_gsm8k()[::3] + _generated(3700, seed=2)


def _svamp_stage() -> list[Lesson]:
    published = _from("asdiv")[::2] + _from("mawps")[1::4] + _short_gsm8k()[1::4]
    return svamp_lessons(extended=True) * 5 + published + _generated(2400, seed=3)


_BASE = Recipe(BASE, 6e-4, decay=0.6, frozen_layers=4, extended=True)
_SMALL = Recipe(SMALL, 1e-3, epochs=28, dropout=0.1)
COURSES = {
    "small": Course((Stage(_SMALL, lambda: svamp_lessons(extended=False)),), _validation),
    "base-standard": Course(
        (
            Stage(_BASE, _first_stage),
            Stage(replace(_BASE, learning_rate=4e-4, decay=0.8, seed=1), _second_stage),
        ),
        lambda: _public()[1],
    ),
    "base": Course(
        (Stage(replace(_BASE, learning_rate=4e-4, decay=0.8, seed=2), _svamp_stage),),
        lambda: _validation() + _public()[1],
        start="base-standard",
    ),
}
