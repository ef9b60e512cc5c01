"""Looking a word up, and following each translation back to the training pairs that made it."""

from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from ...progress import Progress, silent
from ..corpus.pairs import Side
from ..models import kinds
from ..models.base import RetrievalModel
from ..models.kinds import Capability
from .entries import (
    LINKED,
    History,
    LexiconEntry,
    Marked,
    Scatter,
    SupportingPair,
    Translation,
    WordError,
)

_KEPT_ENTRIES = 64


class Lexicon:
    """One model's words in both directions. `side` is always the language of the word asked for."""

    def __init__(self, model: RetrievalModel) -> None:
        kinds.require(model.kind, Capability.LEXICON)
        self.model, self.scorer, self.corpus = model, model.scorer, model.corpus
        self._source = model.scorer.lexicon(model.corpus)
        self._entry = lru_cache(maxsize=_KEPT_ENTRIES)(self._build)
        self.words = self._source.words

    def look_up(self, word: str, side: Side = Side.CANDIDATE) -> LexiconEntry:
        """The translations of one word, typed with or without its accents."""
        words = self.scorer.content_words(word, side)
        if len(words) != 1:
            problem = f"Give one {self.corpus.languages[side]} word; {word[:60]!r} is {len(words)}."
            raise WordError(problem, (each.text for each in words))
        text = words[0].text.lower()
        return self._entry(text, text if words[0].is_folded_away else words[0].key, side)

    def is_commoner_in(self, word: str, side: Side) -> bool:
        """Whether training has the word far more often in this language than in the other."""
        seen = [self.words[each].occurrences(word) for each in (side, side.other)]
        return seen[0] > 5 * seen[1]

    def evidence(
        self, entry: LexiconEntry, translation: Translation, dialect: str | None = None
    ) -> Iterator[SupportingPair]:
        """The training pairs that gave a translation its count, those that gave most first."""
        keys = {entry.side: entry.keys, entry.side.other: {f.key for f in translation.forms}}
        pairs = self.corpus.pairs
        by_count = sorted(
            translation.support.items(),
            key=lambda item: (-round(item[1], 2), len(pairs[item[0]].query)),
        )
        for index, count in by_count:
            if dialect in (None, pairs[index].dialect):
                yield SupportingPair(pairs[index], count, self._marked(index, keys))

    def history(self, entry: LexiconEntry, best: int = 4) -> History:
        """The EM rounds, for the words that were ever among an entry's `best` translations."""
        kinds.require(self.model.kind, Capability.EM_HISTORY)
        (key,) = entry.keys
        return self._source.history(key, entry.side, best)

    def scatter(self, entry: LexiconEntry, family: Translation, other: "Lexicon") -> Scatter | None:
        """What became in this lexicon of a `family` from `other`'s, if none of its forms won."""
        mine, theirs = self.words[entry.side.other], other.words[entry.side.other]
        forms, ranked = {form.key for form in family.forms}, entry.translations
        members = []
        for key, place in zip(ranked.keys, ranked.places, strict=True):
            if theirs.key_of(mine.written(key)) in forms:
                if place == 0:
                    return None
                members.append(ranked[place])
        if len(members) < 2:
            return None
        winner = ranked[0]
        once = sum(len(member.support) == 1 for member in members)
        share = len(winner.support) / len(self.words[entry.side].pairs_with(entry.keys))
        return Scatter(family.word, len(members), once, members[0], winner, share)

    def rows(
        self, side: Side, smallest: float = 0.01, progress: Progress = silent
    ) -> Iterator[tuple[str, str, float, float]]:
        """The whole lexicon as (word, translation, probability, count), word by word."""
        rows = sorted(self._source.everything(side, smallest, progress), key=lambda row: row[0])
        for key, translation, probability, count in rows:
            yield self.words[side].written(key), translation, probability, count

    def clues(self, entry: LexiconEntry, count: int = 5) -> list[SupportingPair]:
        """Short pairs with the word and its best translation, of which only the word is marked."""
        pairs, side = self.corpus.pairs, entry.side
        holders = [pair for pair, n in entry.translations[0].support.items() if n >= LINKED]
        holders = holders or self.words[side].pairs_with(entry.keys)
        shortest = sorted(holders, key=lambda i: abs(len(pairs[i].query) - 35))[:count]
        keys = {side: entry.keys, side.other: ()}
        return [SupportingPair(pairs[index], 0, self._marked(index, keys)) for index in shortest]

    def _marked(self, pair: int, keys: Mapping[Side, Collection[str]]) -> Marked:
        return tuple(self.words[side].marked(pair, keys[side]) for side in Side)

    def _build(self, word: str, key: str, side: Side) -> LexiconEntry:
        keys, languages = self._source.keys_for(key, side), self.corpus.languages
        if not keys:
            problem = f"Training never saw the {languages[side]} word {word[:60]!r}."
            raise WordError(problem, self.words[side].near(key))
        translations, unlisted = self._source.translations(keys, side)
        return LexiconEntry(
            word,
            side,
            f"t({languages[side.other]} | {languages[side]})",
            frozenset(keys),
            keys != {key},
            len(self.words[side].sentences.find(keys)),
            translations,
            unlisted,
        )
