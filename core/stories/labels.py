"""Weak labels: the equations that reach a story's answer, found by trying them all.

Only one is the story's own; the rest are "spurious programs", right by coincidence.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations, product

from .algebra.equivalence import canonical, identity
from .algebra.rough_search import rows_that_reach
from .equations import (
    BASIC,
    Equation,
    Literal,
    Operand,
    Operation,
    Operator,
    Placeholder,
    evaluate,
    operands,
    operations,
)
from .masking import Story

MAX_OPERANDS_OF_WIDE_SEARCH = 7

SearchStage = tuple[list[tuple[int, ...]], Sequence[Operator]]


def is_right(value: Fraction | None, answer: Fraction) -> bool:
    """Equal; or, where the answer is a decimal of two places or more, equal once rounded to it."""
    return value is not None and abs(value - answer) <= tolerance(answer)


def tolerance(answer: Fraction) -> Fraction:
    """How far a value may lie from an answer: half of its last decimal place, if it has several."""
    places = next((places for places in range(9) if (answer * 10**places).denominator == 1), 9)
    return Fraction(0) if places < 2 else Fraction(1, 2 * 10**places)


def matching_equations(story: Story, answer: Fraction, *, wide: bool = True) -> list[Equation]:
    """Every distinct equation that reaches the answer.

    They come in the order of the `search_stages`, and within a stage the simplest comes first.
    """
    values = search_operands(story)
    available = list(values)
    distinct: dict[Fraction | None, Equation] = {}
    for rows, operators in _promising_stages(story, answer, wide):
        found = [
            canonical(equation)
            for row in rows
            for equation, value in _bracketings([available[at] for at in row], values, operators)
            if is_right(value, answer) and not _rounds_needlessly(equation, story)
        ]
        for equation in sorted(set(found), key=simplicity):
            distinct.setdefault(identity(equation), equation)
    return list(distinct.values())


def is_reachable(story: Story, answer: Fraction, *, wide: bool) -> bool:
    """Whether the search would find any equation. This is much quicker than the search itself."""
    return any(rows for rows, _ in _promising_stages(story, answer, wide))


def search_operands(story: Story) -> dict[Operand, Fraction]:
    """What the search may use, with its value: the story's numbers, then some implied constants."""
    values: dict[Operand, Fraction] = {Placeholder(i): n for i, n in enumerate(story.numbers)}
    for constant in story.constants:
        if len(values) < MAX_OPERANDS_OF_WIDE_SEARCH:
            values[Literal(Fraction(constant.value))] = Fraction(constant.value)
    return values


def search_stages(story: Story, *, wide: bool) -> Iterator[SearchStage]:
    """What the search tries, stage by stage: rows of operands, and the operators that join them.

    A row holds places in `search_operands`. Without `wide` there is only the first stage.
    """
    own = len(story.numbers)
    # One to three of the story's numbers, repeats allowed, under + - * /.
    yield [row for size in (1, 2, 3) for row in product(range(own), repeat=size)], BASIC
    if not wide:
        return
    # Implied constants too, and division with a remainder. A row needs a number of the story.
    available = len(search_operands(story))
    sizes = (2, 3) if available <= MAX_OPERANDS_OF_WIDE_SEARCH else (2,)
    rows = [row for size in sizes for row in permutations(range(available), size) if min(row) < own]
    yield rows, (*BASIC, Operator.DIVIDE_DOWN, Operator.DIVIDE_UP, Operator.REMAINDER)
    # Four of the story's numbers, or one that grows or shrinks by a percent of itself.
    rows = list(permutations(range(own), 4)) if own <= 5 else []
    for hundred, operand in enumerate(search_operands(story)):
        if operand == Literal(Fraction(100)):
            rows += [(whole, whole, rate, hundred) for whole, rate in permutations(range(own), 2)]
    yield rows, BASIC


def simplicity(equation: Equation) -> tuple[int, int, str]:
    """The recipe's order: fewest operands, then distinct operands, then the alphabet."""
    used = operands(equation)
    return len(used), len(used) - len(set(used)), str(equation)


def _promising_stages(story: Story, answer: Fraction, wide: bool) -> Iterator[SearchStage]:
    for stage, (rows, operators) in enumerate(search_stages(story, wide=wide)):
        # Implied constants are slow to find, and the first stage needs none.
        numbers = list(search_operands(story).values()) if stage else story.numbers
        yield rows_that_reach(numbers, rows, operators, answer, tolerance(answer)), operators


def _rounds_needlessly(equation: Equation, story: Story) -> bool:
    """`12 // 4` is only another way to write `12 / 4`, and `3 // 4` another way to write 0."""
    for step in operations(equation):
        if isinstance(step, Operation) and step.operator not in BASIC:
            quotient = evaluate(Operation(Operator.DIVIDE, step.left, step.right), story.numbers)
            is_exact = quotient is not None and quotient.denominator == 1
            if is_exact and step.operator is not Operator.REMAINDER:
                return True
            if quotient is not None and quotient < 1 and step.operator is not Operator.DIVIDE_UP:
                return True
    return False


def _bracketings(
    row: Sequence[Operand], values: dict[Operand, Fraction], operators: Sequence[Operator]
) -> Iterator[tuple[Equation, Fraction]]:
    if len(row) == 1:
        yield row[0], values[row[0]]
    for cut in range(1, len(row)):
        lefts, rights = (_bracketings(side, values, operators) for side in (row[:cut], row[cut:]))
        for (left, a), (right, b), operator in product(lefts, rights, operators):
            if b or operator in (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY):
                yield Operation(operator, left, right), operator.apply(a, b)
