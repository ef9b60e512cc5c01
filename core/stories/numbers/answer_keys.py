"""Answer keys as people write them: a number, with words around it."""

import re

from .words import CARDINAL, PART

_ANSWER = re.compile(
    r"(?P<unknown>[a-z] ?= ?)?(?P<number>[-−]?[$€£]?\d(?:[\d.,/ ]{0,30}\d)?)"
    r"(?P<unit>(?: [a-z][a-z/²³]*){0,2})\.?",
    re.IGNORECASE,
)
_CHANGES_THE_VALUE = re.compile(
    rf"\b(?:{CARDINAL}|{PART}|(?:hundred|thousand)(?:th)?|[a-z]+illion|dozen|lakh|crore|k|pi"
    r"|percent|cent|pence|squared|cubed|or|am|pm)s?\b",
    re.IGNORECASE,
)
_WORKED = "\n#### "  # GSM8K's answers are a worked solution, and then this and the number


def number_in(text: str) -> str:
    """The 7 of `7 pens` or `x = 7`. Other text, such as `7 dozen`, is left as it is."""
    if _WORKED in text:
        return text.rpartition(_WORKED)[2]
    found = _ANSWER.fullmatch(text)
    if not found or not (found["unit"] or found["unknown"]):
        return text
    return text if _CHANGES_THE_VALUE.search(found["unit"]) else found["number"]
