"""A story with its quantities masked as n0, n1, …, so that a model learns wording, not sums."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from ..data.markup import without_markup
from ..errors import InputError
from .equations import Equation, evaluate
from .numbers.answer_keys import number_in
from .numbers.clock import DAY, HALF_DAY, clock_face, read_clock_time
from .numbers.constants import Constant, implied_constants
from .numbers.notation import exact
from .numbers.quantity import Quantity
from .numbers.reading import read_number, read_quantities
from .numbers.rounding import Rounding, find_rounding
from .numbers.words import ORDINALS

MAX_CHARACTERS = 2000
MAX_QUANTITIES = 12

_GAP = "\0"  # stands for a quantity while the rest of the text is made plain

_SPELLED_OUT = str.maketrans(
    {"×": " times ", "÷": " / ", "−": "-", "–": "-", "—": " - ", "%": " percent", "°": " degrees "}
    | {"²": " squared", "³": " cubed", "¢": " cents", "’": "'", "‘": "'", "“": '"', "”": '"'}
    | {"π": " pi ", "√": " square root of ", "∛": " cube root of ", "^": " to the power "}
    | {"∠": " angle ", "△": " triangle ", "≈": " = "}
    | dict.fromkeys("£€¥₹₱₦", "$")
)


@dataclass(frozen=True)
class Segment:
    """A piece of a story: one quantity, or the words between two."""

    text: str  # exactly as typed
    index: int | None = None  # of its placeholder, if it is a quantity


@dataclass(frozen=True)
class Story:
    """A text with the quantities that were read from it. `mask` makes one."""

    text: str
    quantities: tuple[Quantity, ...]
    for_syllabus: bool = True  # see `mask`

    def read_again(self, *, for_syllabus: bool) -> "Story":
        """The story for another kind of model. Corrections stay, if both read the same numbers."""
        if for_syllabus == self.for_syllabus:
            return self
        other = read_quantities(self.text, for_syllabus=for_syllabus)
        if other == read_quantities(self.text, for_syllabus=self.for_syllabus):
            return replace(self, for_syllabus=for_syllabus)
        return mask(self.text, for_syllabus=for_syllabus)

    def as_typed(self, index: int) -> str:
        """The words of the quantity that the placeholder with this index stands for."""
        return self.text[self.quantities[index].start : self.quantities[index].end]

    @cached_property
    def numbers(self) -> tuple[Fraction, ...]:
        """The values of n0, n1, … in order."""
        return tuple(quantity.value for quantity in self.quantities)

    @cached_property
    def clock_times(self) -> tuple[Fraction, ...]:
        """The values of those quantities that are times of day."""
        return tuple(quantity.value for quantity in self.quantities if quantity.is_clock_time)

    def read_value(self, typed: str) -> Fraction:
        """A correction or an answer as a person types it: `3/4`, `£60`, `12 cm` or `5:00 pm`."""
        time = read_clock_time(typed, self.clock_times) if self.clock_times else None
        return read_number(number_in(typed.strip())) if time is None else time

    def segments(self) -> Iterator[Segment]:
        """The whole text in order, cut at each quantity."""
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
        notes = []
        for index, quantity in enumerate(self.quantities):
            note = quantity.note
            if quantity.is_clock_time:
                time = f"{clock_face(quantity.value, 'noon')}, counted in minutes after midnight"
                note = f"{time}, {note}" if note else time
            if note:
                notes.append(f"n{index} is {exact(quantity.value)}: {note}.")
        if self.rounding:
            notes.append(f"Values are rounded as the story asks ({self.rounding.words}).")
        return notes

    @cached_property
    def rounding(self) -> Rounding | None:
        """The story's instruction to round the answer, if it has one."""
        return find_rounding(self.text) if self.for_syllabus else None

    @property
    def has_clock_times(self) -> bool:
        """Whether any of its quantities is a time of day."""
        return bool(self.clock_times)

    def clock_weight(self, equation: Equation) -> Fraction | None:
        """How far an equation's value moves when every clock time moves by a minute.

        That is 1 for a time of day, and 0 for a duration or any other amount. Anything else, as for
        the sum of two times of day, makes no sense.
        """
        if not self.has_clock_times:
            return Fraction(0)
        later = [q.value + 1 if q.is_clock_time else q.value for q in self.quantities]
        before, after = evaluate(equation, self.numbers), evaluate(equation, later)
        return None if before is None or after is None else after - before

    def finish(self, equation: Equation, value: Fraction) -> Fraction:
        """An equation's value as the story asks for it: within one day, or rounded."""
        if self.has_clock_times and self.clock_weight(equation) == 1:
            return value % DAY
        return self.rounding.apply(value) if self.rounding else value

    @cached_property
    def prompt(self) -> str:
        """What the models read: the masked text in plain letters, with no digits of its own.

        A proper fraction is announced, for "eats n1 of them" reads alike for 3 and for 1/3.
        """
        marked = ""
        for segment in self.segments():
            marked += segment.text.replace(_GAP, " ") if segment.index is None else _GAP
        first, *rest = map(_in_letters, without_markup(marked).text.split(_GAP))
        prompt = first
        for index, following in enumerate(rest):
            prompt += f" {self._announced(index)} {following}"
        return re.sub(r" (?=[.,?!;:]|-\w|'s\b|n't\b)", "", " ".join(prompt.split()))

    def _announced(self, index: int) -> str:
        """A placeholder, with the words that tell the model what kind of quantity it is."""
        quantity = self.quantities[index]
        if quantity.is_clock_time:
            return f"n{index} {'am' if quantity.value < HALF_DAY else 'pm'}"
        is_decimal = re.search("[.,]", self.as_typed(index))
        is_a_part = not is_decimal or self.text[quantity.end :].startswith(" of ")
        hint = "fraction" if is_a_part and 0 < quantity.value < 1 else ""
        return f"{hint} n{index}{quantity.after}"

    @cached_property
    def constants(self) -> tuple[Constant, ...]:
        """The numbers that its words imply, such as 7 for the days of a week."""
        return implied_constants(self.prompt)


def mask(
    text: str,
    corrections: Mapping[int, Fraction | None] | None = None,
    *,
    for_syllabus: bool = True,
) -> Story:
    """Read the numbers of a text, and return it as a `Story`.

    `corrections` gives the K-th quantity another value, or None to ignore it. `for_syllabus` is
    false for a model that was not trained on times of day, ratios and instructions to round.
    """
    if not text.strip():
        raise InputError("The story is empty. Type a word problem with its question.")
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"The story is too long: {len(text):,} characters, and the limit is "
            f"{MAX_CHARACTERS:,}. Nothing was cut; shorten it."
        )
    quantities = []
    for index, quantity in enumerate(read_quantities(text, for_syllabus=for_syllabus)):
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
    return Story(text, tuple(quantities), for_syllabus)


def _in_letters(text: str) -> str:
    """T5 knows few characters beyond ASCII, and would take a stray numeral for a placeholder."""
    text = re.sub(r"\b([ckm]?m|ft|in|yd)\^?2\b", r"\1²", text)
    text = re.sub(r"\b([ckm]?m|ft|in|yd)\^?3\b", r"\1³", text)
    text = unicodedata.normalize("NFKD", text.translate(_SPELLED_OUT))
    if not text.isascii():
        text = "".join(c for c in text if unicodedata.category(c) not in ("Mn", "Cf", "Cs", "So"))
    text = re.sub(r"\b([1-9]|10)(?:st|nd|rd|th)\b", lambda m: ORDINALS[int(m[1]) - 1], text)
    text = re.sub(r"\b\d+(?:st|nd|rd|th)\b", "next", text)
    return re.sub(r"\d+(?:[.,:/⁄]\d+)*", " some ", text)
