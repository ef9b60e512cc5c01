"""What a model must provide to have a lexicon. `lookup.Lexicon` does the rest."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from ...progress import Progress
from ..corpus.pairs import Side
from .entries import History, Translations
from .wordlist import Wordlist

Counted = tuple[str, str, float, float]  # a word's key, a translation, its probability, its count


class LexiconSource(ABC):
    """One model's counts of translations. `side` is the language of the word that is translated."""

    words: Sequence[Wordlist]  # by `Side`

    def keys_for(self, key: str, side: Side) -> set[str]:
        """The training words that answer for a word that is looked up. There may be none."""
        return {key} if key in self.words[side].types else set()

    @abstractmethod
    def translations(self, keys: set[str], side: Side) -> tuple[Translations, int]:
        """The translations of those words, and how many unlikely ones are left out."""

    @abstractmethod
    def everything(self, side: Side, smallest: float, progress: Progress) -> Iterator[Counted]:
        """Each word's translations, best first, down to a probability of `smallest`."""

    def history(self, key: str, side: Side, best: int) -> History:
        """With `Capability.EM_HISTORY`: the rounds, for the words ever among the `best`."""
        raise NotImplementedError
