"""What each shipped model is taught, and with which settings.

`base` is trained in two stages. The first, `base-standard`, sees no SVAMP at all, so it can be
tested on all of it; the second goes on from there with the answers of the 592 training stories.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

from ..errors import InputError
from . import corpora
from .corpora import Problem
from .equations import operands
from .generator import generate
from .lessons import Lesson, Recipe, lesson, lessons_from

SMALL, BASE = "google/flan-t5-small", "google/flan-t5-base"
MAX_WORDS = 50  # a longer story costs more time than it teaches


@dataclass(frozen=True)
class Course:
    recipe: Recipe
    lessons: Callable[[], list[Lesson]]
    calibration: Callable[[], list[Problem]]  # never trained on
    start: str | None = None  # the model that it goes on from

    def adjusted(self, *, limit: int | None, full: bool, simplest: bool) -> "Course":
        def lessons() -> list[Lesson]:
            every = self.lessons()
            chosen = every[:: max(1, len(every) // limit)][:limit] if limit else every
            return [replace(x, labels=x.labels[:1]) for x in chosen] if simplest else chosen

        if full and self.start:
            raise InputError(f"--full cannot go on from the LoRA adapter of {self.start}.")
        recipe = replace(self.recipe, lora_rank=0, learning_rate=3e-4) if full else self.recipe
        return Course(recipe, lessons, lambda: self.calibration()[:limit], self.start)


def svamp_lessons(*, extended: bool) -> list[Lesson]:
    return lessons_from(corpora.answers_only(corpora.svamp("train")), extended=extended)


def _validation() -> list[Problem]:
    return corpora.svamp("validation")


@cache
def _public() -> tuple[list[tuple[str, Lesson]], list[Problem]]:
    """School and short GSM8K stories, each wording once; one in 32 is kept for calibration."""
    taught, kept, seen = [], [], set()
    for problem in (*corpora.school_problems(), *corpora.gsm8k()):
        made = lesson(problem, extended=True)
        if not made or len(made.story.prompt.split()) > MAX_WORDS:
            continue
        if problem.kind == "gsm8k" and len(operands(made.labels[0])) > 4:
            continue
        wording = re.sub("[^a-z]", "", made.story.prompt.lower())
        if wording not in seen:
            seen.add(wording)
            if int(corpora.digest(wording), 16) % 32:
                taught.append((problem.kind, made))
            else:
                kept.append(problem)
    return taught, kept


def _from(source: str) -> list[Lesson]:
    return [made for kind, made in _public()[0] if kind == source]


def _generated(count: int, seed: int) -> list[Lesson]:
    made = (lesson(problem, extended=True) for problem in generate(seed))
    return list(islice((x for x in made if x and len(x.story.prompt.split()) <= MAX_WORDS), count))


def _first_stage() -> list[Lesson]:
    short = [made for made in _from("gsm8k") if len(made.story.prompt.split()) <= 40]
    return _from("asdiv") + _from("mawps") + short + _generated(11000, seed=1)


def _second_stage() -> list[Lesson]:
    return svamp_lessons(extended=True) * 4 + _from("asdiv")[::2] + _generated(2000, seed=2)


COURSES = {
    "small": Course(
        Recipe(SMALL, 1e-3, epochs=28, dropout=0.1),
        lambda: svamp_lessons(extended=False),
        _validation,
    ),
    "base-standard": Course(
        Recipe(BASE, 6e-4, decay=0.6, frozen_layers=4, extended=True),
        _first_stage,
        lambda: _public()[1],
    ),
    "base": Course(
        Recipe(BASE, 4e-4, frozen_layers=4, extended=True),
        _second_stage,
        lambda: _validation() + _public()[1],
        start="base-standard",
    ),
}
