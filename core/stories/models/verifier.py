"""The verifier: it looks at what the model cannot see, and weighs the beams again.

The model writes equations without knowing the numbers. Once they are put in, some equations give
half a person, a negative price or a probability above 1. Each check below is a number, and each has
a weight that was fitted on stories the model was not trained on. A beam's probability is multiplied
by exp(Σ weight × check), and the beams are then scaled back to their former total.
"""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..equations import (
    Equation,
    Literal,
    Operation,
    Operator,
    evaluate,
    operands,
    operations,
    placeholders,
)
from ..filters import Filter, question_of, rule_for
from ..masking import Story
from ..numbers.constants import cued_meanings

CHECKS = {
    "no value": "lack a value",
    "unused numbers": "leave numbers unused",
    "unused factors": "leave a percent, a fraction or a multiple unused",
    "repeated numbers": "use a number more than once",
    "unexplained constants": "use a constant that no word of the story suggests",
    "operands": "have many operands",
    "negative": "give a negative amount",
    "negative step": "go below zero on the way",
    "zero": "give zero",
    "not whole": "give no whole number, though the story has only whole numbers",
    "endless": "give a decimal that does not end, and the story asks for no rounding",
    "endless step": "have a step whose decimal does not end",
    "stated": "give a number that the story already states",
    "needless rounding": "round a division that comes out exactly",
    "out of range": "give a probability above 1, a percent above 100 or an angle above 360",
    "wrong kind": "mix up times of day and lengths of time",
}
"""Each check by its name, with the words that finish "Does an equation …?"."""

_ROUNDED_DIVISIONS = (Operator.DIVIDE_DOWN, Operator.DIVIDE_UP)
_LARGEST = {r"probability|chance": 1, r"what percent(?:age)? of": 100, r"angle": 360}


class Verifier:
    """The checks for one story."""

    def __init__(self, story: Story) -> None:
        self.story = story
        question = question_of(story)
        self.may_be_negative = rule_for(story, Filter.AUTO).filter is Filter.NONE
        self.is_all_whole = all(number.denominator == 1 for number in story.numbers)
        self.asks_for_a_fraction = bool(re.search("fraction(?! n)|probability|ratio", question))
        self.asks_for_a_time = bool(re.search(r"\b(?:what|latest|earliest) time|^when", question))
        self.largest = next((n for cue, n in _LARGEST.items() if re.search(cue, question)), None)
        if "percent" in question and self.largest == 1:
            self.largest = 100
        factors = re.findall(r"fraction n(\d+)|n(\d+) (?:percent|times)", story.prompt)
        self.factors = {int(before or after) for before, after in factors}

    def checks(self, equation: Equation) -> dict[str, float]:
        """The checks that an equation sets off, each with its size."""
        story, numbers = self.story, self.story.numbers
        value = evaluate(equation, numbers)
        if value is None:
            return {"no value": 1.0}
        used, leaves = placeholders(equation), operands(equation)
        constants = [str(leaf) for leaf in leaves if isinstance(leaf, Literal)]
        unexplained = {symbol for symbol in constants if not cued_meanings(symbol, story.prompt)}
        steps = [evaluate(step, numbers) or Fraction(0) for step in operations(equation)][:-1]
        may_not_end = bool(story.rounding) or self.asks_for_a_fraction or "pi" in constants
        clock_weight = story.clock_weight(equation)
        has_clock = any(quantity.is_clock_time for quantity in story.quantities)
        found = {
            "unused numbers": min(len(set(numbers) - {numbers[index] for index in used}), 3),
            "unused factors": min(len(self.factors - used), 2),
            "repeated numbers": min(len(leaves) - len(constants) - len(used), 3),
            "unexplained constants": len(unexplained),
            "operands": math.log(len(leaves)),
            "negative": value < 0 and not self.may_be_negative,
            "negative step": any(step < 0 for step in steps) and not self.may_be_negative,
            "zero": value == 0,
            "not whole": value.denominator != 1 and self.is_all_whole and not may_not_end,
            "endless": not _ends_soon(value) and not may_not_end and self._has_plain_decimals(),
            "endless step": not all(map(_ends_soon, steps))
            and not may_not_end
            and self.is_all_whole,
            "stated": value in numbers,
            "needless rounding": self._rounds_needlessly(equation),
            "out of range": self.largest is not None and not 0 <= value <= self.largest,
            "wrong kind": has_clock and clock_weight != (1 if self.asks_for_a_time else 0),
        }
        return {name: float(size) for name, size in found.items() if size}

    def score(self, equation: Equation, weights: Mapping[str, float]) -> float:
        """The logarithm of the factor that an equation's probability is multiplied by."""
        return sum(weights.get(name, 0.0) * size for name, size in self.checks(equation).items())

    def reweighed(
        self,
        equations: Sequence[Equation],
        probabilities: Sequence[float],
        weights: Mapping[str, float],
    ) -> list[float]:
        """The probabilities of some beams after the checks, with the same total as before."""
        odds = [
            probability * math.exp(self.score(equation, weights))
            for equation, probability in zip(equations, probabilities, strict=True)
        ]
        scale = sum(probabilities) / (sum(odds) or 1)
        return [min(1.0, share * scale) for share in odds]

    def _has_plain_decimals(self) -> bool:
        return all(map(_ends_soon, self.story.numbers))

    def _rounds_needlessly(self, equation: Equation) -> bool:
        return any(
            evaluate(Operation(Operator.REMAINDER, step.left, step.right), self.story.numbers) == 0
            for step in operations(equation)
            if isinstance(step, Operation) and step.operator in _ROUNDED_DIVISIONS
        )


def _ends_soon(value: Fraction) -> bool:
    """Whether a value has four decimal places at most."""
    return (value * 10_000).denominator == 1
