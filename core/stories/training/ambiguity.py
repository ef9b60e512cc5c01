"""How far an answer alone settles a story's equation, for one story and for a set of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from ...progress import Progress, silent
from ...scores import Accuracy
from ..algebra.binding import bind
from ..algebra.equivalence import identity
from ..datasets.public import Problem
from ..equations import (
    Equation,
    Literal,
    Placeholder,
    compute,
    evaluate,
    join,
    operands,
    parts,
    placeholders,
    symbols,
    with_parts,
)
from ..labels import matching_equations
from ..masking import Story, mask
from ..models.proposals import Model
from ..numbers.notation import written_symbol


@dataclass(frozen=True)
class WeakLabel:
    """An equation that reaches a story's answer."""

    equation: Equation
    probability: float  # by the model, which has not seen the answer
    weight: float  # its share among the matches: how much it counts in training


@dataclass(frozen=True)
class Labelled:
    """A story whose true equation is known, with all that its answer alone allows."""

    problem: Problem
    story: Story
    matches: tuple[Equation, ...]  # the simplest first

    @cached_property
    def rule_is_right(self) -> bool:
        """Whether the simplest match is the true equation."""
        return bool(self.matches) and self.is_true(self.matches[0])

    def is_true(self, equation: Equation) -> bool:
        """Equivalent to the true equation, taking equal numbers of the story as one."""
        if self.problem.equation is None:
            return False
        return _key(equation, self.story) == _key(self.problem.equation, self.story)


def weigh(equations: Sequence[Equation], probabilities: Sequence[float]) -> list[WeakLabel]:
    """The matches of one story, each with its share of their summed probability."""
    total = sum(probabilities) or 1.0
    return [WeakLabel(e, p, p / total) for e, p in zip(equations, probabilities, strict=True)]


def preferred(matches: Sequence[WeakLabel]) -> WeakLabel | None:
    """None where the model can write none of them."""
    return max((m for m in matches if m.probability), key=lambda m: m.probability, default=None)


def label_all(problems: Sequence[Problem], progress: Progress = silent) -> list[Labelled]:
    """Search for the matches of each problem's answer."""
    labelled = []
    for done, problem in enumerate(problems, 1):
        story = mask(problem.text)
        labelled.append(Labelled(problem, story, tuple(matching_equations(story, problem.answer))))
        progress("Searching for equations", done, len(problems))
    return labelled


def rule_accuracy(labelled: Sequence[Labelled]) -> Accuracy:
    """How often the simplest match is the true equation."""
    return Accuracy.of(item.rule_is_right for item in labelled)


def model_accuracy(
    labelled: Sequence[Labelled], model: Model, progress: Progress = silent
) -> Accuracy:
    """How often the match that the model prefers is the true equation."""
    outcomes = []
    for done, item in enumerate(labelled, 1):
        best = None
        if len(item.matches) > 1:
            best = preferred(weigh(item.matches, model.probabilities(item.story, item.matches)))
        outcomes.append(item.matches and item.is_true(best.equation if best else item.matches[0]))
        progress(f"Weighing labels with {model.profile.name}", done, len(labelled))
    return Accuracy.of(outcomes)


def shape(equation: Equation) -> str:
    """The equation with letters for its numbers: `n2 - n0` is `a - b`."""
    order = dict.fromkeys(str(o) for o in operands(equation) if isinstance(o, Placeholder))
    letters = dict(zip(order, "abcdefghijkl", strict=False))
    return join([letters.get(symbol, written_symbol(symbol)) for symbol in symbols(equation)])


def _key(equation: Equation, story: Story) -> Fraction | None:
    """As `identity`, but of the equation's values, so that equal numbers count as one. A fraction,
    1, 2 or 100 stands for itself: halving is the same as dividing by 2."""

    def by_value(part: Equation) -> Equation:
        is_in_dozens = not placeholders(part) and evaluate(part, ()) in story.numbers
        if parts(part) and not is_in_dozens:  # "4 dozen" is one number, and 4 * 12 is too
            return with_parts(part, [by_value(child) for child in parts(part)])
        value = compute(part, story.numbers)
        is_its_own_meaning = 0 < value < 1 or value in (1, 2, 100)
        if value in story.numbers and not is_its_own_meaning:
            return Placeholder(story.numbers.index(value))
        return Literal(value)

    return identity(by_value(bind(equation, story.numbers)))
