"""Dimensional analysis: whether an equation respects the units of its story.

A measure is a dimension, such as length ÷ time, and a size: a kilometre is 1,000 metres. A percent
is a measure too, of size 1/100. Measures multiply and divide as the numbers do, and only equal ones
can be added.

A constant such as 60 may be a plain number, or may turn hours into minutes. So each part of an
equation has a set of possible measures, and the equation passes if any one of them fits.
"""

import math
import re
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from ..equations import Call, Equation, Function, Literal, Operator, Placeholder, operands, parts
from ..filters import question_of
from ..masking import Story
from ..wording.answers import unit_in_question
from ..wording.units import CURRENCIES, NO_UNIT, Unit, unit_of

TOLERANCE = 0.03  # so that a month has 30 days and a year 52 weeks, as they do at school
MAX_CONSTANTS = 6  # each doubles the possible measures, until any unit would fit


@dataclass(frozen=True)
class Measure:
    """A unit's size in metres, grams, seconds and dollars, and the power of each dimension."""

    size: float = 1.0
    powers: tuple[float, ...] = (0, 0, 0, 0)  # of length, mass, time and money

    def __mul__(self, other: "Measure") -> "Measure":
        powers = tuple(a + b for a, b in zip(self.powers, other.powers, strict=True))
        return Measure(self.size * other.size, powers)

    def __truediv__(self, other: "Measure") -> "Measure":
        return self * other**-1

    def __pow__(self, exponent: float) -> "Measure":
        return Measure(self.size**exponent, tuple(power * exponent for power in self.powers))

    def equals(self, other: "Measure") -> bool:
        """Whether both are the same unit, within the tolerance."""
        is_same_size = math.isclose(self.size, other.size, rel_tol=TOLERANCE)
        return is_same_size and self.powers == other.powers


def _measures(powers: tuple[float, ...], sizes: dict[str, float]) -> dict[str, Measure]:
    return {name: Measure(size, powers) for name, size in sizes.items()}


PLAIN, PERCENT = Measure(), Measure(0.01)
_DAY = 86_400
_LENGTHS = {
    **_measures((1, 0, 0, 0), {"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000}),
    **_measures((1, 0, 0, 0), {"in": 0.0254, "ft": 0.3048, "yd": 0.9144, "miles": 1609}),
}
_UNITS = {
    **_LENGTHS,
    **_measures((3, 0, 0, 0), {"ml": 1e-6, "litres": 0.001, "liters": 0.001}),
    **_measures((3, 0, 0, 0), {"cups": 0.000237, "gallons": 0.003785}),
    **_measures((0, 1, 0, 0), {"mg": 0.001, "g": 1, "kg": 1000, "oz": 28.35, "pounds": 453.6}),
    **_measures((0, 0, 1, 0), {"seconds": 1, "minutes": 60, "hours": 3600, "days": _DAY}),
    **_measures((0, 0, 1, 0), {"weeks": 7 * _DAY, "months": 30.4 * _DAY, "years": 365 * _DAY}),
    **_measures((0, 0, 0, 1), dict.fromkeys(CURRENCIES, 1.0) | {"cents": 0.01, "p": 0.01}),
}
_AMOUNTS = {
    PLAIN,
    PERCENT,
    *_UNITS.values(),
    *(length**power for length in _LENGTHS.values() for power in (2, 3)),
}
_CONVERTING_CONSTANTS = {
    *("3", "7", "9", "10", "12", "16", "24", "30", "36", "52", "60", "100", "144", "365"),
    *("1000", "1440", "1760", "3600", "5280", "10000", "1000000", "1.609", "2.2", "2.54"),
}
_ASKS_FOR_A_PERCENT = re.compile(
    r"(?:what|as a) percent|percent(?:age)? (?:increase|decrease|change|profit|loss)"
)


class UnitFault(StrEnum):
    """What can be wrong with an equation's units, by the name of the verifier's check."""

    UNCONVERTED = "unconverted"  # minutes where hours are needed
    UNLIKE = "unlike units"  # dollars plus hours
    WRONG = "wrong unit"  # an area where a length is asked for


class UnitCheck:
    """The units of one story: those of its numbers, and the one that its question asks for."""

    def __init__(self, story: Story) -> None:
        self.stated = [_stated_measure(story, index) for index in range(len(story.quantities))]
        question = question_of(story)
        self.asked = _measure_of(unit_in_question(question, story))
        if _ASKS_FOR_A_PERCENT.search(question):
            self.asked = PERCENT

    def fault(self, equation: Equation) -> UnitFault | None:
        """What is wrong with the units of an equation, if anything."""
        if sum(str(leaf) in _CONVERTING_CONSTANTS for leaf in operands(equation)) > MAX_CONSTANTS:
            return None
        try:
            possible = self._possible(equation)
        except _CannotAddError as error:
            return error.fault
        if self.asked == PLAIN:
            return None if any(map(_is_everyday, possible)) else UnitFault.WRONG
        if any(map(self.asked.equals, possible)):
            return None
        powers = {measure.powers for measure in possible}
        if self.asked.powers in powers:
            return UnitFault.UNCONVERTED
        return None if PLAIN.powers in powers else UnitFault.WRONG  # a story may omit its units

    def _possible(self, equation: Equation) -> set[Measure]:
        """The measures that an equation's value may have."""
        if isinstance(equation, Placeholder):
            return {self.stated[equation.index]}
        if isinstance(equation, Literal):
            if str(equation) in _CONVERTING_CONSTANTS:
                return {PLAIN, Measure(1 / float(equation.value))}
            return {PLAIN}
        sides = [self._possible(part) for part in parts(equation)]
        if isinstance(equation, Call):
            if equation.function.is_root:
                degree = 2 if equation.function is Function.SQUARE_ROOT else 3
                return {measure ** (1 / degree) for measure in sides[0]}
            return set().union(*sides)
        left, right = sides
        match equation.operator:
            case Operator.ADD | Operator.SUBTRACT | Operator.REMAINDER:
                return _of_a_sum(left, right)
            case Operator.MULTIPLY:
                return {a * b for a in left for b in right}
            case Operator.POWER:
                exponent = {"2": 2, "3": 3}.get(str(equation.right), 1)
                return {measure**exponent for measure in left}
            case _:
                return {a / b for a in left for b in right}


class _CannotAddError(Exception):
    def __init__(self, fault: UnitFault) -> None:
        self.fault = fault


def _of_a_sum(left: set[Measure], right: set[Measure]) -> set[Measure]:
    """The measures of a sum. A plain number takes the other side's, as in "3, 5 and 9 cm"."""
    common = {measure for measure in left if any(map(measure.equals, right))}
    if common:
        return common
    if any(map(PLAIN.equals, left)):
        return right
    if any(map(PLAIN.equals, right)):
        return left
    are_alike = {measure.powers for measure in left} & {measure.powers for measure in right}
    raise _CannotAddError(UnitFault.UNCONVERTED if are_alike else UnitFault.UNLIKE)


def _is_everyday(measure: Measure) -> bool:
    """Whether people use this unit: an amount such as cm², or a rate such as dollars per hour."""
    return any(map(measure.equals, _everyday_measures().get(measure.powers, [])))


@cache
def _everyday_measures() -> dict[tuple[float, ...], list[Measure]]:
    """By their powers. A rate within one dimension, such as cm per m, lacks a conversion."""
    rates = {a / b for a in _AMOUNTS for b in _AMOUNTS - {PERCENT} if _differ_in_kind(a, b)}
    by_powers = defaultdict(list)
    for measure in _AMOUNTS | rates:
        by_powers[measure.powers].append(measure)
    return by_powers


def _differ_in_kind(one: Measure, other: Measure) -> bool:
    return not any(a and b for a, b in zip(one.powers, other.powers, strict=True))


def _stated_measure(story: Story, index: int) -> Measure:
    if story.quantities[index].is_clock_time:
        return _UNITS["minutes"]
    if not re.search(rf"\bn{index} per ?cent", story.prompt):
        return _measure_of(unit_of(Placeholder(index), story) or NO_UNIT)
    words = story.prompt.lower()
    is_interest = re.search("interest|per annum", words) and re.search(
        r"n\d+.(?:year|month)", words
    )
    if not is_interest:
        return PERCENT
    is_monthly = re.search(rf"\bn{index} per ?cent (?:per|a|each) month", words)
    return PERCENT / _UNITS["months" if is_monthly else "years"]


def _measure_of(unit: Unit) -> Measure:
    measure = PLAIN
    for name, power in unit:
        measure *= _UNITS.get(name, PLAIN) ** power
    return measure
