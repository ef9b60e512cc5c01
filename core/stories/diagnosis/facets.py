"""The slices of a set of word problems. Most come from the set's own equation."""

from collections.abc import Sequence
from math import nan

from ...inspection.cases import Facet, banded
from ..algebra.binding import bind
from ..datasets.public import Problem
from ..equations import Equation, operands, operations, placeholders, step_name
from ..masking import Story

SIZE = Facet(
    "size",
    "Equation size",
    "How many numbers the set's own equation uses.",
    ("1 number", "2 numbers", "3 numbers", "4 or more"),
)
OPERATIONS = Facet("operation", "Operation", "The operations in the set's own equation.")
UNUSED = Facet(
    "unused",
    "Unused numbers",
    "Numbers in the story that the set's own equation does not need.",
    ("none", "1", "2 or more"),
)
COUNT = Facet(
    "numbers",
    "Numbers in the story",
    "How many numbers were read from the story.",
    ("1 or none", "2", "3", "4 or more"),
)
KIND = Facet("kind", "Kind of story", "As the set names it.")
FACETS = (SIZE, OPERATIONS, UNUSED, COUNT, KIND)

_OPERATION_NAMES = {
    "+": "addition",
    "-": "subtraction",
    "*": "multiplication",
    **dict.fromkeys(("/", "//", "/^", "%"), "division"),
}


def facet_columns(
    problems: Sequence[Problem], stories: Sequence[Story | None]
) -> dict[str, list[str]]:
    """Each problem's value of every facet, by the facet's key. An unreadable story is None."""
    golds = [problem.equation for problem in problems]
    sizes = (len(operands(gold)) if gold else nan for gold in golds)
    counts = (len(story.quantities) if story else 0 for story in stories)
    return {
        SIZE.key: banded(sizes, (1, 2, 3), SIZE),
        OPERATIONS.key: [_operation(gold) if gold else "" for gold in golds],
        UNUSED.key: banded(map(_unused_numbers, golds, stories), (0, 1), UNUSED),
        COUNT.key: banded(counts, (1, 2, 3), COUNT),
        KIND.key: [problem.kind for problem in problems],
    }


def _operation(gold: Equation) -> str:
    names = {_OPERATION_NAMES.get(step_name(step), "other") for step in operations(gold)}
    return "several" if len(names) > 1 else next(iter(names), "none")


def _unused_numbers(gold: Equation | None, story: Story | None) -> float:
    if gold is None or story is None:
        return nan
    return len(story.quantities) - len(placeholders(bind(gold, story.numbers)))
