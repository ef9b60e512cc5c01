"""The verifier: it looks at what the model cannot see, and weighs the beams again.

The model writes equations without knowing the numbers. Once they are put in, some equations give
half a person, a negative price or dollars plus hours. Each check below is a number, and each has
a weight that was fitted on stories the model was not trained on. A beam's probability is multiplied
by exp(Σ weight × check), and the beams are then scaled back to their former total.
"""

import math
import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from ..equations import (
    BASIC,
    Call,
    Equation,
    Literal,
    Operation,
    Operator,
    compute,
    evaluate,
    operands,
    operations,
    parts,
    placeholders,
    step_name,
)
from ..filters import Filter, question_of, rule_for
from ..masking import Story
from ..numbers.constants import cued_meanings
from .dimensions import PLAIN, UnitCheck, UnitFault

CHECKS = {
    "no value": "lack a value",
    "unused numbers": "leave numbers unused that are written in figures",
    "unused measures": "leave a number unused that has a unit",
    "unused factors": "leave a percent, a fraction or a multiple unused",
    "repeated numbers": "use a number more than once",
    "cancels": "use a number that makes no difference to its value",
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
    "huge": "give far more than any number of the story",
    "small": "give less than every number of the story",
    "comes out even": "have a division or a root that comes out even, which is seldom by chance",
    "miscounts": "divide a sum by something other than its count, where a mean is meant",
    UnitFault.UNCONVERTED: "mix units without converting them, such as minutes and hours",
    UnitFault.UNLIKE: "add unlike things, such as dollars and hours",
    UnitFault.WRONG: "give the wrong kind of unit, such as an area for a length",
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
        self.is_about_a_mean = bool(re.search("mean|average", story.prompt.lower()))
        self.units = UnitCheck(story)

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
        used_values = {numbers[index] for index in used}
        unused = [index for index, number in enumerate(numbers) if number not in used_values]
        largest, smallest = max(map(abs, numbers)), min(map(abs, numbers))
        found = {
            "unused numbers": min(sum(not story.as_typed(i)[0].isalpha() for i in unused), 3),
            "unused measures": any(self.units.stated[index] != PLAIN for index in unused),
            "cancels": self._cancels(equation, value),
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
            "huge": min(_powers_of_ten(abs(value) / (10 * largest or 1)), 3),
            "small": 0 < abs(value) < smallest,
            "comes out even": min(sum(map(self._evenness, operations(equation))), 2),
            "miscounts": self.is_about_a_mean and any(map(self._miscounts, operations(equation))),
        }
        fault = self.units.fault(equation)
        if fault:
            found[fault] = True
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

    def _cancels(self, equation: Equation, value: Fraction) -> bool:
        """Whether the value stays as it is when one of the equation's numbers is changed."""
        if any(step_name(step) not in BASIC for step in operations(equation)):
            return False  # rounding, and the largest of several, may well ignore a change
        for index in placeholders(equation):
            changed = list(self.story.numbers)
            changed[index] += Fraction(1, 7)
            if evaluate(equation, changed) == value:
                return True
        return False

    def _evenness(self, step: Operation | Call) -> float:
        """How unlikely it is, in powers of ten, that a step comes out even by chance.

        One number in 40 can be divided by 40, and about one in 40 of those near 40² is a square.
        """
        value = evaluate(step, self.story.numbers)
        if value is None or value.denominator != 1:
            return 0
        if isinstance(step, Call):
            return _powers_of_ten(abs(value)) if step.function.is_root else 0
        if step.operator is not Operator.DIVIDE or not placeholders(step.right):
            return 0
        return _powers_of_ten(abs(compute(step.right, self.story.numbers)))

    def _miscounts(self, step: Operation | Call) -> bool:
        """Whether a step is like (n0 + n1 + n2) / 4."""
        if isinstance(step, Call) or step.operator is not Operator.DIVIDE or parts(step.right):
            return False
        is_a_sum = {step_name(inner) for inner in operations(step.left)} == {Operator.ADD}
        return is_a_sum and evaluate(step.right, self.story.numbers) != len(operands(step.left))

    def _has_plain_decimals(self) -> bool:
        return all(map(_ends_soon, self.story.numbers))

    def _rounds_needlessly(self, equation: Equation) -> bool:
        return any(
            evaluate(Operation(Operator.REMAINDER, step.left, step.right), self.story.numbers) == 0
            for step in operations(equation)
            if isinstance(step, Operation) and step.operator in _ROUNDED_DIVISIONS
        )


def _powers_of_ten(size: Fraction) -> float:
    """2 for 100, 1 for 10, and 0 for 1 or less."""
    return math.log10(size.numerator) - math.log10(size.denominator) if size > 1 else 0


def _ends_soon(value: Fraction) -> bool:
    """Whether a value has four decimal places at most."""
    return (value * 10_000).denominator == 1
