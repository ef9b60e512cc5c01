"""Answer keys as people write them: a letter, an option's text, its value, or its place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ..options import Option, nearest, option_value
from .problems import MathQAProblem

_LETTER = re.compile(r"(?:option )?\(?([a-z])(?: ?[).:](?:\s.*|\d.*)?)?", re.DOTALL)


def with_answer(problem: MathQAProblem, given: str) -> MathQAProblem:
    """The problem with its answer, if `given` names an option or, without options, is a number."""
    if not (options := problem.options):
        is_number = option_value(given) is not None
        return replace(problem, correct=None, written_answer=given if is_number else "")
    option = _named(given, options)
    return replace(problem, correct=option.letter if option else None)


def _named(given: str, options: Sequence[Option]) -> Option | None:
    if not (given := given.strip().lower()):
        return None
    letter = match[1] if (match := _LETTER.fullmatch(given)) else ""
    named = [o for o in options if o.letter == letter]
    if named := named or [o for o in options if o.text.lower() == given]:
        return named[0]
    value = option_value(given)
    found = None if value is None else nearest(value, options)
    sure = found and (found.error < 1e-9 or (found.close and found.matches == 1))
    return found.option if found and sure else None


def first_position(
    name: str, problems: Sequence[MathQAProblem], given: Sequence[str]
) -> int | None:
    """0 or 1, when the answers are the options' places and not their values."""
    filled = [text for text in given if text]
    if not filled or not all(re.fullmatch("1?[0-9]", text) for text in filled):
        return None
    pairs = [(problem.options, text) for problem, text in zip(problems, given, strict=True) if text]
    if any(int(text) > len(options) for options, text in pairs):
        return None
    if 2 * sum(_named(text, options) is None for options, text in pairs) <= len(pairs):
        return None
    from_zero, from_one = "0" in filled, any(int(text) == len(own) for own, text in pairs)
    if from_zero == from_one:
        raise InputError(
            f"The answers of {name} seem to be the options' places, but do not show whether they "
            "count from 0 or from 1. Write them as letters."
        )
    return int(from_one)
