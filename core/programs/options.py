"""Multiple-choice options: splitting them, reading their values, and matching a value to them.

An option's value is that of its first expression, whatever currency or unit stands around it.
A percentage is its number (25 % is 25), as MathQA's programs compute it; a ratio is a quotient.
"""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from string import ascii_lowercase

from ..errors import InputError
from . import arithmetic as calc
from .arithmetic import Value
from .text import SUPERSCRIPTS, in_ascii_digits

TOLERANCE = 0.01  # a value matches an option within this share of the larger of the two
MAX_CHARACTERS = 2_000

_SIGNS = str.maketrans("–−—×∗÷⁄\\[]∏", "---**///()π")
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|[a-z]+|\S")
_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: number for number, word in enumerate(_WORDS.split())}
_NONE = re.compile(r"\W*none\b(?! of (?!the))|\W*(?:non|no one) of the")
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"^\(? ?[a-e] ?[).:] ?(?=.*\d)", ""),  # the label, written twice
        (r"\b(?:rs|re|s|inr|usd)\b ?[.:]?|\brs(?=\d)|[$€£₹â]|/ ?-\s*$", " "),
        (r"^\s*(\d{1,3}) , (\d{3})(?!\d)(?=,| ?[^\d ]|$)", r"\1\2"),
        (r"(?<=\d) ?, ?(?=\d\d,\d{3}\b)|(?<=\d),(?=\d{3}\b)|(?<=\d)[\u202f\u2009](?=\d{3})", ""),
        (r"(?<=\d) , (?=000)", ""),
        (r"(?<=\d) \. (?=\d)", "."),
        (r"(?<![\w.] )(?<![\w.])\. ?(?=\d)|(?<=^ )\.(?=\d)", "0."),
        (r"(?<=\d)(?: ?e ?([-+]) ?|e)(?=\d)", r"*10^\1"),
        (r"\bsqrt|\b(?:square )?root(?: of)?\b", "√"),
        (r"(?<![a-z])pi\b", "π"),
        (r"(?<=\d) ?x ?(?=\d)", "*"),
        (r"(\d+)(?: +| *\( *)(\d+) ?/ ?(\d+)(?![\d.])(?: *\))?", r"(\1+\2/\3)"),  # mixed numbers
        (r"^\s*(\d+) ?: ?(00\b|[0-5]\d(?= ?[ap] ?\.? ?m\b))", r"(\1+\2/60)"),  # a time of day
        (r"^\s*(\d+) ?(?:hr|hour|h)s?\b\.? ?(?:and )?(\d+) ?min\w*", r"(\1+\2/60)"),
    )
]


@dataclass(frozen=True)
class Option:
    letter: str
    text: str
    value: Value | None

    @cached_property
    def target(self) -> float | None:
        """The value as a float, for matching."""
        return None if self.value is None else float(self.value)

    @property
    def is_none_of_these(self) -> bool:
        return bool(_NONE.match(self.text.lower()))


@dataclass(frozen=True)
class OptionMatch:
    """The option nearest to a value."""

    option: Option
    error: float  # relative: 0 is exact, 1 is far, and above 1 the signs differ
    matches: int  # how many options of different value lie within the tolerance

    @property
    def close(self) -> bool:
        return self.error <= TOLERANCE


def read_options(written: str | Sequence[str]) -> tuple[Option, ...]:
    """Read ``a ) 1 , b ) 2``, ``A) 1 B) 2``, a list, a printed list, or ``1; 2; 3``."""
    if sum(map(len, written)) > MAX_CHARACTERS:
        raise InputError(f"The options have more than {MAX_CHARACTERS:,} characters.")
    texts = split_options(written)
    if len(texts) > len(ascii_lowercase):
        raise InputError(f"There are {len(texts)} options; the letters a to z name 26 at most.")
    return tuple(
        Option(letter, text, option_value(text))
        for letter, text in zip(ascii_lowercase, texts, strict=False)
    )


def split_options(written: str | Sequence[str]) -> list[str]:
    """Each option's text, without its label."""
    return _split(written) if isinstance(written, str) else _unlabelled(written)


def write_options(options: Sequence[Option]) -> str:
    return " , ".join(f"{option.letter} ) {option.text}" for option in options)


def relative_error(value: float, target: float) -> float:
    return abs(value - target) / (max(abs(value), abs(target)) or 1)


def nearest(value: Value, options: Sequence[Option]) -> OptionMatch | None:
    """The option at the least distance, the first on a tie; None when no option is a number."""
    x = float(value)
    targets = {o.target: o for o in reversed(options) if o.target is not None}
    if not targets:
        return None
    _, _, best = min([(abs(x - target), o.letter, target) for target, o in targets.items()])
    error = relative_error(x, best)
    near = error <= 2 * TOLERANCE
    matches = sum(relative_error(x, target) <= TOLERANCE for target in targets) if near else 0
    return OptionMatch(targets[best], error, matches)


def _label(letter: str) -> str:
    return rf"\(?{letter} ?(?:\)|[.:](?=\s))"


def _split(text: str) -> list[str]:
    text = text.strip()
    if re.fullmatch(r"""\[\s*(['"]).*['"]\s*\]""", text, re.DOTALL):
        return _unlabelled(re.split(r"""['"]\s*,\s*['"]""", text[1:-1].strip()[1:-1]))
    if not (first := re.match(_label("a"), text, re.IGNORECASE)):
        separator = next((s for s in ("\n", ";", "|", ", ") if s in text), ",")
        return [part.strip() for part in text.split(separator) if part.strip()]
    texts, rest = [], text[first.end() :]
    for letter in ascii_lowercase[1:]:
        found = re.search(rf"[,;\n]\s*{_label(letter)}", rest, re.IGNORECASE)
        found = found or re.search(rf"\s{_label(letter)}", rest, re.IGNORECASE)
        if not found or (letter > "e" and rest[: found.start()].strip() in ("", "(")):
            break
        texts.append(rest[: found.start()].strip())
        rest = rest[found.end() :]
    return [*texts, rest.strip()]


def _unlabelled(texts: Sequence[str]) -> list[str]:
    return [
        re.sub(rf"^{_label(ascii_lowercase[k % 26])}", "", text.strip(), flags=re.I).strip()
        for k, text in enumerate(texts)
    ]


def option_value(text: str) -> Value | None:
    """None for an option that is no number: words, an inequality, a ratio of three."""
    if text.isascii() and text.isdigit() and len(text) < calc.MAX_DIGITS:
        return Fraction(text)
    text = in_ascii_digits(text).lower().translate(_SIGNS)
    if (word := text.strip(" .")) in _SPELLED:
        return Fraction(_SPELLED[word])
    text = re.sub(r"[¼-¾⅐-⅞]", lambda m: " " + unicodedata.normalize("NFKC", m[0]), text)
    text = re.sub(r"(?<=[\d)]) ?([⁰¹²³⁴-⁹]+)", lambda m: "^" + m[1].translate(SUPERSCRIPTS), text)
    text = text.replace("⁄", "/")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if _NONE.match(text) or re.search(r"[<>≤≥]|:.*\d\s*:", text):
        return None
    tokens = _TOKEN.findall(text.rpartition("=")[2])
    start = next((i for i, t in enumerate(tokens) if "0" <= t[0] <= "9" or t in "√π"), None)
    if start is None:
        return None
    while start and tokens[start - 1] in "(-":
        start -= 1
    if start and tokens[start - 1] in "/^*+":  # the number belongs to a formula, such as z / 3
        start = start if start == 1 and tokens[0] == "+" else len(tokens)
    try:
        return calc.bounded(_Expression(tokens[start:]).ratio())
    except (ArithmeticError, ValueError, RecursionError):
        return None


class _Expression:
    """Recursive descent over the longest start of the tokens that is arithmetic."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["end", "end", *reversed(tokens)]

    def _operand_at(self, depth: int) -> bool:
        token = self.tokens[-depth]
        return "0" <= token[0] <= "9" or token in "√π(-"

    def _take(self, signs: str, binary: bool = True) -> str:
        if self.tokens[-1] in signs and (not binary or self._operand_at(2)):
            return self.tokens.pop()
        return ""

    def ratio(self) -> Value:
        value = self._sum()
        return value / self._sum() if self._take(":") else value

    def _sum(self) -> Value:
        value = self._product()
        while sign := self._take("+-"):
            value = value + self._product() if sign == "+" else value - self._product()
        return value

    def _product(self) -> Value:
        value = self._power()
        while (sign := self._take("*/")) or self._juxtaposed():
            value = calc.bounded(value / self._power() if sign == "/" else value * self._power())
        return value

    def _juxtaposed(self) -> bool:
        return self.tokens[-1] in "√π" or (self.tokens[-1] == "(" and self._operand_at(2))

    def _power(self) -> Value:
        if sign := self._take("+-"):
            return -self._power() if sign == "-" else self._power()
        value = self._atom()
        if self._take("!", binary=False):
            value = calc.permutations(value, value)
        return calc.power(value, self._power()) if self._take("^") else value

    def _atom(self) -> Value:
        token = self.tokens.pop()
        if token == "(":
            value = self.ratio()
            self._take(")", binary=False)
            return value
        if token == "√":
            return calc.root(self._atom())
        return math.pi if token == "π" else calc.bounded(Fraction(token))
