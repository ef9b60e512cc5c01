"""English number words: patterns that find them, and their values."""

import re
from fractions import Fraction

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
SMALL = _SMALL.split()
_VALUES = (
    {word: value for value, word in enumerate(SMALL)}
    | {word: 20 + 10 * place for place, word in enumerate(_TENS.split())}
    | {"a": 1, "an": 1, "fourty": 40}
)
SCALES = {
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "lac": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
}
SCALE = "|".join(SCALES)
SCALE_LETTERS = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "cr": 10**7}
MULTIPLES = {"twice": 2, "double": 2, "thrice": 3, "triple": 3}
ORDINALS = (
    *("first", "second", "third", "fourth", "fifth"),
    *("sixth", "seventh", "eighth", "ninth", "tenth"),
)
_PARTS = {word: place for place, word in enumerate(ORDINALS, 1) if place > 2} | {
    "half": 2,
    "halve": 2,
    "quarter": 4,
    "eleventh": 11,
    "twelfth": 12,
    "fifteenth": 15,
    "sixteenth": 16,
    "twentieth": 20,
    "hundredth": 100,
    "thousandth": 1000,
}

ONES = "|".join(SMALL[1:10])
TENS = "|".join([*_TENS.split(), "fourty"])
ORDINAL = f"(?:{'|'.join(ORDINALS)})"
PART = f"(?:{'|'.join(_PARTS)})s?"
BELOW_100 = rf"(?:(?:{TENS})(?:[-\s](?:{ONES})\b)?|{'|'.join(reversed(SMALL))})\b"
_JOIN = r"(?:\s+and\s+|[-\s])"
_BELOW_1000 = (
    rf"(?:(?:(?:{BELOW_100}|a)[-\s])?hundred\b(?:{_JOIN}{BELOW_100}(?![-\s]hundred))?"
    rf"|{BELOW_100})"
)
CARDINAL = (
    rf"(?:(?:{_BELOW_1000}|a)\s+million\b(?:,?{_JOIN}(?={BELOW_100}))?)?"
    rf"(?:(?:{_BELOW_1000}|a)\s+thousand\b(?:,?{_JOIN}{_BELOW_1000}(?!\s+thousand))?"
    rf"|{_BELOW_1000})|a\s+(?:million|billion|lakh|crore)"
)


def cardinal(phrase: str) -> int:
    """The value of lower-case words that `CARDINAL` matched."""
    total = group = 0
    for word in re.findall("[a-z]+", phrase):
        if word == "hundred":
            group = (group or 1) * 100
        elif word in SCALES:
            total, group = total + group * SCALES[word], 0
        elif word != "and":
            group += _VALUES[word]
    return total + group


def fraction(count: str, part: str) -> Fraction:
    """The value of "two" and "thirds"."""
    return Fraction(cardinal(count), _PARTS[part.removesuffix("s")])


def spell(number: int) -> str:
    """A number from 0 to 99 in words."""
    if number < len(SMALL):
        return SMALL[number]
    tens, ones = divmod(number, 10)
    return _TENS.split()[tens - 2] + (f"-{SMALL[ones]}" if ones else "")
