"""LaTeX and HTML entities in problems and options, as plain text."""

import re

import regex

from ...data.markup import without_markup

_MAY_HAVE_MARKUP = re.compile(r"\\[a-zA-Z%$(\[,]|&#?\w+;|\{|\$\S.*\$")
_COMMAND_BEFORE_DIGIT = re.compile(r"(\\(?:times|div|cdot|sqrt|pi))(?=\d)")
# An argument is a group in braces, which may hold further groups, or one digit, or one command.
_ARGUMENT = r"(?(DEFINE)(?P<group>\{(?:[^{}]|(?&group))*+\})(?P<argument>(?&group)|\d|\\[a-z]+))"
_FRACTION = regex.compile(
    r"(?P<whole>(?<![\d.^])\d++\s*+)?"
    rf"\\[cdt]?frac\s*(?P<top>(?&argument))\s*(?P<bottom>(?&argument)){_ARGUMENT}"
)
_ROOT = regex.compile(rf"\\sqrt\s*\[(?P<degree>\d+)\]\s*(?P<of>(?&argument)){_ARGUMENT}")
_WRAPPER = regex.compile(rf"\\(?:boxed|mathbf|textbf|text|mathrm)\s*(?P<of>(?&group)){_ARGUMENT}")
_VARIABLE = re.compile(r"(?<![\\a-zA-Z])[a-zA-Z]")
_UNKNOWN_COMMAND = re.compile(r"(?<![a-zA-Z])\\[a-zA-Z]{2}")  # but `km\hr` is a unit


def plain_text(text: str) -> str:
    """A problem's text with its entities and its simple LaTeX decoded."""
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    return without_markup(_COMMAND_BEFORE_DIGIT.sub(r"\1 ", text)).text


def plain_formula(text: str) -> str:
    r"""An option as plain arithmetic: `\frac{\sqrt{3}}{2}` becomes `((√(3))/(2))`.

    Returns "" if it has a variable in a fraction, or a command such as `\log` that is not known,
    because the first number in it would not be its value.
    """
    if not _MAY_HAVE_MARKUP.search(text):
        return text
    has_formula = "\\" in text or "^{" in text
    earlier = None
    while text != earlier:  # each round undoes one level of nesting
        earlier = text
        if any(_VARIABLE.search(m["top"] + m["bottom"]) for m in _FRACTION.finditer(text)):
            return ""
        text = _WRAPPER.sub(lambda match: match["of"][1:-1], text)
        text = _ROOT.sub(r"(\g<of>^(1/\g<degree>))", text)
        text = _FRACTION.sub(_quotient, text)
    text = plain_text(text)
    if _UNKNOWN_COMMAND.search(text):
        return ""
    return text.replace("{", "(").replace("}", ")") if has_formula else text


def _quotient(fraction: "regex.Match[str]") -> str:
    top, bottom, whole = fraction["top"], fraction["bottom"], fraction["whole"]
    if whole and re.fullmatch(r"[\d\s{}]+", top + bottom):
        return f"({whole}+{top}/{bottom})"  # a mixed number
    return f"{whole or ''}({top}/{bottom})"
