"""The spelling in which a label is taught."""

from fractions import Fraction

from ..equations import Equation, Literal, Operation, Operator, operations, parts, with_parts
from .equivalence import canonical

ZERO, ONE = Literal(Fraction(0)), Literal(Fraction(1))


def tidied(equation: Equation) -> Equation:
    """Without idle terms, and in canonical order unless it uses one result twice.

    Reordering such an equation would break up the repeated part, which the model can copy.
    """
    simple = _simplified(equation)
    steps = list(operations(simple))
    return canonical(simple) if len(set(steps)) == len(steps) else simple


def _simplified(equation: Equation) -> Equation:
    """Without idle terms: `1 * n0` is `n0`, and `n0 / (1 / n1)` is `n0 * n1`."""
    equation = with_parts(equation, [_simplified(part) for part in parts(equation)])
    if not isinstance(equation, Operation):
        return equation
    operator, left, right = equation.operator, equation.left, equation.right
    if operator is Operator.MULTIPLY and left == ONE:
        return right
    if operator in (Operator.MULTIPLY, Operator.DIVIDE) and right == ONE:
        return left
    if operator in (Operator.ADD, Operator.SUBTRACT) and right == ZERO:
        return left
    if operator is Operator.ADD and left == ZERO:
        return right
    if operator is Operator.DIVIDE and _begins_with(right, ONE, Operator.DIVIDE):
        return Operation(Operator.MULTIPLY, left, parts(right)[1])
    if operator is Operator.MULTIPLY and _begins_with(right, ONE, Operator.DIVIDE):
        return Operation(Operator.DIVIDE, left, parts(right)[1])
    if operator is Operator.MULTIPLY and _begins_with(left, ONE, Operator.DIVIDE):
        return Operation(Operator.DIVIDE, right, parts(left)[1])
    if operator is Operator.ADD and _begins_with(left, ZERO, Operator.SUBTRACT):
        return Operation(Operator.SUBTRACT, right, parts(left)[1])
    return equation


def _begins_with(equation: Equation, left: Equation, operator: Operator) -> bool:
    return isinstance(equation, Operation) and (equation.left, equation.operator) == (
        left,
        operator,
    )
