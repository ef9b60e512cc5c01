"""Checks on the working of a drawn story: would a pupil write it, and does each step make sense?"""

from collections.abc import Sequence
from fractions import Fraction

from ....equations import (
    Call,
    Equation,
    Operation,
    Operator,
    Placeholder,
    compute,
    evaluate,
    operands,
    operations,
    placeholders,
)
from .scene import SyllabusScene


def is_natural(equation: Equation, numbers: Sequence[Fraction], scene: SyllabusScene) -> bool:
    """Whether every step of an equation that has a value suits the scene."""
    for step in operations(equation):
        if "signed" not in scene.flags and compute(step, numbers) <= 0:
            return False
        if scene.topic == "chain" and _splits_a_whole_thing(step, numbers):
            return False
    return not any(_cancels(index, equation, numbers) for index in placeholders(equation))


def _splits_a_whole_thing(step: Operation | Call, numbers: Sequence[Fraction]) -> bool:
    """Such as 3/8 of 26 shirts."""
    if not isinstance(step, Operation) or step.operator is not Operator.MULTIPLY:
        return False
    amount, share = compute(step.left, numbers), compute(step.right, numbers)
    return amount.denominator == 1 and share < 1 and (amount * share).denominator > 1


def _cancels(index: int, equation: Equation, numbers: Sequence[Fraction]) -> bool:
    """Such as the 17 in `17 + 4 - 17`."""
    if operands(equation).count(Placeholder(index)) < 2:
        return False
    changed = [*numbers[:index], numbers[index] * 3 + 1, *numbers[index + 1 :]]
    return evaluate(equation, changed) == evaluate(equation, numbers)
