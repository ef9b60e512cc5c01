"""Cutting text into words, by `classic`'s plain rule and by `subword`'s, and counting them."""

import re
import unicodedata
from array import array
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse

from .ibm1 import Floats, Ints
from .spelling import APOSTROPHES, Spelling, fold

_RUN = re.compile(r"\w+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_ANY_RUN = regex.compile(rf"(?V1){_UNSPACED}\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}_]--{_UNSPACED}]+")
_TOKEN = regex.compile(
    rf"(?V1){_UNSPACED}\p{{M}}*"  # a script without spaces is read a character at a time
    rf"|[[\p{{L}}\p{{M}}\p{{N}}{APOSTROPHES}\u00ad\u200c\u200d]--{_UNSPACED}]+"
    r"|[\p{P}\p{S}]"
)


@dataclass(frozen=True, slots=True)
class Word:
    """A token of a text: what was written, where, and the key that a model knows it by."""

    text: str
    start: int
    end: int
    key: str

    @property
    def is_punctuation(self) -> bool:
        return not has_letters(self.key)

    @property
    def is_folded_away(self) -> bool:
        """Whether so little is left of it, as of `zzzz`, that it is a known word only by chance."""
        return len(self.text) > 2 * len(self.key) and len(set(self.text.lower())) == 1


def has_letters(text: str) -> bool:
    return any(map(str.isalnum, text))


def plain_tokens(text: str) -> list[str]:
    """`classic`'s rule: lower case, NFKD without combining marks, then runs of `\\w`.

    Beyond the recipe, vowel signs stay in their word, and Chinese is read a character at a time.
    """
    plain = _plain(text)
    tokens: list[str] = (_RUN if plain.isascii() else _ANY_RUN).findall(plain)
    return tokens


def plain_words(text: str) -> list[Word]:
    """`plain_tokens`, with the place that each has in `text`."""
    letters = [letter.lower() if letter.isascii() else _plain(letter) for letter in text]
    origin = [index for index, plain in enumerate(letters) for _ in plain] + [len(text)]
    words = []
    for run, key in zip(_ANY_RUN.finditer("".join(letters)), plain_tokens(text), strict=True):
        start, end = origin[run.start()], max(origin[run.end()], origin[run.end() - 1] + 1)
        words.append(Word(text[start:end], start, end, key))
    return words


def folded_words(text: str, spelling: Spelling) -> list[Word]:
    """`subword`'s rule: words with their marks and apostrophes, and each punctuation sign."""
    return [Word(m[0], m.start(), m.end(), fold(m[0], spelling)) for m in _TOKEN.finditer(text)]


def written_tokens(text: str) -> list[str]:
    """The texts of `folded_words`."""
    return list(_TOKEN.findall(text))


def folded_sentences(texts: Iterable[str], spelling: Spelling) -> "Sentences":
    """The keys of `folded_words` for many texts. What stands between two spaces is cut once."""

    @lru_cache(maxsize=1 << 12)
    def keys(chunk: str) -> list[str]:
        return [fold(token, spelling) for token in _TOKEN.findall(chunk)]

    return Sentences([*chain.from_iterable(map(keys, text.split()))] for text in texts)


def _plain(text: str) -> str:
    decomposed = unicodedata.normalize("NFKD", text.lower())
    return _NOT_ASCII.sub(lambda c: "" if unicodedata.combining(c[0]) else c[0], decomposed)


class Sentences:
    """Many token lists as arrays. A *type* is a distinct token."""

    def __init__(self, sentences: Iterable[Sequence[str]]) -> None:
        index: dict[str, int] = {}
        ids, bounds = array("i"), array("i", [0])
        for tokens in sentences:
            ids.extend([index.setdefault(token, len(index)) for token in tokens])
            bounds.append(len(ids))
        self.types = list(index)
        self.ids: Ints = np.array(ids, np.int32)  # (tokens,) the type of each
        self.bounds: Ints = np.array(bounds, np.int32)  # (sentences + 1,)
        self.lengths: Ints = np.diff(self.bounds)  # (sentences,)

    def __len__(self) -> int:
        return len(self.lengths)

    def span(self, sentence: int) -> slice:
        return slice(self.bounds[sentence], self.bounds[sentence + 1])

    def words(self, sentence: int) -> Ints:
        return self.ids[self.span(sentence)]

    def tokens(self, sentence: int) -> list[str]:
        return [self.types[word] for word in self.words(sentence).tolist()]

    def part(self, sentences: Sequence[int]) -> tuple["Sentences", Ints]:
        """Some of the sentences, and the number here of each of their types."""
        used, ids = np.unique(np.concatenate([*map(self.words, sentences)]), return_inverse=True)
        part = Sentences(())
        part.types, part.ids = [self.types[word] for word in used.tolist()], ids.astype(np.int32)
        part.lengths = self.lengths[list(sentences)]
        part.bounds = np.append(0, np.cumsum(part.lengths)).astype(np.int32)
        return part, used

    @cached_property
    def index(self) -> dict[str, int]:
        return {token: number for number, token in enumerate(self.types)}

    def find(self, tokens: Container[str]) -> NDArray[np.intp]:
        """The sentence of each occurrence of these tokens."""
        wanted = np.array([token in tokens for token in self.types], bool)
        return np.searchsorted(self.bounds, np.flatnonzero(wanted.take(self.ids)), side="right") - 1

    def common(self, other: "Sentences") -> tuple[Ints, Ints]:
        """The numbers, here and there, of the types in both. The larger needs no `index`."""
        if len(self.types) < len(other.types):
            return other.common(self)[::-1]
        index = other.index
        both = [(i, index[token]) for i, token in enumerate(self.types) if token in index]
        here, there = np.array(both, np.int32).reshape(-1, 2).T
        return here, there

    def matrix(self, weights: Floats | None = None) -> sparse.csr_array:
        """(sentences, types) with one entry for each token, in order: its weight, or else 1."""
        data = np.ones(len(self.ids), np.float32) if weights is None else weights
        return sparse.csr_array((data, self.ids, self.bounds), shape=(len(self), len(self.types)))

    def counts(self) -> sparse.csr_array:
        """(sentences, types) how often each sentence has each type."""
        counts = self.matrix().copy()
        counts.sum_duplicates()
        return counts

    @property
    def owners(self) -> Ints:
        """(tokens,) the sentence that each token is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.lengths)

    @cached_property
    def positions(self) -> Floats:
        """(tokens,) how far along its sentence each token's middle is, in letters, from 0 to 1."""
        widths = np.array([len(each) + 1 for each in self.types], np.int32)[self.ids]
        ends = np.append(np.int32(0), np.cumsum(widths, dtype=np.int32))
        starts, totals = ends[self.bounds[:-1]], np.diff(ends[self.bounds])
        middles = 2 * (ends[1:] - np.repeat(starts, self.lengths)) - widths
        return np.asarray(middles / np.repeat(2 * totals, self.lengths), np.float32)
