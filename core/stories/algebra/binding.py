"""Tying an equation that a person typed with numbers to the placeholders of a story."""

from collections.abc import Sequence
from fractions import Fraction

from ...errors import InputError
from ..equations import (
    Equation,
    Literal,
    Operation,
    Operator,
    Placeholder,
    evaluate,
    operands,
    parts,
    placeholders,
    with_parts,
)

MAX_DIGITS = 1000  # of all operands together, which bounds those of any step


def bind(equation: Equation, numbers: Sequence[Fraction]) -> Equation:
    """Put placeholders for the literals that are numbers of the story, unused ones first."""
    used = placeholders(equation)
    if used and max(used) >= len(numbers):
        raise InputError(f"The story has no n{max(used)}; its last number is n{len(numbers) - 1}.")
    values = (evaluate(operand, numbers) for operand in operands(equation))
    if sum(len(str(value)) for value in values) > MAX_DIGITS:
        raise InputError(f"The equation's numbers have more than {MAX_DIGITS:,} digits in all.")

    def visit(part: Equation) -> Equation:
        if isinstance(part, Literal) or _is_a_stated_fraction(part, numbers):
            places = [place for place, number in enumerate(numbers) if number == evaluate(part, ())]
            if places:
                place = min(places, key=lambda place: place in used)
                used.add(place)
                return Placeholder(place)
        return with_parts(part, [visit(child) for child in parts(part)])

    return visit(equation)


def _is_a_stated_fraction(part: Equation, numbers: Sequence[Fraction]) -> bool:
    """Whether `3 / 4` is the story's three quarters, and not its 3 divided by its 4."""
    if not is_a_quotient_of_literals(part):
        return False
    value = evaluate(part, ())
    terms_are_stated = all(evaluate(term, ()) in numbers for term in parts(part))
    is_stated = value is not None and value in numbers and value.denominator != 1
    return is_stated and not terms_are_stated


def is_a_quotient_of_literals(part: Equation) -> bool:
    """Whether this part of an equation could be a fraction, such as `3 / 4`."""
    is_quotient = isinstance(part, Operation) and part.operator is Operator.DIVIDE
    return is_quotient and all(isinstance(term, Literal) for term in parts(part))
