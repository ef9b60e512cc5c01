"""Filters: which values can be the answer to a story.

"A whole number above zero" rescues many counting stories, and ruins $4.75 + $1.50, a temperature,
or a count that ends at zero. So `auto` reads the question and picks a rule to suit.
"""

import re
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from .algebra.equivalence import identity
from .equations import Equation, Operation, Operator
from .masking import Story


class Filter(StrEnum):
    """The filters that a person can choose. `KEEPS` says what each one keeps."""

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
    """That a filter keeps a beam, or why it drops it."""

    KEPT = "kept"
    DIVIDES_BY_ZERO = "divides by zero"
    NEGATIVE = "negative"
    NOT_AN_INTEGER = "not a whole number"
    ZERO = "zero"
    NO_VALUE = "has no value"  # such as the square root of a negative number

    @property
    def predicate(self) -> str:
        """The words that finish "This beam …"."""
        has_a_verb = self in (Verdict.DIVIDES_BY_ZERO, Verdict.NO_VALUE)
        return self.value if has_a_verb else f"is {self.value}"


@dataclass(frozen=True)
class FilterRule:
    """The filter in force for one story."""

    filter: Filter  # never AUTO
    reason: str = ""  # why `auto` chose it

    def __str__(self) -> str:
        return KEEPS[self.filter]

    def judge(self, equation: Equation, value: Fraction | None) -> Verdict:
        """Whether this rule keeps an equation with this value and, if not, why."""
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
_CAN_BE_CUT = (
    r"pizzas|cakes|pies|pancakes|sandwiches|loaves|bars|brownies|\w*melons|waffles|omelett?es|tarts"
    r"|laps|batches|days|weeks|months|years|mg|ft|oz|lbs?|cubic|cents|tanks|turns|revolutions"
)
_SHARING = r"\b(?:shar(?:e[sd]?|ing)|split|divided?|equally)\b"
_A_BARE_NUMBER = (
    r"\b(?:a|the|what|which|my) number\b(?! of)|\bintegers?\b|\bquotient\b|\bproduct of\b"
)
_ALSO_SIGNED = r"\b(?:below|under|par|net|golf|overdrawn|account|gain\w*|depth|change in|celsius)\b"


def question_of(story: Story) -> str:
    """The sentence of the prompt that asks the question, in lower case."""
    sentences = re.split(r"(?<=[.?!]) ", story.prompt.lower())
    asking = r"\?|\b(?:how|what|find)\b"
    if story.for_syllabus:
        asking += r"|\b(?:calculate|work out|determine|convert|compute)\b"
    return ([sentence for sentence in sentences if re.search(asking, sentence)] or sentences)[-1]


def rule_for(story: Story, choice: Filter) -> FilterRule:
    """The rule that `choice` means for a story. Only `auto` looks at the story."""
    if choice is not Filter.AUTO:
        return FilterRule(choice)
    text, question = story.prompt.lower(), question_of(story)
    # "How much colder?" is never answered by a negative number, whatever the story is about.
    asks_for_a_gap = bool(re.search(_GAP, question))

    # The syllabus has bare exercises and fractional shares, which plain arithmetic stories lack.
    if story.for_syllabus:
        if not asks_for_a_gap and re.search(_A_BARE_NUMBER, text):
            return FilterRule(Filter.NONE, "it asks for a bare number")
        if not asks_for_a_gap and re.search(_ALSO_SIGNED, text):
            return FilterRule(Filter.NONE, "it asks for something that can go below zero")
        if re.search(rf"how many (?:{_CAN_BE_CUT})\b|\b(?:mean|per)\b", question):
            return FilterRule(Filter.AMOUNT, "it asks for something that can come in parts")
        is_shared = re.search(_SHARING, text) and re.search(r"\beach\b", question)
        if is_shared and _has_too_few_to_go_round(story):
            return FilterRule(Filter.AMOUNT, "there are too few to share out whole")

    # Can the answer be negative?
    if not asks_for_a_gap:
        if any(number < 0 for number in story.numbers):
            return FilterRule(Filter.NONE, "the story has a negative number")
        if re.search(rf"\b(?:{_SIGNED})\b", question) or "degrees" in text:
            return FilterRule(Filter.NONE, "it asks for something that can go below zero")
        if not re.search(r"[a-z]{3}", re.sub(r"what|minus|plus|times|divided|take away", "", text)):
            return FilterRule(Filter.NONE, "it is a bare sum")

    # It cannot. Must it be whole?
    if any(number.denominator != 1 for number in story.numbers):
        return FilterRule(Filter.AMOUNT, "the story has fractions or decimals")
    counts = re.search(r"\bhow many\b|\bnumber of\b", question)
    if counts and not re.search(rf"how many (?:\w+ )?(?:{_MEASURES})\b|average", question):
        return FilterRule(Filter.COUNT, "it asks how many")
    return FilterRule(Filter.AMOUNT, "it asks for an amount, which need not be whole")


def _has_too_few_to_go_round(story: Story) -> bool:
    """Whether fewer things are shared than there are people, as with 3 apples among 4 friends."""
    people = re.search(r"\b(?:among(?:st)?|between|by) n(\d+)|\bn(\d+) \w+ share\b", story.prompt)
    if not people or len(story.numbers) != 2:
        return False
    index = int(people[1] or people[2])
    return story.numbers[1 - index] < story.numbers[index]


def _idle_zero(equation: Equation) -> bool:
    """A zero that no story asks for: n0 - n0, or a small number divided down by a large one."""
    divides_down = isinstance(equation, Operation) and equation.operator is Operator.DIVIDE_DOWN
    return divides_down or identity(equation) == 0
