"""New numbers for a story, drawn until it makes as much sense as before.

Only numbers that the equation uses are changed, and equal numbers change together. Larger numbers
stay larger, and every step of the equation keeps its kind: a difference its sign, an exact division
its exactness, a price its two decimal places.
"""

import random
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from operator import eq

from ..equations import Equation, Operation, Operator, Placeholder, evaluate, operands, operations
from ..masking import Story
from ..numbers import words
from ..numbers.quantity import Quantity
from ..numbers.reading import read_quantities
from .changes import NotApplicableError

DRAWS = 3000
_ROUNDING = (Operator.DIVIDE_DOWN, Operator.DIVIDE_UP, Operator.REMAINDER)
_FIGURE = re.compile(r"([-−]?)(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d+))?")
_FACT_OF_LIFE = re.compile(
    r"[ -](?:legs|wheels|wings|sides|bills?|notes?|days (?:a|in a|per) week)\b"
)


def renumber(story: Story, equation: Equation, rng: random.Random) -> str:
    """The story's text with other numbers, under which its `equation` has another value.

    The equation is over placeholders. Raises `NotApplicableError` if no sensible numbers are found.
    """
    old, answer = story.numbers, evaluate(equation, story.numbers)
    used = {old[part.index] for part in operands(equation) if isinstance(part, Placeholder)}
    fixed = {quantity.value for quantity in story.quantities if not _is_free(quantity, story)}
    free = sorted(used - fixed)
    if not free or answer is None:
        raise NotApplicableError("its equation uses no plain number that could be changed")
    bounds = [Fraction(constant.value) for constant in story.constants if constant.value > 10]
    steps, order = _steps(equation, old), list(_order(old, bounds))
    units, tried = {value: _unit(value) for value in free}, set()
    for draw in range(DRAWS):
        # Late draws leave some numbers alone, which is easier than changing them all.
        moved = [value for value in free if draw < DRAWS // 2 or rng.random() < 0.6]
        drawn = {value: _near(value, units[value], rng) for value in moved}
        new = tuple(drawn.get(value, value) for value in old)
        if new in tried:
            continue
        tried.add(new)
        in_order = all(map(eq, _order(new, bounds), order))
        if in_order and evaluate(equation, new) != answer and _steps(equation, new) == steps:
            text = _rewritten(story, new)
            read = read_quantities(text, for_syllabus=story.for_syllabus)
            if tuple(quantity.value for quantity in read) == new:
                return text
    raise NotApplicableError("no other numbers were found that keep it sensible")


def _is_free(quantity: Quantity, story: Story) -> bool:
    """Not "half", "twice" or 1, a spider's 8 legs, a $5 bill, or the 3 of an average of 3."""
    written = story.text[quantity.start : quantity.end]
    plain = _FIGURE.fullmatch(written) or re.fullmatch(words.CARDINAL, written, re.I | re.X)
    conversions = [constant.value for constant in story.constants if constant.value > 5]
    counts_the_rest = quantity.value == len(story.quantities) - 1
    return bool(
        plain
        and abs(quantity.value) not in (0, 1)
        and quantity.value not in conversions
        and not _FACT_OF_LIFE.match(story.text, quantity.end)
        and not (counts_the_rest and re.search(r"\b(?:average|mean)\b", story.text))
    )


def _unit(value: Fraction) -> Fraction:
    """How round a number is: 0.01 for 4.75, 1 for 40, 10 for 250."""
    size = abs(value)
    unit = Fraction(1, 10 ** (_places(size) or 0))
    while size % (unit * 10) == 0 and size >= unit * 100:
        unit *= 10
    return unit


def _near(value: Fraction, unit: Fraction, rng: random.Random) -> Fraction:
    """Another number of the same sign, about as large and as round."""
    count = int(abs(value) / unit)
    reach = max(4, count // 2)
    other = rng.randint(max(2, count - reach), count + reach - 1)
    if other >= count:  # skip the number itself
        other += 1
    return other * unit * _sign(value)


def _places(value: Fraction) -> int | None:
    """Its decimal places; None where they never end."""
    return next((places for places in range(31) if 10**places % value.denominator == 0), None)


def _sign(value: Fraction) -> int:
    if value == 0:
        return 0
    return 1 if value > 0 else -1


def _steps(equation: Equation, numbers: Sequence[Fraction]) -> list[object]:
    """What kind of number each step gives, and whether a rounded division had to round."""
    kinds: list[object] = [(number.denominator == 1, abs(number) < 1) for number in numbers]
    for step in operations(equation):
        value = evaluate(step, numbers)
        if value is None:
            return []
        places, rounds = _places(value), False
        if isinstance(step, Operation) and step.operator in _ROUNDING:
            remainder = Operation(Operator.REMAINDER, step.left, step.right)
            rounds = evaluate(remainder, numbers) != 0
        kinds.append((_sign(value), max(places, 2) if places else places, rounds))
    return kinds


def _order(numbers: Sequence[Fraction], bounds: Sequence[Fraction]) -> Iterator[int]:
    """Which of any two numbers is larger, and whether any two together exceed a third.

    The bounds keep a percentage under 100, and the minutes after the hour under 60.
    """
    yield from (_sign(a - b) for a, b in combinations([*numbers, *bounds], 2))
    yield from (_sign(a + b - c) for a, b, c in map(sorted, combinations(numbers, 3)))


def _rewritten(story: Story, numbers: Sequence[Fraction]) -> str:
    pieces = []
    for segment in story.segments():
        if segment.index is None or numbers[segment.index] == story.numbers[segment.index]:
            pieces.append(segment.text)
            continue
        figure = _FIGURE.fullmatch(segment.text)
        sign, whole, decimals = figure.groups("") if figure else ("", "", "")
        scale = 10 ** len(decimals)
        units, part = divmod(int(abs(numbers[segment.index]) * scale), scale)
        pieces.append(f"{sign}{units:,}" if "," in whole else f"{sign}{units}")
        pieces.append(f".{part:0{len(decimals)}}" if decimals else "")
    return "".join(pieces)
