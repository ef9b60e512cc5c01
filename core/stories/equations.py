"""Equations over placeholders: their exact value, their printed form, and when two are the same."""

import hashlib
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fractions import Fraction

from ..errors import InputError

MAX_SYMBOLS = 200
MAX_DIGITS = 1000  # of all operands together, which bounds those of any step


class Operator(StrEnum):
    ADD = "+"
    SUBTRACT = "-"
    MULTIPLY = "*"
    DIVIDE = "/"
    DIVIDE_DOWN = "//"  # full boxes
    DIVIDE_UP = "/^"  # buses needed
    REMAINDER = "%"  # sweets left over

    @property
    def precedence(self) -> int:
        return 1 if self in (Operator.ADD, Operator.SUBTRACT) else 2

    def apply(self, left: Fraction, right: Fraction) -> Fraction:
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


BASIC = (Operator.ADD, Operator.SUBTRACT, Operator.MULTIPLY, Operator.DIVIDE)


@dataclass(frozen=True)
class Placeholder:
    index: int

    def __str__(self) -> str:
        return f"n{self.index}"


@dataclass(frozen=True)
class Literal:
    value: Fraction

    def __str__(self) -> str:
        return str(self.value) if self.value.denominator == 1 else _exact(self.value)


@dataclass(frozen=True)
class Operation:
    operator: Operator
    left: "Equation"
    right: "Equation"

    def __str__(self) -> str:
        return join(symbols(self))


Operand = Placeholder | Literal
Equation = Operand | Operation


def evaluate(equation: Equation, numbers: Sequence[Fraction]) -> Fraction | None:
    """The exact value, or None where the equation divides by zero."""
    if isinstance(equation, Placeholder):
        return numbers[equation.index]
    if isinstance(equation, Literal):
        return equation.value
    left, right = evaluate(equation.left, numbers), evaluate(equation.right, numbers)
    try:
        return None if left is None or right is None else equation.operator.apply(left, right)
    except ZeroDivisionError:
        return None


def operations(equation: Equation) -> Iterator[Operation]:
    """The steps of an equation, in the order of calculation."""
    if isinstance(equation, Operation):
        yield from operations(equation.left)
        yield from operations(equation.right)
        yield equation


def operands(equation: Equation) -> tuple[Operand, ...]:
    if isinstance(equation, Operation):
        return operands(equation.left) + operands(equation.right)
    return (equation,)


def symbols(equation: Equation) -> tuple[str, ...]:
    """The equation from left to right, with the brackets that it needs and no others."""
    if not isinstance(equation, Operation):
        return (str(equation),)

    def side(part: Equation, least: int) -> tuple[str, ...]:
        loose = isinstance(part, Operation) and part.operator.precedence < least
        return ("(", *symbols(part), ")") if loose else symbols(part)

    level = equation.operator.precedence
    return (*side(equation.left, level), equation.operator.value, *side(equation.right, level + 1))


def join(parts: Sequence[str]) -> str:
    return " ".join(parts).replace("( ", "(").replace(" )", ")")


def _exact(value: Fraction) -> str:
    places = next((p for p in range(1, 32) if 10**p % value.denominator == 0), None)
    if places is None:
        return f"({value})"
    whole, part = divmod(abs(value) * 10**places, 10**places)
    return f"{'-' if value < 0 else ''}{whole}.{int(part):0{places}}"


_TYPED = str.maketrans({"×": "*", "x": "*", "·": "*", "÷": "/", ":": "/", "−": "-", "–": "-"})
_NUMBER = r"(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})"


def parse(text: str) -> Equation:
    """Read an equation over placeholders and numbers, such as `20 - (n0 × 3)`."""
    plain = text.lower().translate(_TYPED).replace("mod", "%").replace("$", "")
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", plain.replace("/↓", "//").replace("/↑", "/^"))
    rest = re.findall(rf"n[0-9]{{1,3}}|{_NUMBER}|//|/\^|\S", plain)[::-1]
    if len(rest) > MAX_SYMBOLS:
        raise InputError(f"The equation has more than {MAX_SYMBOLS} symbols.")

    def operand() -> Equation:
        if not rest:
            raise InputError("The equation ends where a number should follow.")
        token = rest.pop()
        if token == "(":
            inner = chain(1)
            if not rest or rest.pop() != ")":
                raise InputError("The equation has a bracket that is not closed.")
            return inner
        if token == "-" and rest and re.fullmatch(_NUMBER, rest[-1]):
            return Literal(-Fraction(rest.pop()))
        if re.fullmatch(_NUMBER, token):
            return Literal(Fraction(token))
        if re.fullmatch("n[0-9]+", token):
            return Placeholder(int(token[1:]))
        raise InputError(f"The equation has {token!r} where a number or n0, n1, … should be.")

    def chain(level: int) -> Equation:
        equation = operand() if level == 2 else chain(2)
        while rest and rest[-1] in [o for o in Operator if o.precedence == level]:
            operator = Operator(rest.pop())
            equation = Operation(operator, equation, operand() if level == 2 else chain(2))
        return equation

    equation = chain(1)
    if rest:
        raise InputError(f"The equation has {rest[-1]!r} where an operator should be.")
    return equation


def bind(equation: Equation, numbers: Sequence[Fraction]) -> Equation:
    """Put placeholders for the literals that are numbers of the story, unused ones first."""
    used = {operand.index for operand in operands(equation) if isinstance(operand, Placeholder)}
    if used and max(used) >= len(numbers):
        raise InputError(f"The story has no n{max(used)}; its last number is n{len(numbers) - 1}.")

    values = (evaluate(operand, numbers) for operand in operands(equation))
    if sum(len(str(value)) for value in values) > MAX_DIGITS:
        raise InputError(f"The equation's numbers have more than {MAX_DIGITS:,} digits in all.")

    def visit(part: Equation) -> Equation:
        constant = not any(isinstance(operand, Placeholder) for operand in operands(part))
        a_fraction = isinstance(part, Operation) and part.operator is Operator.DIVIDE
        if isinstance(part, Literal) or (constant and a_fraction and len(operands(part)) == 2):
            value = evaluate(part, ())
            places = [place for place, number in enumerate(numbers) if number == value]
            stated = all(evaluate(operand, ()) in numbers for operand in operands(part))
            if places and not (a_fraction and (stated or numbers[places[0]].denominator == 1)):
                place = min(places, key=lambda place: place in used)
                used.add(place)
                return Placeholder(place)
        if isinstance(part, Operation):
            return Operation(part.operator, visit(part.left), visit(part.right))
        return part

    return visit(equation)


def canonical(equation: Equation) -> Equation:
    """One spelling for reordered sums and products: `n1 - (n2 - n0)` is `n0 + n1 - n2`."""
    if not isinstance(equation, Operation):
        return equation
    if equation.operator not in BASIC:
        return Operation(equation.operator, canonical(equation.left), canonical(equation.right))
    direct, inverse = BASIC[:2] if equation.operator.precedence == 1 else BASIC[2:]

    def terms(part: Equation, inverted: bool) -> Iterator[tuple[bool, Equation]]:
        if isinstance(part, Operation) and part.operator in (direct, inverse):
            yield from terms(part.left, inverted)
            yield from terms(part.right, inverted != (part.operator is inverse))
        else:
            yield inverted, canonical(part)

    def order(term: tuple[bool, Equation]) -> tuple[bool, list[float], str]:
        places = [o.index if isinstance(o, Placeholder) else math.inf for o in operands(term[1])]
        return term[0], sorted(places), str(term[1])

    (_, result), *others = sorted(terms(equation, False), key=order)
    for inverted, term in others:
        result = Operation(inverse if inverted else direct, result, term)
    return result


def identity(equation: Equation) -> Fraction | None:
    """A key that two equations share when they agree whatever the numbers are.

    It is their value at one arbitrary point, where unequal equations meet with no real chance.
    """

    def arbitrary(*seed: object) -> Fraction:
        return Fraction(int.from_bytes(hashlib.sha256(repr(seed).encode()).digest()[:8]))

    if not isinstance(equation, Operation):
        return equation.value if isinstance(equation, Literal) else arbitrary(equation.index)
    left, right = identity(equation.left), identity(equation.right)
    if left is None or right is None or (equation.operator is Operator.DIVIDE and right == 0):
        return None
    if equation.operator in BASIC:
        return equation.operator.apply(left, right)
    return arbitrary(equation.operator.value, left, right)
