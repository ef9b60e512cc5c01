"""Weak labels: the equations that reach a story's answer, found by trying them all.

Only one is the story's own; the rest are "spurious programs", right by coincidence.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product

from .equations import (
    BASIC,
    Equation,
    Literal,
    Operand,
    Operation,
    Operator,
    Placeholder,
    canonical,
    identity,
    operands,
)
from .masking import Story

MAX_OPERANDS_OF_WIDE_SEARCH = 7


def is_right(value: Fraction | None, answer: Fraction) -> bool:
    """Equal; or, where the answer is a decimal of two places or more, equal once rounded to it."""
    if value is None or value == answer or 10 % answer.denominator == 0:
        return value == answer
    places = next((p for p in range(2, 9) if (answer * 10**p).denominator == 1), 9)
    return abs(value - answer) <= Fraction(1, 2 * 10**places)


def matching_equations(story: Story, answer: Fraction, *, wide: bool = True) -> list[Equation]:
    """Every distinct equation that reaches the answer, the simplest first.

    The search covers one to three of the story's numbers, repeats allowed, under + - * /. If that
    finds nothing, `wide` tries implied constants and division with a remainder, then four numbers.
    """
    own: dict[Operand, Fraction] = {Placeholder(i): n for i, n in enumerate(story.numbers)}
    implied = {Literal(Fraction(c.value)): Fraction(c.value) for c in story.constants}

    def search(
        values: dict[Operand, Fraction], rows: Iterator[Sequence[Operand]], use: Sequence[Operator]
    ) -> list[Equation]:
        return [
            equation
            for row in rows
            if any(operand in own for operand in row)
            for equation, value in _bracketings(row, values, use)
            if is_right(value, answer)
        ]

    found = search(own, (row for n in (1, 2, 3) for row in product(own, repeat=n)), BASIC)
    if wide and not found:
        both = dict(list((own | implied).items())[:MAX_OPERANDS_OF_WIDE_SEARCH]) | own
        sizes = (2, 3) if len(both) <= MAX_OPERANDS_OF_WIDE_SEARCH else (2,)
        found = search(both, (row for n in sizes for row in permutations(both, n)), list(Operator))
    if wide and not found and len(own) <= 5:
        found = search(own, permutations(own, 4), BASIC)
    distinct: dict[Fraction | None, Equation] = {}
    for equation in sorted(map(canonical, found), key=simplicity):
        distinct.setdefault(identity(equation), equation)
    return list(distinct.values())


def simplicity(equation: Equation) -> tuple[int, int, str]:
    """The recipe's order: fewest operands, then distinct operands, then the alphabet."""
    used = operands(equation)
    return len(used), len(used) - len(set(used)), str(equation)


def _bracketings(
    row: Sequence[Operand], values: dict[Operand, Fraction], operators: Sequence[Operator]
) -> Iterator[tuple[Equation, Fraction]]:
    if len(row) == 1:
        yield row[0], values[row[0]]
    for cut in range(1, len(row)):
        lefts, rights = (_bracketings(side, values, operators) for side in (row[:cut], row[cut:]))
        for (left, a), (right, b), operator in product(lefts, rights, operators):
            if b or operator in BASIC[:3]:
                yield Operation(operator, left, right), operator.apply(a, b)
