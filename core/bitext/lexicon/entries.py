"""What a lexicon answers with."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import overload

from ...errors import InputError
from ..corpus.pairs import Pair, Side
from ..tokens import Word

THIN = 2  # a translation with no more pairs than this behind it is flagged
SUPPORT = 0.05  # the count that a pair must give, to be one of those pairs
LINKED = 0.25  # the share of a word that counts as a link
Marked = tuple[tuple[Word, ...], ...]  # by `Side`, a word and its translation wherever they stand


class WordError(InputError):
    """What was typed is not one word that training saw."""

    def __init__(self, problem: str, suggestions: Iterable[str]) -> None:
        self.problem, self.suggestions = problem, list(dict.fromkeys(suggestions))[:8]
        if self.suggestions:
            problem += f" Try: {', '.join(self.suggestions)}."
        super().__init__(problem)


@dataclass(frozen=True, slots=True)
class Form:
    """A word as it is most often written, and where the root of its family stands in it."""

    word: str
    key: str
    count: float
    root: tuple[int, int]

    @property
    def written_root(self) -> str:
        """The root, as this form spells it."""
        start, end = self.root
        return self.word[start:end]


@dataclass(frozen=True, slots=True)
class Translation:
    """One translation of a word: a single form, or a family of forms."""

    word: str  # for a family of several forms, their root
    probability: float
    count: float
    forms: tuple[Form, ...]  # heaviest first
    support: Mapping[int, float]  # training pair → the count that it gave

    @property
    def pairs(self) -> int:
        """How many training pairs stand behind it."""
        return max(1, sum(count >= SUPPORT for count in self.support.values()))

    @property
    def thin(self) -> bool:
        """Whether it rests on so few pairs that it may be chance."""
        return self.pairs <= THIN


class Translations(Sequence[Translation]):
    """An entry's translations, best first. Of thousands few are shown, so each is made when read.

    `keys` are those of all their forms, and `places` tell whose each is.
    """

    def __init__(
        self, make: Callable[[int], Translation], keys: Sequence[str], places: Sequence[int]
    ) -> None:
        self._make, self.keys, self.places = make, keys, places

    def __len__(self) -> int:
        return self.places[-1] + 1 if self.places else 0

    @overload
    def __getitem__(self, place: int) -> Translation: ...
    @overload
    def __getitem__(self, place: slice) -> tuple[Translation, ...]: ...
    def __getitem__(self, place: int | slice) -> Translation | tuple[Translation, ...]:
        asked = range(len(self))[place]
        if isinstance(asked, range):
            return tuple(map(self._make, asked))
        return self._make(asked)

    def __repr__(self) -> str:
        return f"<{len(self):,} translations: {', '.join(each.word for each in self[:5])}>"

    def place_of(self, key: str) -> int | None:
        """Which of them has this form."""
        return self.places[self.keys.index(key)] if key in self.keys else None


@dataclass(frozen=True)
class LexiconEntry:
    """One word with its translations."""

    word: str
    side: Side  # the language of `word`
    direction: str  # in words, such as "t(Nahuatl | Spanish)"
    keys: frozenset[str]  # the training words that it stands for
    is_root: bool  # whether those are longer words that contain it
    occurrences: int
    translations: Translations  # their probabilities sum to 1
    unlisted: int = 0  # the least likely of a very common word's, which the sum then lacks


@dataclass(frozen=True)
class SupportingPair:
    """A training pair behind a translation."""

    pair: Pair
    count: float
    marked: Marked


@dataclass(frozen=True)
class History:
    """How EM arrived at one word's translations. Index 0 is the uniform start."""

    probabilities: Mapping[str, tuple[float, ...]]  # for each word that was ever among the best
    likelihood: tuple[float, ...]  # the mean log probability of a target word, in the whole corpus


@dataclass(frozen=True)
class Scatter:
    """How thinly `classic` spreads what `subword` gathers into one family."""

    root: str
    forms: int
    once: int  # of those forms, how many stand with the word in a single pair
    best: Translation  # the likeliest of them
    winner: Translation
    winner_share: float  # of the word's pairs, how many have the winner in them
