"""Answer keys as people write them: a letter, an option's text, its value, or its place."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ..notation.characters import check_length
from ..notation.option_lists import numbered_options
from ..notation.option_values import option_value
from ..options import MAX_CHARACTERS, Option, nearest
from .problems import MathQAProblem

_LETTER = re.compile(r"(?:option )?\(?([a-z])(?: ?[).:](?:\s.*|\d.*)?)?", re.DOTALL)
_NUMBER_LABEL = re.compile(r"option \(?(\d\d?)\)?|[(\[]?(\d\d?)(?:[)\]].*|\.\s.*)", re.DOTALL)


def with_answer(problem: MathQAProblem, given: str) -> MathQAProblem:
    """The problem with its answer, if `given` names an option or, without options, is a number."""
    check_length(given, MAX_CHARACTERS, "answer")
    if not problem.options:
        is_number = option_value(given) is not None
        return replace(problem, correct=None, written_answer=given if is_number else "")
    option = _named(given, problem)
    if numbered_options(problem.written_options):
        option = _numbered(given, problem.options, by_value=option)
    return replace(problem, correct=option.letter if option else None)


def _numbered(given: str, options: Sequence[Option], by_value: Option | None) -> Option | None:
    """Among numbered options, `(2)` is the second. So is `2`, unless an option has that value."""
    given = given.strip().lower()
    label = _NUMBER_LABEL.fullmatch(given)
    if not label and by_value:
        return by_value
    number = (label[1] or label[2]) if label else given
    return {str(place): option for place, option in enumerate(options, start=1)}.get(number)


def _named(given: str, problem: MathQAProblem) -> Option | None:
    """The option that `given` names: by its letter, else by its text, else by its value."""
    given = given.strip().lower()
    if not given:
        return None
    options = problem.options
    lettered = _LETTER.fullmatch(given)
    named = [option for option in options if lettered and option.letter == lettered[1]]
    named += [option for option in options if option.text.lower() == given]
    if named:
        return named[0]
    value = option_value(given, problem.text)
    match = None if value is None else nearest(value, options)
    if match and (match.error < 1e-9 or (match.close and match.matches == 1)):
        return match.option
    return None


def first_position(
    name: str, problems: Sequence[MathQAProblem], given: Sequence[str]
) -> int | None:
    """If the answers `given` are the options' places, the number of the first place: 0 or 1.

    Returns None if they are not places. Raises `InputError` if the file `name` allows both counts.
    """
    filled = [text for text in given if text]
    if not filled or not all(re.fullmatch("1?[0-9]", text) for text in filled):
        return None
    pairs = [(problem, text) for problem, text in zip(problems, given, strict=True) if text]
    if any(int(text) > len(problem.options) for problem, text in pairs):
        return None
    read_as_values = sum(_named(text, problem) is not None for problem, text in pairs)
    if read_as_values >= len(pairs) / 2:
        return None
    from_zero = "0" in filled
    if not from_zero and all(numbered_options(problem.written_options) for problem in problems):
        return 1  # as their labels say
    from_one = any(int(text) == len(problem.options) for problem, text in pairs)
    if from_zero == from_one:
        raise InputError(
            f"The answers of {name} seem to be the options' places, but do not show whether they "
            "count from 0 or from 1. Write them as letters."
        )
    return 1 if from_one else 0
