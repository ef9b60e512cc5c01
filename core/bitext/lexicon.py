"""Looking a word up, and following each translation back to the training pairs that made it.

`classic`'s lexicon is its table. `subword`'s table is between pieces, which nobody could read, so
its lexicon aligns the word's training pairs, counts the whole words that it is linked to, and
gathers those into families.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from rapidfuzz import fuzz, process

from ..errors import InputError
from ..progress import Progress, silent
from .classic import Classic
from .corpus import Side
from .entries import Entry, Evidence, Form, History, Scatter, Translation, UnknownWordError
from .families import SHORTEST_ROOT, families
from .ibm1 import Ints
from .model import Model
from .spelling import locate
from .subword import Subword
from .tokens import Sentences, Word, has_letters

LINKED = 0.25  # the share of a word that counts as a link, in `subword`'s lexicon
_CHUNK = re.compile(r'[^\s.,;:!?¿¡()"]+')
Support = dict[str, dict[int, float]]  # target word → training pair → count


class Lexicon:
    """One model's words in both directions. `side` is always the language of the word asked for."""

    def __init__(self, model: Model) -> None:
        if not isinstance(model.scorer, Classic | Subword):
            raise InputError(f"{model.kind} has no lexicon. Use subword or classic.")
        self.scorer, self.corpus = model.scorer, model.corpus
        self._entry = lru_cache(maxsize=32)(self._build)
        self._spellings: dict[Side, dict[str, str]] = {}

    def look_up(self, word: str, side: Side = Side.CANDIDATE) -> Entry:
        """The translations of one word, typed with or without its accents."""
        words = [each for each in self.scorer.words(word, side) if not each.is_punctuation]
        if len(words) != 1:
            language = self.corpus.languages[side]
            raise InputError(f"Give one {language} word; {word[:60]!r} has {len(words)}.")
        text = words[0].text.lower()
        return self._entry(text, text if words[0].is_folded_away else words[0].key, side)

    def evidence(
        self, entry: Entry, translation: Translation, dialect: str | None = None
    ) -> Iterator[Evidence]:
        """The training pairs that gave a translation its count, those that gave most first."""
        keys = {entry.side: entry.keys, entry.side.other: {f.key for f in translation.forms}}
        pairs = self.corpus.pairs
        by_count = sorted(
            translation.support.items(),
            key=lambda item: (-round(item[1], 2), len(pairs[item[0]].query)),
        )
        for index, count in by_count:
            if dialect in (None, pairs[index].dialect):
                marked = (tuple(w for w in self._words(index, s) if w.key in keys[s]) for s in Side)
                yield Evidence(pairs[index], count, tuple(marked))

    def history(self, entry: Entry, best: int = 4) -> History:
        """`classic`'s EM rounds, for the words that were ever among an entry's `best`."""
        if not isinstance(self.scorer, Classic):
            raise InputError("Only classic's EM rounds can be replayed.")
        (key,), target = entry.keys, entry.side.other
        direction, types = self.scorer.directions[target], self._training[target].types
        rounds = [r.probabilities for r in direction.history(self._training[entry.side].index[key])]
        leaders = (np.argsort(-t, kind="stable")[:best].tolist() for t in reversed(rounds))
        words = dict.fromkeys(word for each in leaders for word in each if rounds[0][word])
        start = 1 / len(types)
        return History(
            {
                self._written(types[w], target): (start, *(float(t[w]) for t in rounds))
                for w in words
            },
            tuple(direction.table.likelihood.tolist()),
        )

    def scatter(self, entry: Entry, family: Translation, other: "Lexicon") -> Scatter | None:
        """What became in this lexicon of a `family` from `other`'s, if none of its forms won."""
        target, keys = entry.side.other, {form.key for form in family.forms}
        members = [
            translation
            for translation in entry.translations
            if any(word.key in keys for word in other.scorer.words(translation.word, target))
        ]
        winner = entry.translations[0]
        if len(members) < 2 or winner is members[0]:
            return None
        once = sum(len(member.support) == 1 for member in members)
        together = sum(member.probability for member in members)
        share = len(winner.support) / len(self._pairs_with(entry.keys, entry.side))
        return Scatter(family.word, len(members), once, together, members[0], winner, share)

    def rows(
        self, side: Side, smallest: float = 0.01, progress: Progress = silent
    ) -> Iterator[tuple[str, str, float, float]]:
        """The whole lexicon as (word, translation, probability, count), form by form."""
        for key, total, counts in sorted(self._all_counts(side, smallest, progress)):
            for other, count in sorted(counts.items(), key=lambda item: -item[1]):
                if count >= smallest * total:
                    words = self._written(key, side), self._written(other, side.other)
                    yield *words, count / total, count

    def suggestions(self, key: str, side: Side) -> list[str]:
        """Training words spelled most like `key`, the commoner first among equals."""
        words = self._training[side]
        near = process.extract(key, words.types, scorer=fuzz.ratio, score_cutoff=60, limit=30)
        counts = np.bincount(words.ids)
        near.sort(key=lambda match: -(match[1] + 2 * np.log(counts[match[2]])))
        return [self._written(match[0], side) for match in near[:6]]

    @cached_property
    def _training(self) -> list[Sentences]:
        if isinstance(self.scorer, Classic):
            return self.scorer.training
        return [self.scorer.sentences(self.corpus.texts(side), side) for side in Side]

    def _build(self, word: str, key: str, side: Side) -> Entry:
        words, languages = self._training[side], self.corpus.languages
        keys = {key} & words.index.keys()
        if not keys and isinstance(self.scorer, Subword) and len(key) > SHORTEST_ROOT:
            keys = {each for each in words.types if key in each}
        if not keys:
            raise UnknownWordError(word, languages[side], self.suggestions(key, side))

        groups: Iterator[tuple[str, list[str]]]
        if isinstance(self.scorer, Classic):
            support = self._replayed(self.scorer, key, side)
            groups = ((each, [each]) for each in support)
        else:
            support = defaultdict(dict)
            links = self._links(self._pairs_with(keys, side), side)
            for source in sorted(keys):
                for index, target, share in links.get(source, []):
                    support[target][index] = support[target].get(index, 0) + share
            groups = families({each: sum(pairs.values()) for each, pairs in support.items()})
        total = sum(sum(pairs.values()) for pairs in support.values())
        translations = [self._translation(*group, support, total, side.other) for group in groups]
        return Entry(
            word,
            side,
            f"t({languages[side.other]} | {languages[side]})",
            frozenset(keys),
            key not in words.index,
            int(np.isin(words.ids, [words.index[each] for each in keys]).sum()),
            tuple(sorted(translations, key=lambda translation: -translation.count)),
        )

    def _translation(
        self, root: str, keys: Sequence[str], support: Support, total: float, side: Side
    ) -> Translation:
        forms, pairs = [], defaultdict[int, float](float)
        for key in keys:
            written = self._written_in(support[key], key, side)
            span = 0, len(written)
            if isinstance(self.scorer, Subword) and len(keys) > 1:
                span = locate(root, written, self.scorer.spelling(side))
            forms.append(Form(written, key, sum(support[key].values()), span))
            for index, count in support[key].items():
                pairs[index] += count
        count = sum(form.count for form in forms)
        name = forms[0].word[slice(*forms[0].root)]
        return Translation(name, count / total, count, tuple(forms), dict(pairs))

    def _replayed(self, scorer: Classic, key: str, side: Side) -> Support:
        last = scorer.directions[side.other].history(self._training[side].index[key])[-1]
        shares, types = last.shares.tocoo(), self._training[side.other].types
        support: Support = defaultdict(dict)
        cells = zip(shares.row.tolist(), shares.col.tolist(), shares.data.tolist(), strict=True)
        for index, target, count in cells:
            support[types[target]][index] = count
        return support

    def _links(
        self, indices: Sequence[int], side: Side, progress: Progress = silent
    ) -> dict[str, list[tuple[int, str, float]]]:
        """For each word of `side` in these pairs: (pair, a word that it explains, the share).

        A word with no firm link anywhere keeps the best link of each of its occurrences.
        """
        sources, targets = self._training[side], self._training[side.other]
        texts = [[self.corpus.pairs[i].text(s) for i in indices] for s in (side.other, side)]
        matrices = self.scorer.shares(texts[0], texts[1], side.other)
        firm: dict[str, list[tuple[int, str, float]]] = {}
        weak: dict[str, list[tuple[int, str, float]]] = {}
        for done, (index, matrix) in enumerate(zip(indices, matrices, strict=True)):
            progress("Aligning the training pairs", done, len(indices))
            mine = [targets.types[each] for each in targets.ids[targets.span(index)].tolist()]
            theirs = [sources.types[each] for each in sources.ids[sources.span(index)].tolist()]
            shares = matrix[:, 1:] * np.array([has_letters(word) for word in mine])[:, None]
            best = shares.max(axis=0, initial=1e-9)
            for i, j in np.argwhere(shares >= np.minimum(best, LINKED)).tolist():
                links = firm if best[j] >= LINKED else weak
                links.setdefault(theirs[j], []).append((index, mine[i], float(shares[i, j])))
        return weak | firm

    def _all_counts(
        self, side: Side, smallest: float, progress: Progress
    ) -> Iterator[tuple[str, float, dict[str, float]]]:
        """Each word with its total count, and the counts of its translations."""
        if isinstance(self.scorer, Classic):
            table = self.scorer.directions[side.other].table
            t, types = table.probabilities, self._training[side.other].types
            for row, key in enumerate(self._training[side].types):
                cells, total = slice(t.indptr[row], t.indptr[row + 1]), float(table.counts[row])
                kept = t.data[cells] >= smallest
                found = zip(t.indices[cells][kept], t.data[cells][kept].tolist(), strict=True)
                yield key, total, {types[target]: p * total for target, p in found}
            return
        for key, links in self._links(range(len(self.corpus)), side, progress).items():
            counts: dict[str, float] = defaultdict(float)
            for _, target, share in links:
                counts[target] += share
            if has_letters(key):
                yield key, sum(counts.values()), counts

    @cached_property
    def _holders(self) -> list[list[Ints]]:
        """By side and word, the training pairs that have the word."""
        columns = (words.counts().tocsc() for words in self._training)
        return [np.split(each.indices, each.indptr[1:-1]) for each in columns]

    def _pairs_with(self, keys: Collection[str], side: Side) -> list[int]:
        index = self._training[side].index
        return sorted({int(pair) for key in keys for pair in self._holders[side][index[key]]})

    def _words(self, pair: int, side: Side) -> list[Word]:
        return self.scorer.words(self.corpus.pairs[pair].text(side), side)

    def _written_in(self, pairs: Collection[int], key: str, side: Side) -> str:
        """How these pairs mostly spell a folded word. One key may stand for several words."""
        if isinstance(self.scorer, Classic):
            return self._written(key, side)
        words = (word for pair in islice(pairs, 30) for word in self._words(pair, side))
        return Counter(w.text.lower() for w in words if w.key == key).most_common(1)[0][0]

    def _written(self, key: str, side: Side) -> str:
        """The commonest way in which a word is written."""
        if side not in self._spellings:
            chunks = Counter(_CHUNK.findall(" ".join(self.corpus.texts(side)).lower()))
            words = self.scorer.words(" ".join(chunk for chunk, _ in chunks.most_common()), side)
            self._spellings[side] = {word.key: word.text for word in reversed(words)}
        return self._spellings[side].get(key, key)
