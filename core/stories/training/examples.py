"""What a model learns from: masked stories with their labels, and the settings of a run."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from ...errors import InputError
from ...storage import store
from ..algebra.binding import bind
from ..algebra.equivalence import canonical
from ..algebra.solutions import labels_from_steps
from ..datasets.public import Problem
from ..equations import Equation, evaluate, placeholders
from ..grammar import ARITHMETIC_LANGUAGE, RECIPE_LANGUAGE, EquationLanguage, Grammar
from ..labels import is_right, matching_equations
from ..masking import Story, mask

MAX_WEAK_LABELS = 40  # of a wide search; each costs a pass through the decoder


@dataclass(frozen=True)
class Recipe:
    """The settings of one stage of training."""

    base_model: str
    learning_rate: float
    epochs: int = 1
    batch_size: int = 16
    decay: float = 1.0  # the last share of the steps, over which the rate falls to zero
    dropout: float = 0.0
    lora_rank: int = 16  # 0 for a full fine-tune
    lora_scale: float = 2.0
    frozen_layers: int = 0  # the encoder's lowest
    language: EquationLanguage = RECIPE_LANGUAGE
    seed: int = 0

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> "Recipe":
        """A recipe as a manifest has it: with its language, or with only the flag `extended`."""
        settings = dict(stored)
        language = ARITHMETIC_LANGUAGE if settings.pop("extended", False) else RECIPE_LANGUAGE
        if "language" in settings:
            fields = dict(settings.pop("language"))
            for name in ("operators", "functions", "constants"):
                fields[name] = tuple(fields[name])  # JSON has only lists
            language = EquationLanguage(**fields)
        return cls(**settings, language=language)


@dataclass(frozen=True)
class TrainingExample:
    """A masked story, its answer, and the equations that the model may learn for it."""

    story: Story
    answer: Fraction
    labels: tuple[Equation, ...]  # the simplest or likeliest first


def training_example(problem: Problem, language: EquationLanguage) -> TrainingExample | None:
    """Label a problem by its own equation or steps or, without them, by all that reach its answer.

    None where the story cannot be read, or `language` cannot reach the answer.
    """
    try:
        story = mask(problem.text, for_syllabus=language.covers_syllabus)
    except InputError:
        return None
    grammar = Grammar.of(story, language)
    equation = problem.equation
    if equation is not None and (placeholders(equation) or not language.covers_syllabus):
        bound = canonical(bind(equation, story.numbers))
        labels = [bound] if grammar.accepts(bound) else []
    elif equation is not None:
        labels = labels_from_steps([equation], story, grammar)
    elif problem.steps:
        labels = labels_from_steps(problem.steps, story, grammar, guess=True)
    else:
        matches = matching_equations(story, problem.answer, wide=language != RECIPE_LANGUAGE)
        labels = [match for match in matches if grammar.accepts(match)]
        if language != RECIPE_LANGUAGE:
            labels = labels[:MAX_WEAK_LABELS]
    sound = tuple(label for label in labels if _reaches(label, story, problem.answer))
    return TrainingExample(story, problem.answer, sound) if sound else None


def training_examples(
    problems: Iterable[Problem], language: EquationLanguage
) -> list[TrainingExample]:
    """The training examples of those problems that can be labelled."""
    labelled = (training_example(problem, language) for problem in problems)
    return [example for example in labelled if example]


def examples_fingerprint(examples: Sequence[TrainingExample]) -> str:
    """A short hash of the prompts and labels, in order."""
    return store.fingerprint(f"{x.story.prompt}\t{'|'.join(map(str, x.labels))}" for x in examples)


def _reaches(label: Equation, story: Story, answer: Fraction) -> bool:
    value = evaluate(label, story.numbers)
    return value is not None and (is_right(value, answer) or story.finish(label, value) == answer)
