"""A number in the form that suits its story: a fraction, a decimal, or so many places."""

import re
from fractions import Fraction

from ..equations import Equation, evaluate
from ..filters import question_of
from ..masking import Story
from ..numbers.clock import clock_face
from ..numbers.notation import as_operand, decimal, exact, readable
from .units import CURRENCY_SIGNS

MAX_DENOMINATOR = 1000  # of a fraction that is still shown as one
ASKS_FOR_A_RATIO = re.compile(
    r"\b(?:what is|what's|find|write|give|express|simplify|reduce) the ratio\b"
)
_ASKS_FOR_A_FRACTION = re.compile(r"\bfraction\b(?! n\d)")  # "fraction n0" is the prompt's own hint
_DECIMAL = re.compile(r"\d[.,]\d|^\.|\bpoint\b")


def is_typed_as_a_fraction(story: Story, index: int) -> bool:
    """Whether a quantity is written like 3/4, 2½ or "half", and not like 0.75."""
    return story.numbers[index].denominator != 1 and not _DECIMAL.search(story.as_typed(index))


def as_typed_fraction(story: Story, index: int) -> str:
    """A story's fraction. One that was typed like 22/7 does not become a mixed number."""
    value = story.numbers[index]
    if story.as_typed(index) == str(value):
        return str(value).replace("-", "−")
    return as_fraction(value)


def prefers_fractions(story: Story) -> bool:
    """Whether a pupil would work this story in fractions, and not in decimals."""
    question = question_of(story)
    if story.rounding or re.search(r"\b(?:as|to|into) a decimal\b", story.prompt):
        return False
    if _ASKS_FOR_A_FRACTION.search(question) or ASKS_FOR_A_RATIO.search(question):
        return True
    parts = [index for index, number in enumerate(story.numbers) if number.denominator != 1]
    has_decimals = not all(is_typed_as_a_fraction(story, index) for index in parts)
    if has_decimals or "percent" in story.prompt:
        return False
    if re.search(r"\b(?:probability|chance)\b", question):
        return True
    return bool(parts) and not re.search(f"[{CURRENCY_SIGNS}]", story.text)


def as_answer(value: Fraction, story: Story) -> str:
    """A final value: with the places that the story asks for, as a fraction, or as a decimal."""
    if story.rounding and story.rounding.apply(value) == value:
        return with_places(value, len(decimal(story.rounding.step).partition(".")[2]))
    return as_fraction(value) if prefers_fractions(story) else as_decimal(value)


def value_text(story: Story, equation: Equation | None, value: Fraction | None) -> str:
    """An equation's value for a table: as a time of day, a fraction or a decimal, with no unit."""
    if equation is None or value is None:
        return readable(value)
    if story.clock_weight(equation) == 1:
        return clock_face(value, story.text)
    if story.rounding and value != evaluate(equation, story.numbers):
        return f"≈ {exact(value)}"
    return as_fraction(value) if prefers_fractions(story) else readable(value)


def operand_text(story: Story, index: int) -> str:
    """A story's number, for an equation that marks each one: `3:30 pm`, `2 1/2` or `(−4)`."""
    value = story.numbers[index]
    if story.quantities[index].is_clock_time:
        return clock_face(value, story.text)
    if is_typed_as_a_fraction(story, index) and value > 0 and value.denominator <= MAX_DENOMINATOR:
        return as_typed_fraction(story, index)
    return as_operand(value)


def as_decimal(value: Fraction) -> str:
    """A decimal. One that never ends is rounded, and begins with ≈."""
    if "/" not in exact(value):
        return exact(value)
    return f"≈ {decimal(value, 2 if abs(value) >= 1 else 4)}".replace("-", "−")


def as_fraction(value: Fraction) -> str:
    """A proper fraction or a mixed number, such as `2 1/4`."""
    if value.denominator == 1 or value.denominator > MAX_DENOMINATOR:
        return as_decimal(value)
    whole, part = divmod(abs(value), 1)
    sign = "−" if value < 0 else ""
    return f"{sign}{whole} {part}" if whole else f"{sign}{part}"


def with_places(value: Fraction, places: int) -> str:
    """A value that is rounded to so many decimal places, with its last zeros: `44.0`."""
    whole, _, part = decimal(value, places).replace("-", "−").partition(".")
    return f"{whole}.{part.ljust(places, '0')}" if places else whole
