"""Equations over placeholders: their parts, their exact value and their printed form.

An equation is a tree. Its leaves are placeholders (n0, n1, …) and literal numbers. Its inner nodes
are operations, such as `n0 + n1`, and calls, such as `sqrt(n0)`. Values are exact fractions, except
for π and for roots that have no exact value.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

MAX_POWER_BITS = 400  # about 120 digits: a larger power has no value here


class Operator(StrEnum):
    """What can stand between two operands, by the symbol that a model writes."""

    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    DIVIDE_DOWN = "//"  # full boxes
    DIVIDE_UP = "/^"  # buses needed
    REMAINDER = "%"  # sweets left over
    POWER = "^"

    @property
    def precedence(self) -> int:
        """How tightly the operator binds: 1 for a sum, 2 for a product, 3 for a power."""
        if self in (Operator.ADD, Operator.SUBTRACT):
            return 1
        return 3 if self is Operator.POWER else 2

    def apply(self, left: Fraction, right: Fraction) -> Fraction:
        """The result of one operation. Raises `ArithmeticError` if there is none."""
        match self:
            case Operator.ADD:
                return left + right
            case Operator.SUBTRACT:
                return left - right
            case Operator.MULTIPLY:
                return left * right
            case Operator.DIVIDE:
                return left / right
            case Operator.DIVIDE_DOWN:
                return Fraction(left // right)
            case Operator.DIVIDE_UP:
                return Fraction(math.ceil(left / right))
            case Operator.REMAINDER:
                return left % right
            case Operator.POWER:
                return _power(left, right)


BASIC = (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE)


class Function(StrEnum):
    """What is written with its arguments in brackets, by its name."""

    SQUARE_ROOT = "sqrt"
    CUBE_ROOT = "cbrt"
    GREATEST_COMMON_FACTOR = "gcd"
    LOWEST_COMMON_MULTIPLE = "lcm"
    LARGEST = "max"
    SMALLEST = "min"

    @property
    def is_root(self) -> bool:
        """A root takes one argument. The other functions take two or more."""
        return self in (Function.SQUARE_ROOT, Function.CUBE_ROOT)

    @property
    def opening(self) -> str:
        """The symbol that begins a call, such as `sqrt(`."""
        return f"{self.value}("

    def apply(self, values: Sequence[Fraction]) -> Fraction:
        """The result of one call. Raises `ArithmeticError` if there is none."""
        match self:
            case Function.SQUARE_ROOT:
                return _root(values[0], 2)
            case Function.CUBE_ROOT:
                return _root(values[0], 3)
            case Function.GREATEST_COMMON_FACTOR:
                return Fraction(math.gcd(*_whole_numbers(values)))
            case Function.LOWEST_COMMON_MULTIPLE:
                return Fraction(math.lcm(*_whole_numbers(values)))
            case Function.LARGEST:
                return max(values)
            case Function.SMALLEST:
                return min(values)


@dataclass(frozen=True)
class Placeholder:
    """One of the story's numbers, by its place: n0, n1, …"""

    index: int

    def __str__(self) -> str:
        return f"n{self.index}"


@dataclass(frozen=True)
class Literal:
    """A number that is written out, such as a constant."""

    value: Fraction

    def __str__(self) -> str:
        if self.value.denominator == 1:
            return str(self.value)
        return "pi" if self == PI else _decimal_or_fraction(self.value)


PI = Literal(Fraction(math.pi))


@dataclass(frozen=True)
class Operation:
    """Two equations joined by an operator."""

    operator: Operator
    left: "Equation"
    right: "Equation"

    def __str__(self) -> str:
        return join(symbols(self))


@dataclass(frozen=True)
class Call:
    """A function with its arguments."""

    function: Function
    arguments: tuple["Equation", ...]

    def __str__(self) -> str:
        return join(symbols(self))


Operand = Placeholder | Literal
Equation = Operand | Operation | Call


def parts(equation: Equation) -> tuple[Equation, ...]:
    """The children of a node: the two sides of an operation, or the arguments of a call."""
    if isinstance(equation, Operation):
        return (equation.left, equation.right)
    if isinstance(equation, Call):
        return equation.arguments
    return ()


def with_parts(equation: Equation, children: Sequence[Equation]) -> Equation:
    """The same node with other children."""
    if isinstance(equation, Operation):
        return Operation(equation.operator, *children)
    if isinstance(equation, Call):
        return Call(equation.function, tuple(children))
    return equation


def with_numbers(equation: Equation, numbers: Sequence[Fraction]) -> Equation:
    """The equation with each placeholder replaced by its number."""
    if isinstance(equation, Placeholder):
        return Literal(numbers[equation.index])
    return with_parts(equation, [with_numbers(part, numbers) for part in parts(equation)])


def evaluate(equation: Equation, numbers: Sequence[Fraction]) -> Fraction | None:
    """The equation's value, with `numbers` in place of n0, n1, … None if it has no value."""
    try:
        return compute(equation, numbers)
    except ArithmeticError:
        return None


def compute(equation: Equation, numbers: Sequence[Fraction]) -> Fraction:
    """As `evaluate`, but an equation with no value raises the `ArithmeticError` that says why."""
    if isinstance(equation, Placeholder):
        return numbers[equation.index]
    if isinstance(equation, Literal):
        return equation.value
    values = [compute(part, numbers) for part in parts(equation)]
    if isinstance(equation, Operation):
        return equation.operator.apply(*values)
    return equation.function.apply(values)


def operations(equation: Equation) -> Iterator[Operation | Call]:
    """The steps of an equation, in the order of calculation."""
    if isinstance(equation, Operation | Call):
        for part in parts(equation):
            yield from operations(part)
        yield equation


def step_name(step: Operation | Call) -> str:
    """The operator or function of a step, such as "+" or "sqrt"."""
    return step.operator.value if isinstance(step, Operation) else step.function.value


def operands(equation: Equation) -> tuple[Operand, ...]:
    """The leaves of an equation, from left to right."""
    if isinstance(equation, Placeholder | Literal):
        return (equation,)
    return tuple(operand for part in parts(equation) for operand in operands(part))


def placeholders(equation: Equation) -> set[int]:
    """The indices of the placeholders that an equation uses."""
    return {operand.index for operand in operands(equation) if isinstance(operand, Placeholder)}


def symbols(equation: Equation) -> tuple[str, ...]:
    """The equation from left to right, with the brackets that it needs and no others."""
    if isinstance(equation, Placeholder | Literal):
        return (str(equation),)
    if isinstance(equation, Call):
        written = [equation.function.opening, *symbols(equation.arguments[0])]
        for argument in equation.arguments[1:]:
            written += [",", *symbols(argument)]
        return (*written, ")")
    level = equation.operator.precedence
    left_level = level + 1 if equation.operator is Operator.POWER else level
    left, right = _side(equation.left, left_level), _side(equation.right, level + 1)
    return (*left, equation.operator.value, *right)


def join(written: Sequence[str]) -> str:
    """Symbols as one line, with spaces where a person would put them."""
    return " ".join(written).replace("( ", "(").replace(" )", ")").replace(" ,", ",")


def _side(part: Equation, least_precedence: int) -> tuple[str, ...]:
    is_looser = isinstance(part, Operation) and part.operator.precedence < least_precedence
    is_in_a_power = least_precedence > Operator.POWER.precedence
    is_negative = isinstance(part, Literal) and part.value < 0
    if is_looser or (is_in_a_power and is_negative):
        return ("(", *symbols(part), ")")
    return symbols(part)


def _decimal_or_fraction(value: Fraction) -> str:
    places = next((p for p in range(1, 32) if 10**p % value.denominator == 0), None)
    if places is None:
        return f"({value})"
    whole, decimals = divmod(abs(value) * 10**places, 10**places)
    sign = "-" if value < 0 else ""
    return f"{sign}{whole}.{int(decimals):0{places}}"


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1:
        raise ArithmeticError("an exponent must be a whole number")
    bits = max(base.numerator.bit_length(), base.denominator.bit_length())
    if bits * abs(exponent) > MAX_POWER_BITS:
        raise OverflowError("the power is too large")
    return base**exponent.numerator


def _root(value: Fraction, degree: int) -> Fraction:
    if value < 0 and degree == 2:
        raise ArithmeticError("a negative number has no square root")
    root = math.sqrt if degree == 2 else math.cbrt
    exact = Fraction(round(root(value.numerator)), round(root(value.denominator)))
    return exact if exact**degree == value else Fraction(root(value))


def _whole_numbers(values: Sequence[Fraction]) -> list[int]:
    if any(value.denominator != 1 for value in values):
        raise ArithmeticError("only whole numbers have common factors and multiples")
    return [value.numerator for value in values]
