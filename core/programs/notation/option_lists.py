"""Splitting a list of options into the options' texts, and taking their labels off."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import cycle
from string import ascii_lowercase

import regex

_PRINTED_LIST = re.compile(r"""\[\s*(['"]).*['"]\s*\]""", re.DOTALL)  # ['a ) 1', 'b ) 2']
_BETWEEN_QUOTED = re.compile(r"""['"]\s*,\s*['"]""")
# The first of these that a text has splits it. None does inside `\;`, `1{,}000` or `&frac12;`.
_SEPARATORS = [
    regex.compile(pattern)
    for pattern in (r"\n", r"(?<!\\|&#?\w{2,10});", r"\|", r"(?<!\\), ", r"(?<![\\{]),")
]
_LETTER_FIRST = re.compile("[aA]")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_NUMBERINGS = ([str(number) for number in range(1, 28)], _ROMAN)


def split_options(written: str | Sequence[str]) -> list[str]:
    """Each option's text without its label, from one text that holds them all or from a list."""
    numbered = numbered_options(written)
    if numbered:
        return numbered
    if not isinstance(written, str):
        return _without_letters(written)
    text = written.strip()
    if _PRINTED_LIST.fullmatch(text):
        return _without_letters(_unquoted(text))
    first_label = _letter_label("a").match(text)
    if first_label:
        return _split_at_letters(text[first_label.end() :])
    for separator in _SEPARATORS:
        parts = separator.split(text)
        if len(parts) > 1:
            break
    return [part.strip() for part in parts if part.strip()]


def numbered_options(written: str | Sequence[str]) -> list[str]:
    """The options' texts if they are labelled `(1)`, `(2)`, … or `i.`, `ii.`, …. Else nothing."""
    if _LETTER_FIRST.match(written if isinstance(written, str) else "".join(written[:1])):
        return []  # as in the public sets, which this keeps quick to read
    if isinstance(written, str) and _PRINTED_LIST.fullmatch(written.strip()):
        written = _unquoted(written.strip())
    for names in _NUMBERINGS:
        if isinstance(written, str):
            texts = _split_at_numbers(written.strip(), names)
        else:
            texts = _without_numbers(written, names)
        if len(texts) > 1:
            return texts
    return []


def _unquoted(printed_list: str) -> list[str]:
    inside_quotes = printed_list[1:-1].strip()[1:-1]
    return _BETWEEN_QUOTED.split(inside_quotes)


@cache
def _number_label(name: str) -> re.Pattern[str]:
    """`1)`, `(1)`, `[1]` or `1. `, but not the start of `1.5`, `1 . 5`, `1: 2` or `(1)/(2)`."""
    label = rf"(?:(?:[(\[] ?)?{name} ?[)\]]|{name}\.(?=\s|[-$€£₹a-z]))"
    return re.compile(rf"(?<![^\s,;|]){label}(?!\s*(?:[/*^+,;|]|$))", re.IGNORECASE)


def _split_at_numbers(text: str, names: Sequence[str]) -> list[str]:
    """Split a text at the labels `names`, if it starts with the first of them."""
    first = _number_label(names[0]).match(text)
    if not first:
        return []
    texts, start = [], first.end()
    for name in names[1:]:
        for label in _number_label(name).finditer(text, start):
            option = text[start : label.start()].strip()
            # The `2)` in `(3 + 2) m` closes a bracket, so it is no label.
            if option and option.count("(") <= option.count(")"):
                texts.append(option.rstrip(",;| "))
                start = label.end()
                break
        else:
            break
    return [*texts, text[start:].strip()]


def _without_numbers(texts: Sequence[str], names: Sequence[str]) -> list[str]:
    """The texts without the labels `names`, if each has its own."""
    if len(texts) > len(names):
        return []
    bare = []
    for name, text in zip(names, map(str.strip, texts), strict=False):
        label = _number_label(name).match(text)
        if not label:
            return []
        bare.append(text[label.end() :].strip())
    return bare


@cache
def _letter_label(letter: str, before: str = "^") -> re.Pattern[str]:
    """The pattern of `a)`, `(a)`, `a )`, `a. ` and `a: `, after the pattern `before`."""
    return re.compile(rf"{before}\(?{letter} ?(?:\)|[.:](?=\s))", re.IGNORECASE)


def _split_at_letters(rest: str) -> list[str]:
    """Split what follows the label `a` at the labels `b`, `c`, …, for as long as they go on."""
    texts = []
    for letter in ascii_lowercase[1:]:
        found = _letter_label(letter, r"[,;\n]\s*").search(rest)
        found = found or _letter_label(letter, r"\s").search(rest)
        if not found:
            break
        option = rest[: found.start()].strip()
        if letter > "e" and option in ("", "("):  # MathQA's `e ) f ) 12` has no sixth option
            break
        texts.append(option)
        rest = rest[found.end() :]
    return [*texts, rest.strip()]


def _without_letters(texts: Sequence[str]) -> list[str]:
    return [
        _letter_label(letter).sub("", text.strip()).strip()
        for letter, text in zip(cycle(ascii_lowercase), texts)
    ]
