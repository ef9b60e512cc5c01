"""What a model learns from: masked stories with their labels, and the settings of a run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ...errors import InputError
from ...storage import store
from ..datasets.public import Problem
from ..equations import Equation, bind, canonical, evaluate
from ..grammar import Grammar
from ..labels import is_right, matching_equations
from ..masking import Story, mask


@dataclass(frozen=True)
class Recipe:
    base_model: str
    learning_rate: float
    epochs: int = 1
    batch_size: int = 16
    decay: float = 1.0  # the last share of the steps, over which the rate falls to zero
    dropout: float = 0.0
    lora_rank: int = 16  # 0 for a full fine-tune
    lora_scale: float = 2.0
    frozen_layers: int = 0  # the encoder's lowest
    extended: bool = False  # see `Grammar.of`
    seed: int = 0


@dataclass(frozen=True)
class Lesson:
    story: Story
    answer: Fraction
    labels: tuple[Equation, ...]  # the simplest first


def lesson(problem: Problem, *, extended: bool) -> Lesson | None:
    """Label a problem by its own equation or, without one, by all that reach its answer.

    None where the story cannot be read, or the model's language cannot reach the answer.
    """
    try:
        story = mask(problem.text)
    except InputError:
        return None
    if problem.equation is None:
        labels = matching_equations(story, problem.answer, wide=extended)
    else:
        labels = [canonical(bind(problem.equation, story.numbers))]
    grammar = Grammar.of(story, extended=extended)
    sound = tuple(
        label
        for label in labels
        if grammar.accepts(label) and is_right(evaluate(label, story.numbers), problem.answer)
    )
    return Lesson(story, problem.answer, sound) if sound else None


def lessons_from(problems: Iterable[Problem], *, extended: bool) -> list[Lesson]:
    return [made for problem in problems if (made := lesson(problem, extended=extended))]


def lessons_fingerprint(lessons: Sequence[Lesson]) -> str:
    return store.fingerprint(f"{x.story.prompt}\t{'|'.join(map(str, x.labels))}" for x in lessons)
