"""Weak labels: the equations that reach a story's answer, found by trying them all.

Only one is the story's own; the rest are "spurious programs", right by coincidence.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product

from .algebra.equivalence import canonical, identity
from .equations import BASIC, Equation, Literal, Operand, Operation, Operator, Placeholder, operands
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

    They all come from the first of the `search_stages` that finds any.
    """
    values = search_operands(story)
    available = list(values)
    found: list[Equation] = []
    for rows, operators in search_stages(story, wide=wide):
        for row in rows:
            equations = _bracketings([available[place] for place in row], values, operators)
            found += [equation for equation, value in equations if is_right(value, answer)]
        if found:
            break
    distinct: dict[Fraction | None, Equation] = {}
    for equation in sorted(map(canonical, found), key=simplicity):
        distinct.setdefault(identity(equation), equation)
    return list(distinct.values())


def search_operands(story: Story) -> dict[Operand, Fraction]:
    """What the search may use, with its value: the story's numbers, then some implied constants."""
    values: dict[Operand, Fraction] = {Placeholder(i): n for i, n in enumerate(story.numbers)}
    for constant in story.constants:
        if len(values) < MAX_OPERANDS_OF_WIDE_SEARCH:
            values[Literal(Fraction(constant.value))] = Fraction(constant.value)
    return values


def search_stages(
    story: Story, *, wide: bool
) -> Iterator[tuple[list[tuple[int, ...]], Sequence[Operator]]]:
    """What the search tries, stage by stage: rows of operands, and the operators that join them.

    A row holds places in `search_operands`. Without `wide` there is only the first stage.
    """
    own, available = len(story.numbers), len(search_operands(story))
    # One to three of the story's numbers, repeats allowed, under + - * /.
    yield [row for size in (1, 2, 3) for row in product(range(own), repeat=size)], BASIC
    if not wide:
        return
    # Implied constants too, and division with a remainder. A row needs a number of the story.
    sizes = (2, 3) if available <= MAX_OPERANDS_OF_WIDE_SEARCH else (2,)
    rows = [row for size in sizes for row in permutations(range(available), size) if min(row) < own]
    yield rows, (*BASIC, Operator.DIVIDE_DOWN, Operator.DIVIDE_UP, Operator.REMAINDER)
    # Four of the story's numbers.
    if own <= 5:
        yield list(permutations(range(own), 4)), BASIC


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
