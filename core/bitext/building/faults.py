"""What can be wrong with a pair, and the three faults that show without a translation model."""

import unicodedata
from collections.abc import Sequence
from enum import StrEnum

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz import fuzz

from ..corpus.pairs import Pair
from ..fast.sentences import Sentences
from ..models.pieces import ngrams
from ..spelling import Spelling
from ..tokens import TONE_LETTERS, folded_sentences, has_letters

Mask = NDArray[np.bool_]

NEAR_COPY = 90  # the likeness of two sides, from 0 to 100, at which one is a copy of the other
RELATED = 60  # if a usual pair is so alike, the languages are close and only an exact copy counts
FOREIGN = 4.0  # the log odds by which a side must look like the other language
_COMPARED = 1_000  # characters
_WORD = regex.compile(rf"[\p{{L}}\p{{M}}\p{{N}}{TONE_LETTERS}]+")


class Fault(StrEnum):
    """A reason to suspect a pair. The values are the flags that `corpus check` prints."""

    UNRELATED = "not-a-translation"
    COPY = "copy"
    CUT_SHORT = "cut-short"
    SWAPPED = "swapped"
    DUPLICATE = "duplicate"
    SLIPPED = "slipped"


def gist(text: str) -> str:
    """Return the text without its capitals, punctuation and spacing. Accents and tones stay."""
    return " ".join(_WORD.findall(unicodedata.normalize("NFC", text).casefold()))


def is_name_or_number(text: str) -> bool:
    """Whether every word begins with a capital or a digit. Such a text may need no translation."""
    return all(word[0].isupper() or word[0].isdigit() for word in _WORD.findall(text))


def find_copies(gists: Sequence[tuple[str, str]]) -> Mask:
    """Return, for each pair of `gist`s, whether its two sides are the same text or nearly so."""
    likeness = np.array([fuzz.ratio(a[:_COMPARED], b[:_COMPARED]) for a, b in gists])
    is_exact = np.array([first == second for first, second in gists], bool)
    if is_exact.all() or np.median(likeness[~is_exact]) >= RELATED:
        return is_exact
    return np.asarray(likeness >= NEAR_COPY)


def find_originals(gists: Sequence[tuple[str, str]]) -> NDArray[np.intp]:
    """Return, for each pair of `gist`s, the place of the first pair that has the same two sides."""
    places: dict[tuple[str, str], int] = {}
    return np.array([places.setdefault(pair, place) for place, pair in enumerate(gists)], np.intp)


def find_swapped(pairs: Sequence[Pair], folds: NDArray[np.intp]) -> Mask:
    """Return, for each pair, whether each of its sides is in the other one's language.

    A language is known by its runs of three letters (naive Bayes), as the other folds have them.
    """
    texts = [pair.query for pair in pairs] + [pair.translation for pair in pairs]
    words = folded_sentences(texts, Spelling.ACCENTS)
    runs = Sentences(ngrams(word, 3) if has_letters(word) else [] for word in words.types)
    words_in_texts, runs_in_words = words.matrix(), runs.matrix()
    is_second, text_folds = np.repeat([False, True], len(pairs)), np.tile(folds, 2)

    def log_frequencies(chosen: Mask) -> NDArray[np.float64]:
        counts = chosen.astype(np.float64) @ words_in_texts @ runs_in_words + 0.5
        return np.asarray(np.log(counts / counts.sum()))

    odds_of_second = np.zeros(len(texts))
    for fold in np.unique(folds):
        is_held = text_folds == fold
        by_run = log_frequencies(is_second & ~is_held) - log_frequencies(~is_second & ~is_held)
        odds_of_second[is_held] = (words_in_texts @ (runs_in_words @ by_run))[is_held]
    return np.asarray(
        (odds_of_second[~is_second] > FOREIGN) & (odds_of_second[is_second] < -FOREIGN)
    )
