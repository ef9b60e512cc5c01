"""The Nahuatl lesson's trials: plain IBM Model 1, with other tokens, corpora and rounds of EM."""

from dataclasses import dataclass
from enum import StrEnum

from ..bitext.models.classic import ROUNDS
from ..bitext.models.pieces import ngrams
from ..bitext.tokens import plain_tokens

CORPUS_SIZES = (100, 300, 1_000, 3_000, 10_000)  # the first pairs of the training set
CUT_CORPUS_SIZES = CORPUS_SIZES[:-1]  # for cut words: pieces take twenty times the work
MEASURED_ROUNDS = (1, 2, 3, 4, 6, ROUNDS)
LETTERS = 4  # in a prefix or a piece


class TokenRule(StrEnum):
    """What IBM Model 1 takes as one token."""

    WORDS = "words"
    PREFIXES = "prefixes"
    PIECES = "pieces"

    def cut(self, text: str) -> list[str]:
        """The tokens of a text. In a piece, `_` stands for the start or the end of its word."""
        words = plain_tokens(text)
        if self is TokenRule.WORDS:
            return words
        if self is TokenRule.PREFIXES:
            return [word[:LETTERS] for word in words]
        pieces = [piece for word in words for piece in ngrams(word, LETTERS)]
        return [piece.replace("<", "_").replace(">", "_") for piece in pieces]


class TableDirection(StrEnum):
    """Which language is explained by the other."""

    FORWARD = "forward"  # t(Nahuatl | Spanish)
    REVERSE = "reverse"  # t(Spanish | Nahuatl)
    BOTH = "both"  # the two scores, added


@dataclass(frozen=True)
class BitextTrial:
    """One way to train and use IBM Model 1. The defaults are the recipe's."""

    tokens: TokenRule = TokenRule.WORDS
    pairs: int = CORPUS_SIZES[-1]
    rounds: int = ROUNDS  # only whole words are measured after fewer
    direction: TableDirection = TableDirection.FORWARD

    @property
    def experiment(self) -> str:
        """The experiment that measures it."""
        return f"ibm1-{self.tokens}"

    @property
    def key(self) -> str:
        """Its name in that experiment's record."""
        return f"{self.pairs} pairs, {self.rounds} rounds, {self.direction}"
