"""Reading quantities as people write them: 1,250, $.80, 2 1/2, −12, twenty-one, half, a dozen.

The text is read from left to right. `candidates` finds each number, and `modifiers` takes in the
words around it that change its value.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...data.markup import without_markup
from ...errors import InputError
from .candidates import CANDIDATE, MAX_DIGITS, read_candidate
from .clock import find_clock_times, is_about_ratios
from .modifiers import with_modifiers
from .quantity import Quantity
from .rounding import find_rounding

_LOOK_ALIKES = str.maketrans("−–‐‑⁄∕\u00a0\u2009\u2007", "----//\u202f\u202f\u202f")
_LABEL_BEFORE_HUNDREDS = re.compile(  # "In Year 4 120 pupils …"
    r"\b(?:Year|Grade|Class|Form|Room|Level|Day|Week|Bus|Route|Stage|Round|Team|Group|Table)"
    r" (\d\d?)(?= \d{3}\b)"
)


def read_quantities(text: str, *, for_syllabus: bool = False) -> tuple[Quantity, ...]:
    """Every quantity of a text, in order, with its place in that text.

    With `for_syllabus`, a time of day is a quantity, the terms of a ratio such as 1:50 are two, and
    the number in an instruction to round is none.
    """
    unmarked = without_markup(text)
    plain = unmarked.text
    if not plain.isascii():
        plain = "".join(map(_plain, plain))  # one character for one, so that places hold
    if re.search(rf"\d(?:[.,'’ \u202f]?\d){{{MAX_DIGITS}}}", re.sub(r"\b\d\d? ", "; ", plain)):
        raise InputError(f"A number in the story has more than {MAX_DIGITS} digits.")
    for label in _LABEL_BEFORE_HUNDREDS.finditer(plain):
        plain = _blanked(plain, *label.span(1))

    quantities = []
    if for_syllabus:
        for time in find_clock_times(plain):
            quantities.append(
                Quantity(time.start, time.end, Fraction(time.minutes), is_clock_time=True)
            )
            plain = _blanked(plain, time.start, time.end)
        rounding = find_rounding(plain)
        if rounding:
            plain = _blanked(plain, rounding.start, rounding.end)
        if is_about_ratios(plain):
            plain = plain.replace(":", ";")
    quantities += _scan(plain)

    placed: list[Quantity] = []
    for quantity in sorted(quantities, key=lambda quantity: quantity.start):
        start, end = unmarked.original_span(quantity.start, quantity.end)
        if not placed or start >= placed[-1].end:  # one piece of markup is one quantity at most
            placed.append(replace(quantity, start=start, end=end))
    return tuple(placed)


def read_number(text: str) -> Fraction:
    """A text that is one quantity and nothing more, such as an answer or a correction."""
    text = without_markup(text).text.strip().strip("$£€%").strip()
    found = read_quantities(text)
    if len(found) != 1 or (found[0].start, found[0].end) != (0, len(text)):
        raise InputError(f"{text!r} is not a number. Write it like 12, -4, 2.5 or 3/4.")
    return found[0].value


def _blanked(text: str, start: int, end: int) -> str:
    return text[:start] + "_" * (end - start) + text[end:]


def _plain(character: str) -> str:
    if character.isdecimal():
        return str(unicodedata.decimal(character))
    if "\uff01" <= character <= "\uff5e":  # full-width forms
        return unicodedata.normalize("NFKC", character)
    if character in "İıſ\u212a":  # these match i, s and k when case is ignored
        return "_"
    return character.translate(_LOOK_ALIKES)


def _scan(text: str) -> Iterator[Quantity]:
    position, previous_end = 0, -1
    while True:
        match = CANDIDATE.search(text, position)
        if not match:
            return
        position = match.end()
        quantity = read_candidate(match)
        if quantity:
            quantity = with_modifiers(quantity, text, previous_end)
            position = previous_end = quantity.end
            yield quantity
