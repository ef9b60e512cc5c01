"""An equation as outside models write it: infix, prefix or postfix, and perhaps with an x."""

import re
from functools import lru_cache

from ...data.markup import without_markup
from ...errors import InputError
from ...inspection.outside.readers import bare_candidate
from ..algebra.parsing import parse, parse_prefix
from ..equations import BASIC, Equation, Operation, Operator, Placeholder, operands, placeholders

NUMBER = re.compile(r"-?\d{0,30}\.?\d{1,30}(?:e[-+]?\d{1,2})?")
_OPERATORS = frozenset(Operator)
_OPERAND = re.compile(r"n\d+|pi|-?\$?[\d.][\d.,/]*")
_CONSTANT = re.compile(r"\bconst_(?:(\d+)(?:[._](\d+))?|pi)\b", re.IGNORECASE)
_PERCENTAGE = re.compile(r"(\d*\.?\d+)%(?!\s*[\d(n])")  # not the remainder in 7%2
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\s*\{([^{}]*)\}\s*\{([^{}]*)\}")
_BRACKETS = str.maketrans("[]{}", "()()")
_UNKNOWN_ALONE = re.compile(r"\s*(?:[a-z]|ans(?:wer)?|result)?\s*", re.IGNORECASE)
_UNKNOWN_INSIDE = re.compile(r"(^|[-+*/(×÷−])\s*x\b", re.IGNORECASE)  # in 3 x 4, it means times
_X = Placeholder(999)  # stands for the unknown while the equation is solved for it
_OPPOSITE = {
    Operator.ADD: Operator.SUBTRACT,
    Operator.SUBTRACT: Operator.ADD,
    Operator.MULTIPLY: Operator.DIVIDE,
    Operator.DIVIDE: Operator.MULTIPLY,
}
_NO_UNKNOWN = (
    "One side of the equation must be the unknown or the result, alone. Or else x must stand in it "
    "once, under + − × ÷."
)


@lru_cache(maxsize=4096)
def read_equation(text: str) -> tuple[Equation, int]:
    """An equation in any usual spelling, and how many numbers its placeholders need.

    Raises `InputError` if the text is no equation.
    """
    sides = _in_plain_signs(text).split("=")
    calculations = [side for side in sides if not _UNKNOWN_ALONE.fullmatch(side)]
    if len(sides) == len(calculations) == 2 and any(map(_UNKNOWN_INSIDE.search, sides)):
        left, right = (parse(_UNKNOWN_INSIDE.sub(rf"\1 {_X}", side)) for side in sides)
        equation = _solved(left, right)
    elif len(sides) == 1:
        equation = _calculation(sides[0])
    elif calculations and all(NUMBER.fullmatch(side.strip()) for side in calculations[1:]):
        equation = _calculation(calculations[0])  # without its `x =`, and without its result
    else:
        raise InputError(_NO_UNKNOWN)
    return equation, max(placeholders(equation), default=-1) + 1


def _in_plain_signs(text: str) -> str:
    if "'" in text or '"' in text:  # a printed list of tokens
        text = " ".join(re.findall(r"""['"]([^'"]*)['"]""", text)) or text
    text = bare_candidate(text).removeprefix("= x ")  # in prefix, the = comes first too
    text = _LATEX_FRACTION.sub(r"((\1)/(\2))", text)
    text = _CONSTANT.sub(_constant, without_markup(text).text).translate(_BRACKETS)
    return _PERCENTAGE.sub(r"(\1/100)", text)


def _constant(found: re.Match[str]) -> str:
    return f"{found[1]}.{found[2] or 0}" if found[1] else "pi"


def _calculation(text: str) -> Equation:
    """Read `n0 - n1`; or its prefix forms `- n0 n1` and `(- n0 n1)`; or its postfix `n0 n1 -`."""
    tokens = text.replace("(", " ").replace(")", " ").split()
    operators = sum(token in _OPERATORS for token in tokens)
    numbers = sum(1 for token in tokens if _OPERAND.fullmatch(token))
    if operators and numbers == operators + 1 == len(tokens) - operators:
        if tokens[0] in _OPERATORS:
            return parse_prefix(" ".join(tokens))
        if tokens[-1] in _OPERATORS:
            return _mirrored(parse_prefix(" ".join(reversed(tokens))))
    return parse(text)


def _mirrored(equation: Equation) -> Equation:
    """Postfix, read backwards, is prefix with the two sides of each operation swapped."""
    if not isinstance(equation, Operation):
        return equation
    return Operation(equation.operator, _mirrored(equation.right), _mirrored(equation.left))


def _solved(left: Equation, right: Equation) -> Equation:
    """What x is, if it stands once in `left = right`: `x + 3 = 8` gives `8 - 3`."""
    if (*operands(left), *operands(right)).count(_X) != 1:
        raise InputError(_NO_UNKNOWN)
    with_x, other = (left, right) if _X in operands(left) else (right, left)
    while with_x != _X:  # undo the outermost operation around x
        if not (isinstance(with_x, Operation) and with_x.operator in BASIC):
            raise InputError(_NO_UNKNOWN)
        operator, first, second = with_x.operator, with_x.left, with_x.right
        if _X in operands(first):
            with_x, other = first, Operation(_OPPOSITE[operator], other, second)
        elif operator in (Operator.ADD, Operator.MULTIPLY):
            with_x, other = second, Operation(_OPPOSITE[operator], other, first)
        else:  # 8 - x = 3 gives x = 8 - 3
            with_x, other = second, Operation(operator, first, other)
    return other
