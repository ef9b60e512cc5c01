"""Filters: which values can be the answer to a story.

"A whole number above zero" rescues many counting stories, and ruins $4.75 + $1.50, a temperature,
or a count that ends at zero. So `auto` reads the question and picks a rule to suit.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from .equations import Equation, Operation, Operator, identity
from .masking import Story


class Filter(StrEnum):
    AUTO = "auto"
    INTEGER = "integer"
    COUNT = "count"
    AMOUNT = "amount"
    NONE = "none"


KEEPS = {
    Filter.INTEGER: "a whole number above zero",
    Filter.COUNT: "a whole number, zero or more",
    Filter.AMOUNT: "a number, zero or more",
    Filter.NONE: "any number",
}


class Verdict(StrEnum):
    KEPT = "kept"
    DIVIDES_BY_ZERO = "divides by zero"
    NEGATIVE = "negative"
    NOT_AN_INTEGER = "not a whole number"
    ZERO = "zero"


@dataclass(frozen=True)
class Rule:
    filter: Filter  # never AUTO
    reason: str = ""  # why `auto` chose it

    def __str__(self) -> str:
        return KEEPS[self.filter]

    def judge(self, equation: Equation, value: Fraction | None) -> Verdict:
        if value is None:
            return Verdict.DIVIDES_BY_ZERO
        if self.filter is Filter.NONE:
            return Verdict.KEPT
        if value < 0:
            return Verdict.NEGATIVE
        if value.denominator != 1 and self.filter is not Filter.AMOUNT:
            return Verdict.NOT_AN_INTEGER
        if value == 0 and (self.filter is Filter.INTEGER or _idle_zero(equation)):
            return Verdict.ZERO
        return Verdict.KEPT


_SIGNED = r"temperature|thermometer|degrees|sea level|balance|overdra\w+|elevation|altitude"
_GAP = r"how (?:many|far)\b|how much \w+er\b|how much (?:more|less|did)|difference"
_MEASURES = (
    r"dollars|pounds|euros|rupees|hours|minutes|seconds|miles|yards|feet|inches|gallons|quarts"
    r"|pints|cups|ounces|tons|tonnes|acres|(?:kilo|centi|milli)?(?:met(?:er|re)|lit(?:er|re)|gram)s"
    r"|kilos|km|cm|mm|m|kg|g|ml|l|square|times|degrees|percent|(?:tea|table)spoons|dozens?"
)


def rule_for(story: Story, choice: Filter) -> Rule:
    if choice is not Filter.AUTO:
        return Rule(choice)
    text = story.prompt.lower()
    sentences = re.split(r"(?<=[.?!]) ", text)
    asks = [s for s in sentences if "?" in s or re.search(r"\b(?:how|what|find)\b", s)]
    question = (asks or sentences)[-1]
    if not re.search(_GAP, question):
        if any(number < 0 for number in story.numbers):
            return Rule(Filter.NONE, "the story has a negative number")
        if re.search(rf"\b(?:{_SIGNED})\b", question) or "degrees" in text:
            return Rule(Filter.NONE, "it asks for something that can go below zero")
        if not re.search(r"[a-z]{3}", re.sub(r"what|minus|plus|times|divided|take away", "", text)):
            return Rule(Filter.NONE, "it is a bare sum")
    if any(number.denominator != 1 for number in story.numbers):
        return Rule(Filter.AMOUNT, "the story has fractions or decimals")
    counts = re.search(r"\bhow many\b|\bnumber of\b", question)
    if counts and not re.search(rf"how many (?:\w+ )?(?:{_MEASURES})\b|average", question):
        return Rule(Filter.COUNT, "it asks how many")
    return Rule(Filter.AMOUNT, "it asks for an amount, which need not be whole")


def _idle_zero(equation: Equation) -> bool:
    """A zero that no story asks for: n0 - n0, or a small number divided down by a large one."""
    divides_down = isinstance(equation, Operation) and equation.operator is Operator.DIVIDE_DOWN
    return divides_down or identity(equation) == 0
