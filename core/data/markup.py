"""Text pasted from a web page or a LaTeX file, as a person would see it.

`Ann&#39;s $2\\frac{1}{2}$ cups` becomes `Ann's 2 1/2 cups`. Each character remembers where it came
from, so that a number found in the plain text can be marked in the text as it was typed.
"""

import html
import re
from dataclasses import dataclass
from itertools import pairwise

_COMMANDS = {
    "times": "×",
    "div": "÷",
    "cdot": "×",
    "pi": "π",
    "circ": "°",
    "degree": "°",
    "approx": "≈",
    "sqrt": "√",
    "angle": "angle",
    "triangle": "triangle",
    "left": "",
    "right": "",
}
_MARKUP = re.compile(
    rf"""
      (?P<entity> &(?:\#\d{{1,7}}|\#x[0-9a-fA-F]{{1,6}}|[a-zA-Z][a-zA-Z0-9]{{1,10}}); )
    | \\[dt]?frac \s* (?P<top>\{{\s*-?\d+\s*\}}|\d) \s* (?P<bottom>\{{\s*\d+\s*\}}|\d)
    | (?P<comma> \{{,\}} | ,\\! | (?<=\d)\\,(?=\d{{3}}\b) )
    | \\(?:text|textbf|mathrm|mbox) \{{ (?P<words>[^{{}}\d]*) \}}
    | \\(?P<escaped> [$%&\#] )
    | \^?\{{?\\(?P<command> {"|".join(_COMMANDS)} )\b (?:(?<=circ)\}})?
    | (?P<space> \\[ ,;:!] )
    | \\[()\[\]]
    """,
    re.VERBOSE,
)
# Dollar signs are LaTeX's only around a formula: "$5 and $6" is money.
_FORMULA = re.compile(r"(?<!\\)\$(?:\\\$|[^$\s])(?:\\\$|[^$])*(?<![\s\\])\$(?!\.?[\d\0])")


@dataclass(frozen=True)
class PlainText:
    """A text without its markup, and where each of its characters came from."""

    text: str
    sources: tuple[tuple[int, int], ...]  # for each character, its span in the original

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Where the plain characters from `start` to `end` stand in the original text."""
        return self.sources[start][0], self.sources[end - 1][1]


def without_markup(text: str) -> PlainText:
    """Decode the HTML entities and the common LaTeX of a text."""
    delimiters = set()
    for formula in _FORMULA.finditer(text):
        if re.search(r"[\\{^]", formula[0]) or re.fullmatch(r"\$[-\d.,\0]+\$", formula[0]):
            delimiters |= {formula.start(), formula.end() - 1}
    if not delimiters and not re.search(r"[&\\{]", text):  # all other markup has one of these
        return PlainText(text, tuple(pairwise(range(len(text) + 1))))

    characters: list[str] = []
    sources: list[tuple[int, int]] = []
    position = 0
    while position < len(text):
        markup = _MARKUP.match(text, position)
        if markup:
            shown, end = _shown(markup), markup.end()
            if markup["top"] and characters and characters[-1].isdigit():
                shown = f" {shown}"  # a mixed number
        else:
            shown, end = "" if position in delimiters else text[position], position + 1
        characters += shown
        sources += [(position, end)] * len(shown)
        position = end
    return PlainText("".join(characters), tuple(sources))


def _shown(markup: re.Match[str]) -> str:
    if markup["entity"]:
        return html.unescape(markup[0])
    if markup["top"]:
        return f"{markup['top'].strip('{ }')}/{markup['bottom'].strip('{ }')}"
    if markup["comma"]:
        return ","
    if markup["command"]:
        return _COMMANDS[markup["command"]]
    if markup["space"]:
        return " "
    return markup["words"] or markup["escaped"] or ""
