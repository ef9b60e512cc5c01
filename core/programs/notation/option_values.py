"""Reading the value of an option.

An option's value is that of its first expression, whatever currency or unit stands around it.
A percentage is its number (25 % is 25), as MathQA's programs compute it; a ratio is a quotient.
A scale word multiplies: `1.2 million` is 1,200,000. But if the problem itself counts in millions,
so do its programs, and the word is then only a unit.
"""

import math
import re
from fractions import Fraction

from .. import arithmetic
from ..arithmetic import Value, bounded
from .characters import SUPERSCRIPT, SUPERSCRIPTS, in_ascii_digits, with_slashes
from .latex import plain_formula

NONE_OF_THESE = re.compile(r"\W*none\b(?! of (?!the))|\W*(?:non|no one) of the")

_SIGNS = str.maketrans("–−—×∗÷⁄\\[]∏", "---**///()π")
_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|[a-z]+|\S")
_SCALES: dict[str, int | Fraction] = {
    "hundred": 100,
    "thousand": 10**3,
    "lakh": 10**5,
    "million": 10**6,
    "crore": 10**7,
    "billion": 10**9,
    "trillion": 10**12,
    "hundredth": Fraction(1, 100),
    "thousandth": Fraction(1, 10**3),
    "millionth": Fraction(1, 10**6),
}
_SCALE_SPELLINGS = {"lac": "lakh", "cr": "crore", "mn": "million", "bn": "billion"}
_SCALE_WORD = re.compile(rf"(?<![a-z])({'|'.join([*_SCALES, *_SCALE_SPELLINGS])})s?\b")
_MONEY_LETTER = re.compile(r"[$€£₹]([\d.,]+)([kmb])\b")  # alone, `5m` is metres
_MONEY_SCALES = {"k": "thousand", "m": "million", "b": "billion"}
_ONLY_WORDS = re.compile(r"[a-z][a-z -]{2,200}")
_EXPONENT = re.compile(rf"(?<=[\d)]) ?({SUPERSCRIPT}+)")
_INEQUALITY_OR_LONG_RATIO = re.compile(r"[<>≤≥]|:.*\d\s*:")
# Each pattern is replaced in turn. Together they leave plain arithmetic, with words around it.
_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        # A label that is written twice, or out of turn: `c ) c ) 17`, `(4) 17`.
        (r"^\(?\d\d?\) +(?=[$€£₹]?\d)", ""),
        (r"^\(? ?[a-e] ?[).:] ?(?=.*\d)", ""),
        # Currencies: `rs . 75 / -`.
        (r"\b(?:rs|re|s|inr|usd)\b ?[.:]?|\brs(?=\d)|[$€£₹â]|/ ?-\s*$", " "),
        # Thousands: `1 , 250`, `1,00,000`, `40 , 000`.
        (r"^\s*(\d{1,3}) , (\d{3})(?!\d)(?=,| ?[^\d ]|$)", r"\1\2"),
        (r"(?<=\d) ?, ?(?=\d\d,\d{3}\b)|(?<=\d),(?=\d{3}\b)|(?<=\d)[\u202f\u2009](?=\d{3})", ""),
        (r"(?<=\d) , (?=000)", ""),
        # Decimals: `2 . 5`, `.25`, `1.5 e - 3`.
        (r"(?<=\d) \. (?=\d)", "."),
        (r"(?<![\w.] )(?<![\w.])\. ?(?=\d)|(?<=^ )\.(?=\d)", "0."),
        (r"(?<=\d)(?: ?e ?([-+]) ?|e)(?=\d)", r"*10^\1"),
        # Signs that are written in letters.
        (r"\bsqrt|\b(?:square )?root(?: of)?\b", "√"),
        (r"(?<![a-z])pi\b", "π"),
        (r"(?<=\d) ?x ?(?=\d)", "*"),
        # Mixed numbers: `33 1 / 3`, `14 ( 2 / 7 )`.
        (r"(\d+)(?: +| *\( *)(\d+) ?/ ?(\d+)(?![\d.])(?: *\))?", r"(\1+\2/\3)"),
        # Times, in hours: `10 : 30 am`, `2 hours 15 min`.
        (r"^\s*(\d+) ?: ?(00\b|[0-5]\d(?= ?[ap] ?\.? ?m\b))", r"(\1+\2/60)"),
        (r"^\s*(\d+) ?(?:hr|hour|h)s?\b\.? ?(?:and )?(\d+) ?min\w*", r"(\1+\2/60)"),
    )
]


def option_value(text: str, problem: str = "") -> Value | None:
    """The value of an option's text. None if it is words, an inequality or a ratio of three.

    `problem` is the text of the question. A scale word that it has too is read as a unit.
    """
    if text.isascii() and text.isdigit() and len(text) < arithmetic.MAX_DIGITS:
        return Fraction(text)  # most options are plain whole numbers
    text = in_ascii_digits(plain_formula(text)).lower().translate(_SIGNS)
    if _SCALE_WORD.search(text) or _MONEY_LETTER.search(text):
        units = _SCALE_WORD.findall(_with_standard_scales(problem.lower()))
        text = _with_standard_scales(text)
        text = _SCALE_WORD.sub(lambda word: "" if word[1] in units else word[0], text)
    if _ONLY_WORDS.fullmatch(text.strip(" .")):
        text = _in_digits(text.strip(" ."))
    text = with_slashes(text, " {}")
    text = _EXPONENT.sub(lambda match: "^" + match[1].translate(SUPERSCRIPTS), text)
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if NONE_OF_THESE.match(text) or _INEQUALITY_OR_LONG_RATIO.search(text):
        return None
    after_equals_sign = text.rpartition("=")[2]
    tokens = _from_first_number(_TOKEN.findall(after_equals_sign))
    try:
        return bounded(_Expression(tokens).ratio()) if tokens else None
    except (ArithmeticError, ValueError, RecursionError):
        return None


def _with_standard_scales(text: str) -> str:
    """With one spelling of each scale word: `lakh` for `lacs`, and `$5 thousand` for `$5k`."""
    text = _MONEY_LETTER.sub(lambda match: f"{match[1]} {_MONEY_SCALES[match[2]]}", text)
    return _SCALE_WORD.sub(lambda word: _SCALE_SPELLINGS.get(word[1], word[1]), text)


def _in_digits(words: str) -> str:
    """`twenty-five` as `25`. Words that are not one number stay as they are."""
    from text_to_num import text2num  # type: ignore[import-untyped, unused-ignore]

    try:
        return str(text2num(words, "en"))
    except ValueError:
        return words


def _starts_number(token: str) -> bool:
    return "0" <= token[0] <= "9" or token in ("√", "π")


def _from_first_number(tokens: list[str]) -> list[str]:
    """The tokens from where the first expression starts; none if there is no such place."""
    start = next((i for i, token in enumerate(tokens) if _starts_number(token)), None)
    if start is None:
        return []
    while start > 0 and tokens[start - 1] in ("(", "-"):
        start -= 1
    before = tokens[:start]
    if before and before != ["+"] and before[-1] in ("/", "^", "*", "+"):
        return []  # the number belongs to a formula, such as z / 3
    return tokens[start:]


class _Expression:
    """A recursive descent parser, with a method for each level of precedence.

    It reads tokens for as long as they are arithmetic, and ignores the rest, such as a unit.
    """

    def __init__(self, tokens: list[str]) -> None:
        self.stack = ["end", "end", *reversed(tokens)]  # the next token is on top

    def _operand_follows(self) -> bool:
        """Whether the token after the next one starts an operand."""
        return _starts_number(self.stack[-2]) or self.stack[-2] in ("(", "-")

    def _take(self, *signs: str) -> str:
        """Remove and return the next token if it is one of `signs`. Else return ""."""
        return self.stack.pop() if self.stack[-1] in signs else ""

    def _take_operator(self, *signs: str) -> str:
        """Like `_take`, but only before an operand: the `/` of `60 km / hr` is no operator."""
        return self._take(*signs) if self._operand_follows() else ""

    def ratio(self) -> Value:
        """The value of the whole expression, which may be a ratio of two sums."""
        value = self._scaled()
        return value / self._scaled() if self._take_operator(":") else value

    def _scaled(self) -> Value:
        """A sum with scale words: `1 1/2 million`, `5 hundred thousand`, `2 lakh 5 thousand`."""
        value, has_scale = self._sum(), self.stack[-1] in _SCALES
        while self.stack[-1] in _SCALES:
            value *= _SCALES[self.stack.pop()]
        if has_scale and _starts_number(self.stack[-1]):
            value += self._scaled()
        return value

    def _sum(self) -> Value:
        value = self._product()
        while True:
            if self._take_operator("+"):
                value += self._product()
            elif self._take_operator("-"):
                value -= self._product()
            else:
                return value

    def _product(self) -> Value:
        value = self._power()
        while True:
            if self._take_operator("/"):
                value = bounded(value / self._power())
            elif self._take_operator("*") or self._factor_follows():
                value = bounded(value * self._power())
            else:
                return value

    def _factor_follows(self) -> bool:
        """Whether a product goes on without a sign, as in `3 √ 2`, `16 π` or `2 (4 - 1)`."""
        return self.stack[-1] in ("√", "π") or (self.stack[-1] == "(" and self._operand_follows())

    def _power(self) -> Value:
        if self._take_operator("-"):
            return -self._power()
        if self._take_operator("+"):
            return self._power()
        value = self._atom()
        if self._take("!"):
            value = arithmetic.factorial(value)
        return arithmetic.power(value, self._power()) if self._take_operator("^") else value

    def _atom(self) -> Value:
        token = self.stack.pop()
        if token == "(":
            value = self.ratio()
            self._take(")")
            return value
        if token == "√":
            return arithmetic.root(self._atom())
        return math.pi if token == "π" else bounded(Fraction(token))
