"""Answer keys as people write them: a number, with words around it."""

import re

from ...data.markup import without_markup
from .words import CARDINAL, PART

_ANSWER = re.compile(
    r"(?P<unknown>[a-z] ?= ?)?(?P<number>[-−]?[$€£]?\d(?:[\d.,/ ]{0,30}\d)?)"
    r"(?P<unit>(?: [a-z][a-z/²³]*){0,2}| ?\([^()]{1,60}\))\.?",
    re.IGNORECASE,
)
_CHANGES_THE_VALUE = re.compile(
    rf"\b(?:{CARDINAL}|{PART}|(?:hundred|thousand)(?:th)?|[a-z]+illion|dozen|lakh|crore|k|pi"
    r"|percent|cent|pence|squared|cubed|or|am|pm)s?\b",
    re.IGNORECASE,
)
_WORKED = "####"  # GSM8K's answers are a worked solution, and then this and the number
_BOXED = re.compile(r"\\boxed\{((?:[^{}]|\{[^{}]*\})*)\}")


def number_in(text: str) -> str:
    """The 7 of `7 pens`, `7 (pens)`, `x = 7`, `… #### 7` or `\\boxed{7}`.

    Other text, such as `7 dozen`, is left as it is.
    """
    if _WORKED in text:
        text = text.rpartition(_WORKED)[2].strip()
    boxed = _BOXED.findall(text)
    text = re.sub(" +", " ", without_markup(boxed[-1] if boxed else text).text)
    found = _ANSWER.fullmatch(text)
    if not found or not (found["unit"] or found["unknown"]):
        return text
    is_named_in_brackets = found["unit"].endswith(")")  # as in "25 (cents)": the number stands
    if _CHANGES_THE_VALUE.search(found["unit"]) and not is_named_in_brackets:
        return text
    return found["number"]
