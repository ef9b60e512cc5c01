"""Instructions such as "round to the nearest tenth". Exact code follows them, not the model."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction

from . import words

_WHOLE = Fraction(1)
_STEPS = {
    "tenth": Fraction(1, 10),
    "hundredth": Fraction(1, 100),
    "thousandth": Fraction(1, 1000),
    "cent": Fraction(1, 100),
    "penny": Fraction(1, 100),
    "ten": Fraction(10),
    "hundred": Fraction(100),
    "thousand": Fraction(1000),
    "million": Fraction(10**6),
}
_INSTRUCTION = re.compile(
    rf"""\bnearest \s+ (?:one[- ])? (?P<step> \d[\d,]{{0,8}}(?:\.\d{{1,4}})? | [a-z]+ )
    | \b(?P<places> [1-6] | {"|".join(words.SMALL[1:7])} ) \s* (?: decimal\s+places? | d\.?\s?p\b )
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_TO_ROUND = re.compile(r"\bround|\bto\s+(?:the\s+)?$", re.IGNORECASE)


@dataclass(frozen=True)
class Rounding:
    """An instruction to round, and its place in a text."""

    start: int
    end: int
    words: str  # such as "nearest tenth" or "2 decimal places"
    step: Fraction

    def apply(self, value: Fraction) -> Fraction:
        """The nearest multiple of the step. A half rounds away from zero, as at school."""
        size = math.floor(abs(value) / self.step + Fraction(1, 2)) * self.step
        return size if value >= 0 else -size


def find_rounding(text: str) -> Rounding | None:
    """The last instruction in a text to round the answer, if there is one."""
    for match in reversed(list(_INSTRUCTION.finditer(text))):
        sentence = re.split(r"[.?!]\s", text[: match.start()])[-1]
        step = _step(match, text)
        if step and _ASKS_TO_ROUND.search(sentence):
            return Rounding(*match.span(), match[0].lower(), step)
    return None


def _step(match: re.Match[str], text: str) -> Fraction | None:
    if match["places"]:
        places = match["places"].lower()
        return Fraction(1, 10 ** (int(places) if places.isdigit() else words.cardinal(places)))
    step = match["step"].lower()
    if step[0].isdigit():
        return Fraction(step.replace(",", ""))
    if step in ("cent", "penny") and not re.search(r"[$£€]|dollar|pound|euro", text):
        return _WHOLE  # the story counts in cents
    if step.removesuffix("s") in _STEPS:
        return _STEPS[step.removesuffix("s")]
    units = (
        r"whole|integer|number|unit|dollar|pound|euro|rupee|percent|per|degree|second|minute|hour"
        r"|day|week|month|year|inch|foot|yard|mile|ounce|gallon|square|cubic|person|[ck]?m|k?g|mm"
        r"|ml|\w*(?:met(?:er|re)|lit(?:er|re)|gram)"
    )
    return _WHOLE if re.fullmatch(f"(?:{units})s?", step) else None  # not "the nearest shop"
