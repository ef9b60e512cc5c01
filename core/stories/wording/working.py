"""The working of an equation, a step a line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from ..equations import (
    PI,
    Call,
    Equation,
    Literal,
    Operation,
    Operator,
    Placeholder,
    evaluate,
    operands,
    parts,
)
from ..masking import Story
from ..numbers.clock import DAY, clock_face
from ..numbers.notation import decimal, exact, readable, written_symbol
from .figures import (
    MAX_DENOMINATOR,
    as_answer,
    as_fraction,
    as_typed_fraction,
    is_typed_as_a_fraction,
    prefers_fractions,
    with_places,
)
from .plain import plain_story
from .units import NO_UNIT, is_money, unit_of

MAX_SHOWN_DENOMINATOR = 100
_HUNDRED = Literal(Fraction(100))
_SMALL_POWERS = {"2": "²", "3": "³"}
_WHOLE_DIVISIONS = (Operator.DIVIDE_DOWN, Operator.DIVIDE_UP, Operator.REMAINDER)


def working_lines(story: Story, equation: Equation) -> list[str]:
    """The lines that work an equation out. A result that is needed twice is worked out once."""
    writer = _StepWriter(plain_story(story))
    writer.work_out(equation)
    value = evaluate(equation, story.numbers)
    if story.rounding and value is not None and story.finish(equation, value) != value:
        rounded = as_answer(story.finish(equation, value), story)
        writer.lines.append(f"{writer.shown(equation)} ≈ {rounded} ({story.rounding.words})")
    return list(dict.fromkeys(writer.lines))


class _StepWriter:
    def __init__(self, story: Story) -> None:
        self.story = story
        self.in_fractions = prefers_fractions(story)
        self.lines: list[str] = []

    def work_out(self, equation: Equation) -> None:
        """Add the lines for an equation: those of its parts first, and then its own."""
        if not isinstance(equation, Operation | Call):
            return
        terms, template = self._as_one_step(equation)
        for term in terms:
            self.work_out(term)
        figures = [self.shown(term) for term in terms]
        if re.search("[÷^²³√∛]", template):  # 3/4 ÷ 2 could be misread, and 3/4 + 2 could not
            figures = [f"({each})" if re.match(r"[\d ]+/", each) else each for each in figures]
        self.lines.append(f"{template.format(*figures)} {self._result(equation)}")

    def shown(self, equation: Equation) -> str:
        """The value of a part, as it stands in a later line."""
        value = evaluate(equation, self.story.numbers)
        if value is None:
            return "none"
        if equation == PI:
            return "π"
        if self._is_time_of_day(equation):
            return self._time_of_day(equation, value)
        digits = self._in_the_storys_form(equation, value) or _exact_or_cut_short(value)
        return f"({digits})" if value < 0 else digits

    def _in_the_storys_form(self, part: Equation, value: Fraction) -> str | None:
        """A value as a fraction or as money, where the story calls for one of those."""
        if value.denominator == 1 or value.denominator > MAX_DENOMINATOR:
            return None
        if isinstance(part, Placeholder):
            if is_typed_as_a_fraction(self.story, part.index):
                return as_typed_fraction(self.story, part.index)
        elif self.in_fractions:
            return as_fraction(value)
        if 100 % value.denominator == 0 and is_money(unit_of(part, self.story) or NO_UNIT):
            return with_places(value, 2)
        return None

    def _result(self, equation: Equation) -> str:
        value = evaluate(equation, self.story.numbers)
        if value is None:
            return "has no value"
        if self._is_time_of_day(equation):
            return f"= {self._time_of_day(equation, value)}"
        if isinstance(equation, Operation) and equation.operator in _WHOLE_DIVISIONS:
            return f"= {self._with_remainder(equation)}"
        if any(map(self._is_time_of_day, parts(equation))):
            return f"= {exact(value)} minutes"
        result = self._in_the_storys_form(equation, value) or readable(value)
        return result if result.startswith("≈") else f"= {result}"

    def _with_remainder(self, step: Operation) -> str:
        """The result of a whole division, such as `3 remainder 10, rounded up to 4`."""
        quotient = self.shown(replace(step, operator=Operator.DIVIDE_DOWN))
        remainder = self.shown(replace(step, operator=Operator.REMAINDER))
        if step.operator is Operator.REMAINDER:
            return f"{quotient} remainder {remainder}"
        if remainder == "0":
            return quotient
        direction = "up" if step.operator is Operator.DIVIDE_UP else "down"
        return f"{quotient} remainder {remainder}, rounded {direction} to {self.shown(step)}"

    def _as_one_step(self, step: Operation | Call) -> tuple[Sequence[Equation], str]:
        """The terms of one line, and the line with a gap `{}` for each."""
        if isinstance(step, Call) and step.function.is_root:
            return step.arguments, written_symbol(step.function.opening).replace("(", "{}")
        if isinstance(step, Call):
            gaps = ", ".join("{}" for _ in step.arguments)
            return step.arguments, f"{written_symbol(step.function.opening)}{gaps})"
        if step.operator is Operator.POWER and str(step.right) in _SMALL_POWERS:
            return [step.left], "{}" + _SMALL_POWERS[str(step.right)]
        percentage = self._as_percentage(step)
        if percentage:
            return percentage, "{}% of {}"
        sign = "÷" if step.operator in _WHOLE_DIVISIONS else written_symbol(step.operator)
        if self._is_time_of_day(step) and step.operator.precedence == 1:
            sides = parts(step)
            gaps_with_units = ["{}" if self._is_time_of_day(t) else "{} minutes" for t in sides]
            return sides, f" {sign} ".join(gaps_with_units)
        terms = _run_of(step)
        return terms, f" {sign} ".join("{}" for _ in terms)

    def _as_percentage(self, step: Operation) -> tuple[Equation, Equation] | None:
        """The rate and the whole, if the step is `whole * rate / 100` with a rate in percent."""
        product = step.left
        if step.operator is not Operator.DIVIDE or step.right != _HUNDRED:
            return None
        if not isinstance(product, Operation) or product.operator is not Operator.MULTIPLY:
            return None
        for rate, whole in ((product.left, product.right), (product.right, product.left)):
            if f"{rate} percent" in self.story.prompt and len(operands(rate)) == 1:
                return rate, whole
        return None

    def _time_of_day(self, part: Equation, minutes: Fraction) -> str:
        """A time on the clock, and its day if the working has passed midnight."""
        face = clock_face(minutes, self.story.text)
        if isinstance(part, Placeholder) or DAY in self.story.clock_times:
            return face
        return face + {-1: " the day before", 1: " the next day"}.get(minutes // DAY, "")

    def _is_time_of_day(self, equation: Equation) -> bool:
        return self.story.clock_weight(equation) == 1


def _run_of(step: Operation) -> list[Equation]:
    """A pupil adds a list, or multiplies one, in a single line: `12 + 15 + 9 + 16`."""
    left = step.left
    continues = isinstance(left, Operation) and left.operator is step.operator
    if (
        isinstance(left, Operation)
        and continues
        and step.operator in (Operator.ADD, Operator.MULTIPLY)
    ):
        return [*_run_of(left), step.right]
    return [left, step.right]


def _exact_or_cut_short(value: Fraction) -> str:
    """A value that is neither a short decimal nor a simple fraction is shown as `78.5398…`."""
    if "/" in exact(value) and value.denominator > MAX_SHOWN_DENOMINATOR:
        return f"{decimal(value, 4)}…".replace("-", "−")
    return exact(value)
