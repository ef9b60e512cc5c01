"""Bringing a problem to MathQA's tokenised form, and reading its numbers.

The data set is lower case, with every word, number and sign set apart: ``rs . 1,200``,
``3 / 4``, ``do n ' t``. Its numbers have no sign, and a fraction is two of them. Text that is
already in that form is left as it is, since the gold programs count its numbers by position.
"""

import re
import unicodedata
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from sys import intern

from ..errors import InputError
from .arithmetic import MAX_DIGITS
from .models.vocabulary import MAX_NUMBERS
from .notation.characters import (
    SUPERSCRIPT,
    SUPERSCRIPTS,
    check_length,
    in_ascii_digits,
    with_slashes,
)
from .notation.latex import plain_text

MAX_WORDS = 500
MAX_CHARACTERS = 5_000

_NUMBER = re.compile(r"[0-9]+(?:,[0-9]+)*(?:\.[0-9]+)?")
_TOKEN = re.compile(rf"{_NUMBER.pattern}|[^\W\d_¼-¾²³¹]+|_+|\S")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}(?:,[0-9]{2,3})*,[0-9]{3}(?:\.[0-9]+)?")
_SIGNS = str.maketrans("’‘–−—×∗÷⁄“”", "''---**//\"\"")
_EXPONENT = re.compile(rf"(?<=[\d)]){SUPERSCRIPT}+")
_UNITS = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_CARDINAL = f"(?:{'|'.join(f'{_UNITS} {_TEENS} {_TENS}'.split())})\\b"
_SCALE = r"(?:hundred|thousand|million)\b"
_SPELLED = re.compile(rf"\b{_CARDINAL}(?:[ -]{_SCALE}(?: and(?= {_CARDINAL}))?|[ -]{_CARDINAL})*")


@dataclass(frozen=True)
class Reading:
    """A problem as the models read it: its tokens, and which of them are numbers."""

    tokens: tuple[str, ...]
    positions: tuple[int, ...]  # of each number among the tokens
    notes: tuple[str, ...] = ()  # choices that a person might have made otherwise

    @cached_property
    def numbers(self) -> tuple[Fraction, ...]:
        """The values of n0, n1, …"""
        return tuple(Fraction(self.tokens[i].replace(",", "")) for i in self.positions)

    @property
    def text(self) -> str:
        """The tokens, with a space between them."""
        return " ".join(self.tokens)

    @property
    def spans(self) -> list[tuple[int, int]]:
        """Where each number starts and ends in `text`."""
        return [number.span() for number in _NUMBER.finditer(self.text)]

    @cached_property
    def wording(self) -> tuple[str, ...]:
        """The words, with `N` for every number and one spelling of each sign."""
        return tuple(map(intern, without_numbers(self.text).translate(_SIGNS).split()))

    @property
    def masked(self) -> tuple[str, ...]:
        """What the networks read: the wording, with `n0`, `n1`, … for the numbers."""
        words = list(self.wording)
        for k, position in enumerate(self.positions):
            words[position] = f"n{min(k, MAX_NUMBERS - 1)}"
        return tuple(words)


def without_numbers(text: str) -> str:
    """The text with `N` in place of each number."""
    return _NUMBER.sub("N", text)


def read(text: str) -> Reading:
    """Tokenise a problem and find its numbers. Raises `InputError` if it is empty or too long."""
    check_length(text, MAX_CHARACTERS, "problem")
    notes: list[str] = []
    tokens = text.split() if _is_tokenised(text) else _tokenise(text, notes)
    if not tokens:
        raise InputError("The problem is empty. Type a question with its numbers.")
    if len(tokens) > MAX_WORDS:
        raise InputError(f"The problem has {len(tokens):,} words and signs; {MAX_WORDS} fit.")
    positions = [i for i, token in enumerate(tokens) if "0" <= token[0] <= "9"]
    if any(len(tokens[i]) > MAX_DIGITS for i in positions):
        raise InputError(f"The problem has a number of more than {MAX_DIGITS} digits.")
    return Reading(tuple(map(intern, tokens)), tuple(positions), tuple(notes))


def _is_tokenised(text: str) -> bool:
    """Whether a text is in the data set's form already."""
    tokens = text.split()
    return (
        text == text.lower()
        and tokens == _TOKEN.findall(text)
        and any(token in (".", ",", "?", ":") for token in tokens)
        and all(token.count(",") < 2 for token in tokens)
    )


def _tokenise(text: str, notes: list[str]) -> list[str]:
    """Split ordinary English into MathQA's tokens. Doubtful choices are added to `notes`."""
    text = in_ascii_digits(unicodedata.normalize("NFC", plain_text(text)).lower())
    text = re.sub(r"[\u200b-\u200d\ufeff\xad]", "", text)  # invisible characters
    text = re.sub(r"(?<=\d)[\u202f\u2009\xa0](?=\d{3}\b)", "", text)  # the space in 250 000
    text = with_slashes(text, " {} ")
    text = _EXPONENT.sub(lambda match: f"^{match[0].translate(SUPERSCRIPTS)} ", text)
    text = re.sub(r"(?<![\w.)])\.(?=\d)", "0.", text)  # .80 is 0.80
    # The data set writes quotation marks as `` and '', and splits "don't" and "cannot".
    text = re.sub(r'(?<!\S)"(?=\S)', "``", text).replace('"', "''")
    text = re.sub(r"(?<=[a-z])n't\b", " n't", text).replace("cannot", "can not")
    text = _NUMBER.sub(lambda match: _commas(match, notes), text)
    # The models know small number words, and have constants for them.
    smallest = 13 if re.search(r"\d", text) else 2
    text = _SPELLED.sub(lambda match: _in_digits(match[0], smallest, notes), text)
    return _TOKEN.findall(text)


def _commas(match: re.Match[str], notes: list[str]) -> str:
    """Tell thousands (1,250) from a list (4,8,15), a point (2,3) and a decimal comma (1,5)."""
    written, before = match[0], match.string[: match.start()].rstrip()
    if "," not in written or _GROUPED.fullmatch(written):
        return written
    unit_follows = re.match(r" ?(?!and\b|or\b)[a-z%€]", match.string[match.end() :])
    if re.fullmatch(r"\d+,\d\d?", written) and unit_follows and not before.endswith((",", "(")):
        notes.append(f"{written} was read as the decimal {written.replace(',', '.')}.")
        return written.replace(",", ".")
    notes.append(f"{written} was read as a list of numbers.")
    return written.replace(",", " , ")


def _in_digits(words: str, smallest: int, notes: list[str]) -> str:
    """Number words as digits, unless their value is below `smallest`."""
    from text_to_num import text2num  # type: ignore[import-untyped, unused-ignore]

    try:
        value = text2num(words, "en")
    except ValueError:
        return words
    if value < smallest:
        return words
    notes.append(f"“{words}” was read as {value}.")
    return str(value)
