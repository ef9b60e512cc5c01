"""Bounded arithmetic: fractions wherever the result is rational, floats where it is not.

Nothing is clamped. What has no value, or too large a one, raises `Undefined` before any long
computation starts.
"""

import math
from fractions import Fraction

Value = Fraction | float

MAX_DIGITS = 300  # every value lies between 1e-300 and 1e300 in size, or is zero
_LARGEST = 10**MAX_DIGITS
_EXACT_BITS = 4096  # a fraction with a longer denominator goes on as a float
TOO_LARGE = f"the result is larger than 1e{MAX_DIGITS}"
TOO_SMALL = f"the result is closer to zero than 1e-{MAX_DIGITS}"


class Undefined(ArithmeticError):
    """An operation has no value for these arguments; the message says why."""


def size(x: Value) -> Value:
    """`abs`, which type checkers cannot follow through a union."""
    return -x if x < 0 else x


def bounded(x: Value) -> Value:
    """Return `x`, or raise `Undefined` if it is too large or too close to zero."""
    if isinstance(x, Fraction) and max(abs(x.numerator), x.denominator) < _LARGEST:
        return x
    if not size(x) <= _LARGEST:
        raise Undefined(TOO_LARGE)
    if x and size(x) < 10.0**-MAX_DIGITS:
        raise Undefined(TOO_SMALL)
    return float(x) if isinstance(x, Fraction) and x.denominator.bit_length() > _EXACT_BITS else x


def exact(x: Value) -> Fraction:
    """As a fraction; a float that misses a whole number by rounding error is that number."""
    if isinstance(x, float) and math.isclose(x, round(x), rel_tol=1e-12):
        return Fraction(round(x))
    return Fraction(x)


def count(x: Value) -> int:
    """`x` as an int. Raises `Undefined` unless it is a whole number from 0 up."""
    whole = exact(x)
    if whole.denominator != 1 or whole < 0:
        raise Undefined(f"it needs a whole number from 0 up, and got {show(x)}")
    return whole.numerator


def root(x: Value, degree: int = 2) -> Value:
    """The real root of `x`: a fraction if it is rational, and else a float."""
    if x < 0:
        if degree % 2 == 0:
            raise Undefined(f"{show(x)} is negative, and has no real root")
        return -root(-x, degree)
    if isinstance(x, Fraction) and max(x.numerator, x.denominator) < _LARGEST:
        top, bottom = (
            math.isqrt(n) if degree == 2 else round(n ** (1 / degree)) for n in x.as_integer_ratio()
        )
        if (top**degree, bottom**degree) == x.as_integer_ratio():
            return Fraction(top, bottom)
    return math.pow(x, 1 / degree)


def power(base: Value, exponent: Value) -> Value:
    """`base` to the power of `exponent`. A result that is out of bounds is never computed."""
    digits = math.log10(size(base)) * exponent if base else 0
    if abs(digits) > MAX_DIGITS + 1:
        raise Undefined(TOO_LARGE if digits > 0 else TOO_SMALL)
    top, bottom = exact(exponent).as_integer_ratio()
    if 1 < bottom < 100:  # x^(2/3) is the square of the cube root, and may be exact
        base = root(base, bottom)
    elif bottom > 1:
        if base < 0:
            raise Undefined(f"{show(base)} is negative, and has no real root")
        return float(float(base) ** float(exponent))
    if isinstance(base, Fraction):
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if bits * abs(top) <= _EXACT_BITS:
            return base**top if abs(base) != 1 else base ** (top % 2)
    return float(base) ** top


def logarithm(x: Value) -> Value:
    """The logarithm of `x` to base 2, which is exact for a power of 2."""
    if x <= 0:
        raise Undefined(f"{show(x)} is not above zero, and has no logarithm")
    result = math.log2(x)
    return Fraction(result) if result.is_integer() and Fraction(2) ** int(result) == x else result


def permutations(n: Value, k: Value) -> Fraction:
    """The number of ways to line up `k` of `n` things."""
    total, taken = count(n), count(k)
    if MAX_DIGITS < taken <= total:  # at least taken!, which is beyond the bound
        raise Undefined(TOO_LARGE)
    return Fraction(math.perm(total, taken) if taken <= total else 0)


def factorial(n: Value) -> Fraction:
    """The product of the whole numbers from 1 to `n`."""
    return permutations(n, n)


def combinations(n: Value, k: Value) -> Fraction:
    """The number of ways to choose `k` of `n` things."""
    total, taken = count(n), count(k)
    fewer = min(taken, total - taken)
    if fewer < 0:
        return Fraction(0)
    if fewer and fewer * math.log10(total / fewer) > MAX_DIGITS:  # a lower bound of the digits
        raise Undefined(TOO_LARGE)
    return Fraction(math.comb(total, fewer))


def gcd(a: Value, b: Value) -> Fraction:
    """The greatest common divisor, of fractions too."""
    (p, q), (r, s) = exact(a).as_integer_ratio(), exact(b).as_integer_ratio()
    return Fraction(math.gcd(p, r), math.lcm(q, s))


def lcm(a: Value, b: Value) -> Fraction:
    """The least common multiple, of fractions too."""
    (p, q), (r, s) = exact(a).as_integer_ratio(), exact(b).as_integer_ratio()
    return Fraction(math.lcm(p, r), math.gcd(q, s))


def floor(x: Value) -> Fraction:
    """`x` rounded down."""
    return Fraction(math.floor(exact(x)))


def nearest_whole(x: Value) -> Fraction:
    """`x` rounded, with halves away from zero."""
    return floor(x + Fraction(1, 2)) if x >= 0 else -nearest_whole(-x)


def heron(a: Value, b: Value, c: Value) -> Value:
    """The area of a triangle with these sides, by Heron's formula."""
    s = (a + b + c) / 2
    if min(s - a, s - b, s - c) < 0:
        raise Undefined("no triangle has these three sides")
    return root(s * (s - a) * (s - b) * (s - c))


def rate(x: Value) -> Value:
    """MathQA gives work as a share of the job a day, or as days; a value above 1 is days."""
    return 1 / x if x > 1 else x


def show(x: Value) -> str:
    """`x` for people: a whole number in full up to 15 digits, others to about six figures."""
    if size(x) < 1e15 and x == int(x):
        return str(int(x))
    if 1e4 <= size(x) < 1e15:
        return f"{float(x):.2f}".rstrip("0").rstrip(".")
    return f"{float(x):.6g}"


def as_recorded(x: Value | None) -> float:
    """`x` as a run records it: to seven figures, and NaN for no value."""
    return math.nan if x is None else float(f"{float(x):.7g}")


def written(x: Value) -> str:
    """`x` as text that has exactly the same value when it is read again."""
    for decimal in (show(x), repr(float(x))):
        if "e" not in decimal and Fraction(decimal) == x:
            return decimal
    return str(Fraction(x))
