"""Looking a word up, and following each translation back to the training pairs that made it.

`classic`'s lexicon is its table. `subword`'s table is between pieces, which nobody could read, so
its lexicon aligns the word's training pairs, counts the whole words that it is linked to, and
gathers those into families.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import compress

import numpy as np

from ...errors import InputError
from ...progress import Progress, silent
from ..corpus.pairs import Side
from ..models.base import RetrievalModel
from ..models.classic import Classic
from ..models.subword import Subword
from ..spelling import fold, locate
from ..tokens import has_letters
from . import links
from .entries import (
    Form,
    History,
    LexiconEntry,
    Marked,
    Scatter,
    SupportingPair,
    Translation,
    Translations,
    WordError,
)
from .families import SHORTEST_ROOT, families
from .wordlist import Wordlist

MOST_TRANSLATIONS = 5_000
_KEPT_ENTRIES = 64
Support = dict[str, dict[int, float]]  # target word → training pair → count


class Lexicon:
    """One model's words in both directions. `side` is always the language of the word asked for."""

    def __init__(self, model: RetrievalModel) -> None:
        if not isinstance(model.scorer, Classic | Subword):
            raise InputError(f"{model.kind} has no lexicon. Use subword or classic.")
        self.scorer, self.corpus = model.scorer, model.corpus
        self._entry = lru_cache(maxsize=_KEPT_ENTRIES)(self._build)
        self.words = [Wordlist(model.scorer, model.corpus, side) for side in Side]
        self._training = [each.sentences for each in self.words]

    def look_up(self, word: str, side: Side = Side.CANDIDATE) -> LexiconEntry:
        """The translations of one word, typed with or without its accents."""
        words = [each for each in self.scorer.words(word, side) if not each.is_punctuation]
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
        """`classic`'s EM rounds, for the words that were ever among an entry's `best`."""
        if not isinstance(self.scorer, Classic):
            raise InputError("Only classic's EM rounds can be replayed.")
        (key,), target = entry.keys, entry.side.other
        direction, types = self.scorer.directions[target], self._training[target].types
        replayed = direction.replay.history(self._training[entry.side].index[key])
        rounds = [each.probabilities for each in replayed]
        leaders = (np.argsort(-t, kind="stable")[:best].tolist() for t in reversed(rounds))
        words = dict.fromkeys(word for each in leaders for word in each if rounds[0][word])
        start = 1 / len(types)
        return History(
            {
                self.words[target].written(types[w]): (start, *(float(t[w]) for t in rounds))
                for w in words
            },
            tuple(direction.replay.likelihood.tolist()),
        )

    def scatter(self, entry: LexiconEntry, family: Translation, other: "Lexicon") -> Scatter | None:
        """What became in this lexicon of a `family` from `other`'s, if none of its forms won."""
        target, keys = entry.side.other, {form.key for form in family.forms}
        if not isinstance(other.scorer, Subword):
            return None
        ranked, spelling = entry.translations, other.scorer.spelling(target)
        belong = (fold(self.words[target].written(key), spelling) in keys for key in ranked.keys)
        if next(belong):
            return None
        winner, members = ranked[0], [ranked[k] for k in compress(ranked.places[1:], belong)]
        if len(members) < 2:
            return None
        once = sum(len(member.support) == 1 for member in members)
        share = len(winner.support) / len(self.words[entry.side].pairs_with(entry.keys))
        return Scatter(family.word, len(members), once, members[0], winner, share)

    def rows(
        self, side: Side, smallest: float = 0.01, progress: Progress = silent
    ) -> Iterator[tuple[str, str, float, float]]:
        """The whole lexicon as (word, translation, probability, count), form by form."""
        for key, total, counts in sorted(self._all_counts(side, smallest, progress)):
            for other, count in sorted(counts.items(), key=lambda item: -item[1]):
                if count >= smallest * total:
                    words = self.words[side].written(key), self.words[side.other].written(other)
                    yield *words, count / total, count

    def clues(self, entry: LexiconEntry, count: int = 5) -> list[SupportingPair]:
        """Short pairs with the word and its best translation, of which only the word is marked."""
        pairs, side = self.corpus.pairs, entry.side
        holders = [
            pair for pair, count in entry.translations[0].support.items() if count >= links.LINKED
        ]
        holders = holders or self.words[side].pairs_with(entry.keys)
        shortest = sorted(holders, key=lambda i: abs(len(pairs[i].query) - 35))[:count]
        keys = {side: entry.keys, side.other: ()}
        return [SupportingPair(pairs[index], 0, self._marked(index, keys)) for index in shortest]

    def _marked(self, pair: int, keys: Mapping[Side, Collection[str]]) -> Marked:
        return tuple(self.words[side].marked(pair, keys[side]) for side in Side)

    def _build(self, word: str, key: str, side: Side) -> LexiconEntry:
        words, languages = self._training[side], self.corpus.languages
        keys = {key} if key in words.types else set()
        if not keys and isinstance(self.scorer, Subword) and len(key) > SHORTEST_ROOT:
            keys = {each for each in words.types if key in each}
        if not keys:
            problem = f"Training never saw the {languages[side]} word {word[:60]!r}."
            raise WordError(problem, self.words[side].near(key))

        if isinstance(self.scorer, Classic):
            translations, unlisted = self._replayed(self.scorer, key, side)
        else:
            translations, unlisted = self._gathered(self.scorer, keys, side), 0
        return LexiconEntry(
            word,
            side,
            f"t({languages[side.other]} | {languages[side]})",
            frozenset(keys),
            keys != {key},
            len(words.find(keys)),
            translations,
            unlisted,
        )

    def _translation(
        self, root: str, keys: Sequence[str], support: Support, total: float, side: Side
    ) -> Translation:
        forms, pairs = [], defaultdict[int, float](float)
        for key in keys:
            written = self.words[side].written_in(support[key], key)
            span = 0, len(written)
            if isinstance(self.scorer, Subword) and len(keys) > 1:
                span = locate(root, written, self.scorer.spelling(side))
            forms.append(Form(written, key, sum(support[key].values()), span))
            for index, count in support[key].items():
                pairs[index] += count
        count = sum(form.count for form in forms)
        name = forms[0].word[slice(*forms[0].root)]
        return Translation(name, count / total, count, tuple(forms), dict(pairs))

    def _replayed(self, scorer: Classic, key: str, side: Side) -> tuple[Translations, int]:
        """The likeliest translations, and how many are left out."""
        replay, types = scorer.directions[side.other].replay, self._training[side.other].types
        (last,) = deque(replay.history(self._training[side].index[key]), maxlen=1)
        met, total = np.flatnonzero(np.diff(last.shares.indptr)), last.shares.data.sum(dtype=float)
        best = met[np.argsort(-last.probabilities[met], kind="stable")[:MOST_TRANSLATIONS]]
        counts = last.shares.astype(float).T @ np.ones(len(self.corpus))
        first_pairs = last.shares.indices[last.shares.indptr[best]]
        best = best[np.lexsort((best, first_pairs, -counts[best]))]
        shares, keys = last.shares[:, best], [types[word] for word in best.tolist()]

        def make(place: int) -> Translation:
            cells, word = slice(*shares.indptr[place : place + 2]), keys[place]
            pairs = zip(shares.indices[cells].tolist(), shares.data[cells].tolist(), strict=True)
            return self._translation(word, [word], {word: dict(pairs)}, float(total), side.other)

        return Translations(make, keys, range(len(keys))), len(met) - len(best)

    def _gathered(self, scorer: Subword, keys: set[str], side: Side) -> Translations:
        table = scorer.pieces.directions[side.other]
        support: Support = defaultdict(dict)
        linked = links.of_words(table, self.words[side.other], self.words[side], keys)
        for source in sorted(keys):
            for index, target, share in linked.get(source, []):
                support[target][index] = support[target].get(index, 0) + share
        counts = {each: sum(pairs.values()) for each, pairs in support.items()}
        total = sum(counts.values())
        made = [self._translation(*group, support, total, side.other) for group in families(counts)]
        made.sort(key=lambda translation: -translation.count)
        places = {form.key: place for place, each in enumerate(made) for form in each.forms}
        return Translations(made.__getitem__, list(places), list(places.values()))

    def _all_counts(
        self, side: Side, smallest: float, progress: Progress
    ) -> Iterator[tuple[str, float, dict[str, float]]]:
        """Each word with its total count, and the counts of its translations."""
        if isinstance(self.scorer, Classic):
            replay, types = (
                self.scorer.directions[side.other].replay,
                self._training[side.other].types,
            )
            sources, targets = (np.arange(size, dtype=np.int32) for size in replay.shape)
            t = replay.table(sources, targets, smallest)
            for row, key in enumerate(self._training[side].types):
                cells, total = slice(*t.indptr[row : row + 2]), 1 / float(replay.scales[-1, row])
                found = zip(t.indices[cells], t.data[cells].tolist(), strict=True)
                yield key, total, {types[target]: p * total for target, p in found}
            return
        table, pairs = self.scorer.pieces.directions[side.other], range(len(self.corpus))
        words = self.words[side.other], self.words[side]
        everything = links.in_pairs(table, *words, pairs, (), progress)
        for key, linked in everything.items():
            counts: dict[str, float] = defaultdict(float)
            for _, target, share in linked:
                counts[target] += share
            if has_letters(key):
                yield key, sum(counts.values()), counts
