"""A story with its quantities masked as n0, n1, …, so that a model learns wording, not sums."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ..errors import InputError
from .numbers.constants import Constant, implied_constants
from .numbers.notation import exact
from .numbers.reading import Quantity, read_quantities
from .numbers.words import ORDINALS

MAX_CHARACTERS = 2000
MAX_QUANTITIES = 12

_SPELLED_OUT = str.maketrans(
    {"×": " times ", "÷": " / ", "−": "-", "–": "-", "—": " - ", "%": " percent", "°": " degrees "}
    | {"²": " squared", "³": " cubed", "¢": " cents", "’": "'", "‘": "'", "“": '"', "”": '"'}
    | dict.fromkeys("£€¥₹₱₦", "$")
)


@dataclass(frozen=True)
class Segment:
    text: str  # exactly as typed
    index: int | None = None  # of its placeholder, if it is a quantity


@dataclass(frozen=True)
class Story:
    text: str
    quantities: tuple[Quantity, ...]

    @property
    def numbers(self) -> tuple[Fraction, ...]:
        return tuple(quantity.value for quantity in self.quantities)

    def segments(self) -> Iterator[Segment]:
        position = 0
        for index, quantity in enumerate(self.quantities):
            yield Segment(self.text[position : quantity.start])
            yield Segment(self.text[quantity.start : quantity.end], index)
            position = quantity.end
        yield Segment(self.text[position:])

    @property
    def masked(self) -> str:
        """The text with placeholders. One that only looks like a placeholder gets a capital N."""
        return "".join(
            re.sub(r"\bn(?=\d)", "N", segment.text)
            if segment.index is None
            else f"n{segment.index}{self.quantities[segment.index].after}"
            for segment in self.segments()
        )

    @property
    def notes(self) -> list[str]:
        """How a number was read, wherever a reader might doubt it."""
        return [
            f"n{index} is {exact(quantity.value)}: {quantity.note}."
            for index, quantity in enumerate(self.quantities)
            if quantity.note
        ]

    @cached_property
    def prompt(self) -> str:
        """What the models read: the masked text in plain letters, with no digits of its own.

        A proper fraction is announced, for "eats n1 of them" reads alike for 3 and for 1/3.
        """
        parts = []
        for segment in self.segments():
            if segment.index is None:
                parts.append(_in_letters(segment.text))
                continue
            quantity = self.quantities[segment.index]
            a_decimal = re.search("[.,]", segment.text)
            a_part = not a_decimal or self.text[quantity.end :].startswith(" of ")
            hint = "fraction" if a_part and 0 < quantity.value < 1 else ""
            parts.append(f" {hint} n{segment.index}{quantity.after} ")
        return re.sub(r" (?=[.,?!;:]|-\w|'s\b|n't\b)", "", " ".join("".join(parts).split()))

    @cached_property
    def constants(self) -> tuple[Constant, ...]:
        return implied_constants(self.prompt)


def mask(text: str, corrections: Mapping[int, Fraction | None] | None = None) -> Story:
    """Read a story. `corrections` gives its K-th quantity another value, or None to ignore it."""
    if not text.strip():
        raise InputError("The story is empty. Type a word problem with its question.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The story is too long: {len(text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Nothing was cut; shorten it."
        )
    quantities = []
    for index, quantity in enumerate(read_quantities(text)):
        value = (corrections or {}).get(index, quantity.value)
        if value == quantity.value:
            quantities.append(quantity)
        elif value is not None:
            quantities.append(replace(quantity, value=value, note="corrected by you"))
    if not quantities:
        raise InputError(
            "The story has no numbers to calculate with, so it is outside what the model solves."
        )
    if len(quantities) > MAX_QUANTITIES:
        raise InputError(
            f"The story is too long: it has {len(quantities)} numbers, and the models take "
            f"{MAX_QUANTITIES} at most. Nothing was cut; shorten it."
        )
    return Story(text, tuple(quantities))


def _in_letters(text: str) -> str:
    """T5 knows few characters beyond ASCII, and would take a stray numeral for a placeholder."""
    text = unicodedata.normalize("NFKD", text.translate(_SPELLED_OUT))
    text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf", "Cs", "So"))
    text = re.sub(r"\b([1-9]|10)(?:st|nd|rd|th)\b", lambda m: ORDINALS[int(m[1]) - 1], text)
    text = re.sub(r"\b\d+(?:st|nd|rd|th)\b", "next", text)
    return re.sub(r"\d+(?:[.,:/⁄]\d+)*", " some ", text)
