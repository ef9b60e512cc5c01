"""Splitting a list of options into the options' texts, and taking their labels off."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

_PRINTED_LIST = re.compile(r"""\[\s*(['"]).*['"]\s*\]""", re.DOTALL)  # ['a ) 1', 'b ) 2']
_BETWEEN_QUOTED = re.compile(r"""['"]\s*,\s*['"]""")
_SEPARATORS = ("\n", ";", "|", ", ")  # the first that a text has splits it; else a bare comma does


def split_options(written: str | Sequence[str]) -> list[str]:
    """Each option's text without its label, from one text that holds them all or from a list."""
    if not isinstance(written, str):
        return _without_letters(written)
    text = written.strip()
    if _PRINTED_LIST.fullmatch(text):
        inside_quotes = text[1:-1].strip()[1:-1]
        return _without_letters(_BETWEEN_QUOTED.split(inside_quotes))
    first_label = re.match(_letter_label("a"), text, re.IGNORECASE)
    if first_label:
        return _split_at_letters(text[first_label.end() :])
    separator = next((each for each in _SEPARATORS if each in text), ",")
    return [part.strip() for part in text.split(separator) if part.strip()]


def _letter_label(letter: str) -> str:
    """The pattern of `a)`, `(a)`, `a )`, `a. ` and `a: `."""
    return rf"\(?{letter} ?(?:\)|[.:](?=\s))"


def _split_at_letters(rest: str) -> list[str]:
    """Split what follows the label `a` at the labels `b`, `c`, …, for as long as they go on."""
    texts = []
    for letter in ascii_lowercase[1:]:
        label = _letter_label(letter)
        found = re.search(rf"[,;\n]\s*{label}", rest, re.IGNORECASE)
        found = found or re.search(rf"\s{label}", rest, re.IGNORECASE)
        if not found:
            break
        option = rest[: found.start()].strip()
        if letter > "e" and option in ("", "("):  # MathQA's `e ) f ) 12` has no sixth option
            break
        texts.append(option)
        rest = rest[found.end() :]
    return [*texts, rest.strip()]


def _without_letters(texts: Sequence[str]) -> list[str]:
    labels = (_letter_label(ascii_lowercase[k % 26]) for k in range(len(texts)))
    return [
        re.sub(f"^{label}", "", text.strip(), flags=re.IGNORECASE).strip()
        for label, text in zip(labels, texts, strict=True)
    ]
