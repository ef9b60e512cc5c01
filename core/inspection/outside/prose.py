r"""Taking the answer from a model's prose.

The rule: what follows the last `####`, as in GSM8K; or else what is in the last `\boxed{}`; or else
the last number in the text.
"""

import re
from typing import NamedTuple

_BOXED = re.compile(r"\\boxed\s*\{((?:[^{}]|\{[^{}]*\})*)\}")
_LATEX_FRACTION = re.compile(r"\\[dt]?frac\s*\{\s*(-?\d+)\s*\}\s*\{\s*(\d+)\s*\}")
_LATEX_TEXT = re.compile(r"\\(?:text|math)[a-z]*\s*\{([^{}]*)\}")
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}+[.,:]?(?!\S)")
_NUMBER = re.compile(
    r"""(?P<minus> (?<![\w)%]) [-−] [$€£]? )?  # not the minus of 5-3
    (?: (?P<grouped> \d{1,3} (?:,\d{3})+ (?!\d) (?:\.\d+)? )
      | (?P<fraction> (?:\d+\ )? \d+/\d+ )
      | (?P<plain> \d+ (?:[.,]\d+)? | (?<![\w.]) \.\d+ ) )""",
    re.VERBOSE,
)


class ProseAnswer(NamedTuple):
    """The answer in a model's prose, and the step of the rule that found it."""

    text: str  # empty if there is none
    source: str  # words that finish "The answer is …"


def marked_answer(output: str) -> ProseAnswer | None:
    r"""What the model itself marked as its answer, by `####` or `\boxed{}`, without its LaTeX."""
    lines = output.rpartition("####")[2].strip().splitlines() if "####" in output else []
    boxes = _BOXED.findall(output)
    # In Markdown, #### begins a heading. A heading begins with a word, and has text below it.
    is_a_heading = len(lines) > 1 and re.match(r"\W*(?:\d\. )?[^\W\d]{2}", lines[0])
    if lines and not is_a_heading:
        return ProseAnswer(_without_latex(lines[0]), "what follows ####")
    if boxes:
        return ProseAnswer(_without_latex(boxes[-1]), r"what is in \boxed{}")
    return None


def final_number(output: str) -> ProseAnswer:
    """The number that a model's prose gives as its answer, written with a decimal point."""
    marked = marked_answer(output)
    if marked:
        numbers = _numbers_in(marked.text.rpartition("=")[2])
        return ProseAnswer(numbers[0] if numbers else "", marked.source)
    numbers = _numbers_in(_without_latex(output))
    return ProseAnswer(numbers[-1] if numbers else "", "the last number")


def named_number(output: str) -> str:
    """The number after the last "answer" in a model's prose, if it marks none; or else ""."""
    if marked_answer(output):
        return ""
    *before, rest = re.split(r"(?i)(?<!</)\banswer\b", output)
    numbers = _numbers_in(_without_latex(rest)) if before else []
    return numbers[0] if numbers else ""


def is_prose(text: str) -> bool:
    """Whether a text has a word or a marked answer, and so is more than a number or a formula."""
    return bool(_WORD.search(text) or marked_answer(text))


def _without_latex(text: str) -> str:
    text = re.sub(r"(?<=\d)(?=\\[dt]?frac)", " ", text)  # 2\frac{1}{2} is 2 1/2
    text = _LATEX_TEXT.sub(r"\1", _LATEX_FRACTION.sub(r"\1/\2", text))
    return re.sub(r"\\[!,]", "", text).replace("{,}", ",").replace("\\$", "$").strip()


def _numbers_in(text: str) -> list[str]:
    numbers = []
    for found in _NUMBER.finditer(text):
        sign = "-" if found["minus"] else ""
        if found["grouped"]:
            numbers.append(sign + found["grouped"].replace(",", ""))
        else:
            numbers.append(sign + (found["fraction"] or found["plain"].replace(",", ".")))
    return numbers
