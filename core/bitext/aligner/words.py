"""One language as the aligner knows it: how its text is cut, and what is known of its words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from .. import hmm
from ..corpus.pairs import Corpus, Pair, Side
from ..fast.arrays import Ints, Scores
from ..fast.sentences import Sentences
from ..spelling import Spelling, fold
from ..tokens import Word, folded_sentences, folded_words, has_letters, lacks_spaces, written_tokens
from .pharaoh import PairTokens

_TEXTS_TO_JUDGE_BY = 1_000
_UNSPACED_RUN = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+")
_CLUSTER = regex.compile(r"\X")  # a letter with its marks
_WINDOW = 6  # characters


@dataclass(frozen=True)
class Tokeniser:
    """Cuts text as `subword` does: words, punctuation signs, and single Chinese characters.

    In Thai and like scripts without spaces, nothing tells where a word begins. So each letter is a
    token there, and its key is the text that starts at it. The prefix tables then find the words.
    """

    spelling: Spelling
    signs: str  # that are letters
    cuts_runs: bool

    @classmethod
    def of(cls, corpus: Corpus, side: Side) -> "Tokeniser":
        """The tokeniser for one language of a corpus."""
        spelling = corpus.spelling if side is Side.QUERY else corpus.spelling.of_translations
        texts = [pair.text(side) for pair in corpus.pairs[:_TEXTS_TO_JUDGE_BY]]
        return cls(spelling, corpus.signs[side], lacks_spaces(texts))

    def words(self, text: str) -> list[Word]:
        """The tokens of a text. The aligner's links count these, from 0."""
        words = folded_words(text, self.spelling, self.signs)
        if self.cuts_runs:
            return [piece for word in words for piece in self._pieces(word)]
        return words

    def texts(self, text: str) -> list[str]:
        """The tokens of `words`, as they are written."""
        if self.cuts_runs:
            return [word.text for word in self.words(text)]
        return written_tokens(text, self.signs)

    def sentences(self, texts: Sequence[str]) -> Sentences:
        """The keys of `words` for many texts."""
        if self.cuts_runs:
            return Sentences([word.key for word in self.words(text)] for text in texts)
        return folded_sentences(texts, self.spelling, self.signs)

    def _pieces(self, word: Word) -> list[Word]:
        if not _UNSPACED_RUN.search(word.text):
            return [word]
        pieces = []
        for letter in _CLUSTER.finditer(word.text):
            key = fold(word.text[letter.start() : letter.start() + _WINDOW], self.spelling)
            start, end = word.start + letter.start(), word.start + letter.end()
            pieces.append(Word(letter[0], start, end, key))
        return pieces


def tokenisers_of(corpus: Corpus) -> list[Tokeniser]:
    """Return the tokeniser of each side. The corpus must already have its `signs`."""
    return [Tokeniser.of(corpus, side) for side in Side]


def tokens_of(pair: Pair, tokenisers: Sequence[Tokeniser]) -> PairTokens:
    """Return the tokens of both sides, given the tokeniser of each."""
    return tokenisers[0].texts(pair.query), tokenisers[1].texts(pair.translation)


@dataclass(frozen=True, eq=False)
class NumberedText:
    """Sentences with the numbers that the tables know their words by."""

    sentences: Sentences
    forms: Ints  # (prefixes, types); a form that training never saw has the last number
    letters: NDArray[np.uint8]  # (types, letters) romanised
    lengths: Ints  # (types,) how many of those letters each has
    is_word: NDArray[np.bool_]  # (types,) and not punctuation


class Vocabulary:
    """The forms of one language's training words. Each array has a last entry for unseen forms."""

    def __init__(self, sentences: Sentences) -> None:
        self.numbers: list[dict[str, int]] = []  # for each prefix length
        for length in hmm.PREFIXES:
            forms = dict.fromkeys(word[:length] for word in sentences.types)
            self.numbers.append({form: number for number, form in enumerate(forms)})
        self.training = self.number(sentences)
        self.words = len(sentences.ids)
        self.occurrences = self.by_form(np.bincount(sentences.ids, minlength=len(sentences.types)))
        common = np.argsort(-self.occurrences[0][:-1], kind="stable")[: hmm.COMMON_WORDS]
        self.jump_rows: Ints = np.zeros(len(sentences.types) + 1, np.int32)
        self.jump_rows[common] = np.arange(1, len(common) + 1)

    def number(self, sentences: Sentences) -> NumberedText:
        """Look up the words of some sentences."""
        forms = [
            [numbers.get(word[:length], len(numbers)) for word in sentences.types]
            for length, numbers in zip(hmm.PREFIXES, self.numbers, strict=True)
        ]
        spelt = [hmm.romanised(word) for word in sentences.types]
        letters = np.array(spelt, f"S{hmm.SPELLING_LETTERS}").view(np.uint8)
        return NumberedText(
            sentences,
            np.array(forms, np.int32),
            letters.reshape(len(spelt), hmm.SPELLING_LETTERS),
            np.array([len(word) for word in spelt], np.int32),
            np.array([has_letters(word) for word in sentences.types], np.bool_),
        )

    def by_form(self, by_type: NDArray[np.number]) -> list[Scores]:
        """For each prefix length, sum an amount of each training word over the words of a form."""
        return [
            np.bincount(forms, by_type, len(numbers) + 1).astype(np.float64)
            for forms, numbers in zip(self.training.forms, self.numbers, strict=True)
        ]
