"""When two equations are the same, and one spelling for each."""

import hashlib
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache

from ..equations import (
    BASIC,
    Call,
    Equation,
    Literal,
    Operation,
    Operator,
    Placeholder,
    operands,
    parts,
    with_parts,
)

_SMALL_EXPONENTS = (Literal(Fraction(2)), Literal(Fraction(3)))


def canonical(equation: Equation) -> Equation:
    """One spelling for reordered sums and products: `n1 - (n2 - n0)` is `n0 + n1 - n2`."""
    if not isinstance(equation, Operation) or equation.operator not in BASIC:
        children = [canonical(part) for part in parts(equation)]
        if isinstance(equation, Call):
            children.sort(key=_story_order)
        return with_parts(equation, children)

    if equation.operator.precedence == 1:
        direct, inverse = Operator.ADD, Operator.SUBTRACT
    else:
        direct, inverse = Operator.MULTIPLY, Operator.DIVIDE

    def terms(part: Equation, inverted: bool) -> Iterator[tuple[bool, Equation]]:
        if isinstance(part, Operation) and part.operator in (direct, inverse):
            yield from terms(part.left, inverted)
            yield from terms(part.right, inverted != (part.operator is inverse))
        else:
            yield inverted, canonical(part)

    # What is added or multiplied comes first, then what is subtracted or divided by.
    ordered = sorted(terms(equation, False), key=lambda term: (term[0], _story_order(term[1])))
    result = ordered[0][1]
    for inverted, term in ordered[1:]:
        result = Operation(inverse if inverted else direct, result, term)
    return result


@lru_cache(maxsize=4096)
def identity(equation: Equation) -> Fraction | None:
    """A key that two equations share when they agree whatever the numbers are.

    It is their value at one arbitrary point, where unequal equations meet with no real chance.
    It is None for an equation that always divides by zero.
    """
    if isinstance(equation, Literal):
        return equation.value
    if isinstance(equation, Placeholder):
        return _arbitrary(equation.index)
    keys = []
    for part in parts(equation):
        key = identity(part)
        if key is None:
            return None
        keys.append(key)
    if isinstance(equation, Call):
        return _arbitrary(equation.function.value, *sorted(keys))
    left, right = keys
    if equation.operator is Operator.DIVIDE and right == 0:
        return None
    if equation.operator in BASIC:
        return equation.operator.apply(left, right)
    is_small_power = equation.operator is Operator.POWER and equation.right in _SMALL_EXPONENTS
    if is_small_power and left.numerator.bit_length() + left.denominator.bit_length() < 2000:
        return left**right.numerator  # so that n0 ^ 2 meets n0 * n0
    return _arbitrary(equation.operator.value, left, right)


def _story_order(term: Equation) -> tuple[list[float], str]:
    """Terms stand in the order of their numbers in the story, with constants last."""
    places = [o.index if isinstance(o, Placeholder) else math.inf for o in operands(term)]
    return sorted(places), str(term)


def _arbitrary(*seed: object) -> Fraction:
    hashes = [part if isinstance(part, str) else hash(part) for part in seed]
    return Fraction(int.from_bytes(hashlib.sha256(repr(hashes).encode()).digest()[:8]))
