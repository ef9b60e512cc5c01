"""Cutting text into words, by `classic`'s plain rule and by `subword`'s.

Some languages write a sound with a sign, as Wixarika writes a vowel with `+`. Training finds such
signs with `letter_signs`, and each rule then takes them, as `signs`, for letters.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain
from typing import Any

import regex

from .fast.sentences import Sentences
from .spelling import APOSTROPHES, Spelling, fold

_RUN = re.compile(r"\w+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"  # read a character at a time
_CHARACTER_OR_WORD = regex.compile(rf"(?V1){_UNSPACED}\p{{M}}*|[\S--{_UNSPACED}]+")
_NEEDS_SPACING = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+")
_LONGEST_USUAL_WORD = 10  # characters; in those scripts, a longer run is several words
_SPACED_LETTER = rf"[[\p{{L}}\p{{M}}]--{_UNSPACED}]"

TONE_LETTERS = "˥˦˧˨˩"  # of the IPA. Unicode calls them symbols
POSSIBLE_LETTERS = "+:?!@#*&$%^~·°÷±" + TONE_LETTERS
"""The signs that may be letters. Hyphens, stops and slashes join words in too many languages."""


@dataclass(frozen=True, slots=True)
class Word:
    """A token of a text: what was written, where, and the key that a model knows it by."""

    text: str
    start: int
    end: int
    key: str

    @property
    def is_punctuation(self) -> bool:
        """Whether it has no letter or digit."""
        return not has_letters(self.key)

    @property
    def is_folded_away(self) -> bool:
        """Whether so little is left of it, as of `zzzz`, that it is a known word only by chance."""
        return len(self.text) > 2 * len(self.key) and len(set(self.text.lower())) == 1


def has_letters(text: str) -> bool:
    """Whether the text has a letter or a digit, in any script."""
    return any(map(str.isalnum, text))


def letter_signs(texts: Sequence[str]) -> str:
    """The signs that these texts use as letters.

    Such a sign stands between two letters at least half of the time, and does so in at least two
    texts and in one text of twenty. A tone letter is always a letter.
    """
    found = ""
    for sign in POSSIBLE_LETTERS:
        having = [text for text in texts if sign in text]
        if having and sign in TONE_LETTERS:
            found += sign
            continue
        between = regex.compile(
            rf"(?V1)(?<={_SPACED_LETTER})[{_escaped(sign)}](?={_SPACED_LETTER})"
        )
        inside = [len(between.findall(text)) for text in having]
        is_mostly_inside = 2 * sum(inside) >= sum(text.count(sign) for text in having)
        is_common = len(inside) - inside.count(0) >= max(2, len(texts) / 20)
        if is_mostly_inside and is_common:
            found += sign
    return found


def plain_tokens(text: str, signs: str = "") -> list[str]:
    """`classic`'s rule: lower case, NFKD without combining marks, then runs of `\\w`.

    Beyond the recipe, vowel signs stay in their word, and Chinese is read a character at a time.
    """
    plain = _plain(text)
    if plain.isascii() and not signs:  # the same tokens, sooner
        return _RUN.findall(plain)
    tokens: list[str] = _plain_pattern(signs).findall(plain)
    return tokens


def plain_words(text: str, signs: str = "") -> list[Word]:
    """`plain_tokens`, with the place that each has in `text`."""
    # Removing marks changes the length, so note where each plain letter came from.
    letters = [letter.lower() if letter.isascii() else _plain(letter) for letter in text]
    origin = [index for index, plain in enumerate(letters) for _ in plain] + [len(text)]
    words = []
    runs = _plain_pattern(signs).finditer("".join(letters))
    for run, key in zip(runs, plain_tokens(text, signs), strict=True):
        start, end = origin[run.start()], max(origin[run.end()], origin[run.end() - 1] + 1)
        words.append(Word(text[start:end], start, end, key))
    return words


def folded_words(text: str, spelling: Spelling, signs: str = "") -> list[Word]:
    """`subword`'s rule: words with their marks and apostrophes, and each punctuation sign."""
    matches = _written_pattern(signs).finditer(text)
    return [Word(each[0], each.start(), each.end(), fold(each[0], spelling)) for each in matches]


def written_tokens(text: str, signs: str = "") -> list[str]:
    """The texts of `folded_words`."""
    return list(_written_pattern(signs).findall(text))


def spaced(text: str) -> str:
    """The text with one space between its words, and around each Chinese or Japanese character."""
    return " ".join(part for word in text.split() for part in _CHARACTER_OR_WORD.findall(word))


def lacks_spaces(texts: Sequence[str]) -> bool:
    """Whether most texts are in a script such as Thai, with no spaces to cut their words at."""
    runs = [_NEEDS_SPACING.findall(text) for text in texts]
    unspaced = [each for each in runs if any(len(run) > _LONGEST_USUAL_WORD for run in each)]
    words = [run for each in runs for run in each]
    mean_length = sum(map(len, words)) / max(len(words), 1)
    return 2 * len(unspaced) > len(texts) and mean_length > _LONGEST_USUAL_WORD


def folded_sentences(texts: Iterable[str], spelling: Spelling, signs: str = "") -> Sentences:
    """The keys of `folded_words` for many texts. What stands between two spaces is cut once."""

    @lru_cache(maxsize=1 << 12)
    def keys(chunk: str) -> list[str]:
        return [fold(token, spelling) for token in _written_pattern(signs).findall(chunk)]

    return Sentences(list(chain.from_iterable(map(keys, text.split()))) for text in texts)


@cache
def _plain_pattern(signs: str) -> Any:
    letter = rf"[[\p{{L}}\p{{M}}\p{{N}}_{_escaped(signs)}]--{_UNSPACED}]"
    return regex.compile(rf"(?V1){_UNSPACED}\p{{M}}*|{letter}+")


@cache
def _written_pattern(signs: str) -> Any:
    joiners = r"\u00ad\u200c\u200d"  # invisible signs inside a word
    letter = rf"[[\p{{L}}\p{{M}}\p{{N}}{APOSTROPHES}{joiners}{_escaped(signs)}]--{_UNSPACED}]"
    return regex.compile(rf"(?V1){_UNSPACED}\p{{M}}*|{letter}+|[\p{{P}}\p{{S}}]")


def _escaped(signs: str) -> str:
    return "".join(rf"\u{ord(sign):04x}" for sign in signs)


def _plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.lower())
    return _NOT_ASCII.sub(lambda c: "" if unicodedata.combining(c[0]) else c[0], decomposed)
