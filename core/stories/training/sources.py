"""The training examples of the shipped models, by where they come from."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice

from ...progress import Progress, silent
from ...scores import Accuracy
from ..datasets import public
from ..datasets import written as written_files
from ..datasets.generator import generate, generate_syllabus
from ..datasets.gsm8k import gsm8k as gsm8k_problems
from ..datasets.mathqa import mathqa_stories
from ..datasets.public import Problem
from ..equations import Literal, operands, operations, placeholders
from ..grammar import SYLLABUS_LANGUAGE, EquationLanguage
from ..masking import mask
from ..numbers.constants import cued_meanings
from .examples import TrainingExample, training_example, training_examples

MAX_WORDS = 100  # a longer story costs more time than it teaches
MAX_MATHQA_WORDS = 45
_USUAL = ("1", "100", "3600")  # constants that MathQA often needs with no cue


def svamp(language: EquationLanguage) -> list[TrainingExample]:
    """SVAMP's 592 training stories, labelled from their answers alone."""
    return training_examples(public.answers_only(public.svamp("train")), language)


def written(names: Sequence[str]) -> list[TrainingExample]:
    """The model-written stories of the files with these names."""
    return [example for name in names for example in _written_file(name)]


@cache
def gsm8k() -> list[TrainingExample]:
    """GSM8K's stories. A label that leaves out three numbers or more is seldom the true one."""
    return [
        example
        for example in training_examples(gsm8k_problems("train"), SYLLABUS_LANGUAGE)
        if _length(example) <= MAX_WORDS and _unused_numbers(example) < 3
    ]


def gsm8k_reach(progress: Progress = silent) -> dict[str, Accuracy]:
    """For how many of GSM8K's training solutions a label is found, and one with every number."""
    problems = gsm8k_problems("all")
    examples = []
    for done, problem in enumerate(problems, 1):
        examples.append(training_example(problem, SYLLABUS_LANGUAGE))
        progress("Labelling", done, len(problems))
    return {
        "written as one equation": Accuracy.of(map(bool, examples)),
        "with no number left out": Accuracy.of(x and not _unused_numbers(x) for x in examples),
    }


def school() -> list[TrainingExample]:
    """ASDiv and MAWPS, each wording once."""
    return _school()[0]


@cache
def mathqa() -> list[TrainingExample]:
    """MathQA's short problems, each wording once, with a label that uses every number."""
    problems = _distinct(mathqa_stories())
    short = [problem for problem in problems if len(problem.text.split()) <= MAX_MATHQA_WORDS]
    labelled = training_examples(short, SYLLABUS_LANGUAGE)
    return [example for example in labelled if _is_plain(example)]


def arithmetic_scenes(count: int, seed: int) -> list[TrainingExample]:
    """Generated stories of everyday arithmetic."""
    labelled = (training_example(problem, SYLLABUS_LANGUAGE) for problem in generate(seed))
    return list(islice(filter(None, labelled), count))


def syllabus_scenes(count: int, seed: int) -> list[TrainingExample]:
    """Generated stories across the syllabus, each wording once."""
    examples = training_examples(
        _distinct(islice(generate_syllabus(seed), count)), SYLLABUS_LANGUAGE
    )
    return _without_held_out(examples)


def _without_held_out(examples: Iterable[TrainingExample]) -> list[TrainingExample]:
    """Leave out what reads, once masked, like a story that is used for testing or calibration."""
    return [example for example in examples if example.story.prompt.lower() not in _held_out()]


def calibration() -> list[Problem]:
    """Stories of every kind that no model is trained on, for the verifier and the confidence."""
    return [*written_files.calibration_stories(), *gsm8k_problems("calibration"), *_school()[1]]


@cache
def _held_out() -> set[str]:
    problems = [
        *written_files.yardstick(),
        *written_files.calibration_stories(),
        *public.examples(),
    ]
    return {mask(problem.text).prompt.lower() for problem in problems}


@cache
def _written_file(name: str) -> list[TrainingExample]:
    return training_examples(written_files.training_stories(name), SYLLABUS_LANGUAGE)


@cache
def _school() -> tuple[list[TrainingExample], list[Problem]]:
    """The examples to train on, and one story in 32 that is kept for calibration."""
    taught, kept = [], []
    for problem in _distinct(public.school_problems()):
        example = training_example(problem, SYLLABUS_LANGUAGE)
        if example and int(public.digest(_wording(problem)), 16) % 32:
            taught.append(example)
        elif example:
            kept.append(problem)
    return taught, kept


def _distinct(problems: Iterable[Problem]) -> list[Problem]:
    first: dict[str, Problem] = {}
    for problem in problems:
        first.setdefault(_wording(problem), problem)
    return list(first.values())


def _wording(problem: Problem) -> str:
    return re.sub("[^a-z]", "", problem.text.lower())


def _length(example: TrainingExample) -> int:
    return len(example.story.prompt.split())


def _unused_numbers(example: TrainingExample) -> int:
    return len(example.story.quantities) - len(placeholders(example.labels[0]))


def _is_plain(example: TrainingExample) -> bool:
    """A MathQA program often reaches its option by coincidence, with a stray constant or with one
    number in the place of an equal one. These signs leave out most such programs."""
    label, story = example.labels[0], example.story
    constants = [str(operand) for operand in operands(label) if isinstance(operand, Literal)]
    repeats = len(operands(label)) - len(constants) - len(story.numbers)
    return (
        not _unused_numbers(example)
        and repeats <= 1
        and len({*story.numbers, 100}) == len(story.numbers) + 1
        and all(symbol in _USUAL or cued_meanings(symbol, story.prompt) for symbol in constants)
        and all(placeholders(step) for step in operations(label))
    )
