"""Numbers and equations as a person reads them, and as files and JSON take them."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from ..equations import Equation, join, symbols

SIGNS = {"-": "−", "*": "×", "/": "÷", "//": "÷↓", "/^": "÷↑", "%": "mod"} | {
    "pi": "π",
    "sqrt(": "√(",
    "cbrt(": "∛(",
}
SIGN_MEANINGS = {
    "÷↓": "divided and rounded down",
    "÷↑": "divided and rounded up",
    "mod": "the remainder of a division",
    "^": "to the power of",
    "√(": "the square root",
    "∛(": "the cube root",
    "gcd(": "the greatest common factor",
    "lcm(": "the lowest common multiple",
    "max(": "the largest",
    "min(": "the smallest",
}


def decimal(value: Fraction, places: int = 10) -> str:
    """An integer, or a decimal of up to `places` places. Halves round away from zero."""
    scaled = math.floor(abs(value) * 10**places + Fraction(1, 2))
    whole, part = divmod(scaled, 10**places)
    digits = f"{whole}.{part:0{places}}".rstrip("0").rstrip(".") if places else str(whole)
    return f"-{digits}" if value < 0 and scaled else digits


def json_number(value: Fraction | None) -> int | float | None:
    """A whole value as an integer, and any other as a float."""
    if value is None:
        return None
    return value.numerator if value.denominator == 1 else float(value)


def exact(value: Fraction) -> str:
    """A decimal where one is exact, else a fraction."""
    if value.denominator == 1:
        return str(value).replace("-", "−")
    text = decimal(value)
    return (text if Fraction(text) == value else str(value)).replace("-", "−")


def readable(value: Fraction | None) -> str:
    """Exact, with the size of a fraction beside it: "7/3 ≈ 2.333"."""
    if value is None:
        return "none"
    if "/" not in exact(value):
        return exact(value)
    rounded = f"≈ {decimal(value, 3 if abs(value) > 0.01 else 8)}".replace("-", "−")
    return f"{exact(value)} {rounded}" if value.denominator <= 100 else rounded


def written(equation: Equation, numbers: Sequence[Fraction] | None = None) -> str:
    """With school signs; and with the numbers in place of their placeholders, if given."""
    return join([written_symbol(symbol, numbers) for symbol in symbols(equation)])


def written_symbol(symbol: str, numbers: Sequence[Fraction] | None = None) -> str:
    """One symbol, as `written` shows it."""
    if numbers is not None and symbol.startswith("n") and int(symbol[1:]) < len(numbers):
        return as_operand(numbers[int(symbol[1:])])
    return SIGNS.get(symbol, symbol)


def signs_in(equations: Iterable[Equation]) -> dict[str, str]:
    """The unusual signs of some equations, each with its meaning."""
    used = {written_symbol(symbol) for equation in equations for symbol in symbols(equation)}
    return {sign.rstrip("("): meaning for sign, meaning in SIGN_MEANINGS.items() if sign in used}


def as_operand(value: Fraction) -> str:
    """A value as it stands inside a sum: in brackets, if it is negative or a fraction."""
    return f"({exact(value)})" if value < 0 or "/" in exact(value) else exact(value)


def percent(probability: float) -> str:
    """Two significant figures, so that an unlikely beam still has a size; never a false 100%."""
    if 0 < probability < 1e-6:
        return "<0.0001%"
    if 0.995 <= probability < 1:
        return ">99%"
    return f"{float(f'{probability * 100:.2g}'):g}%"
