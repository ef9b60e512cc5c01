"""`subword`'s lexicon.

Its table is between pieces, which nobody could read. So the lexicon aligns a word's training pairs,
counts the whole words that it is linked to, and gathers those into families.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

from ...progress import Progress
from ..corpus.pairs import Corpus, Side
from ..models.pieces import Cut
from ..spelling import locate
from ..tokens import has_letters, written_tokens
from . import links
from .entries import Form, Translation, Translations
from .families import SHORTEST_ROOT, families
from .source import Counted, LexiconSource
from .wordlist import Wordlist

if TYPE_CHECKING:
    from ..models.subword import Subword

Support = dict[str, dict[int, float]]  # target word → training pair → count
_SPELLING_PAIRS = 30  # that are asked how a form is written


class PieceWordlist(Wordlist):
    """The folded words of one language, each with its pieces."""

    def __init__(self, scorer: "Subword", corpus: Corpus, side: Side) -> None:
        super().__init__(scorer, corpus, side, scorer.sentences(corpus.texts(side), side))
        self.spelling = scorer.spelling(side)
        self._means = scorer.pieces.vocabularies[side].means(self.types)

    def cut(self, pairs: Sequence[int]) -> Cut:
        """These pairs' sentences in pieces."""
        part, words = self.sentences.part(pairs)
        return Cut(part, self._means[words])

    def written_in(self, pairs: Collection[int], key: str) -> str:
        """How these pairs mostly spell a folded word. One key may stand for several words."""
        spellings = Counter[str]()
        for pair in islice(pairs, _SPELLING_PAIRS):
            both = zip(written_tokens(self.texts[pair]), self.sentences.tokens(pair), strict=True)
            spellings.update(text.lower() for text, each in both if each == key)
        return spellings.most_common(1)[0][0]


class LinkLexicon(LexiconSource):
    """A word's entry is the families of the words that it is aligned with."""

    words: Sequence[PieceWordlist]

    def __init__(self, scorer: "Subword", corpus: Corpus) -> None:
        self.words = [PieceWordlist(scorer, corpus, side) for side in Side]
        self._tables = [scorer.pieces.directions[side.other] for side in Side]

    def keys_for(self, key: str, side: Side) -> set[str]:
        """The word itself or, for a root that never stands alone, the words that contain it."""
        keys = super().keys_for(key, side)
        if keys or len(key) <= SHORTEST_ROOT:
            return keys
        return {word for word in self.words[side].types if key in word}

    def translations(self, keys: set[str], side: Side) -> tuple[Translations, int]:
        linked = links.of_words(self._tables[side], self.words[side.other], self.words[side], keys)
        found = self._families([link for key in sorted(keys) for link in linked.get(key, [])], side)
        places = {form.key: place for place, each in enumerate(found) for form in each.forms}
        return Translations(found.__getitem__, list(places), list(places.values())), 0

    def everything(self, side: Side, smallest: float, progress: Progress) -> Iterator[Counted]:
        targets, sources = self.words[side.other], self.words[side]
        pairs = range(len(sources.sentences))
        linked = links.in_pairs(self._tables[side], targets, sources, pairs, (), progress)
        for key in filter(has_letters, linked):
            counts: dict[str, float] = defaultdict(float)
            for _, target, share in linked[key]:
                counts[target] += share
            total = sum(counts.values())
            for target, count in sorted(counts.items(), key=lambda item: -item[1]):
                if count >= smallest * total:
                    yield key, targets.written(target), count / total, count

    def _families(self, found: Iterable[links.WordLink], side: Side) -> list[Translation]:
        """The words that these links lead to, as families, the largest first."""
        support: Support = defaultdict(dict)
        for pair, target, share in found:
            support[target][pair] = support[target].get(pair, 0) + share
        counts = {target: sum(pairs.values()) for target, pairs in support.items()}
        total, words = sum(counts.values()), self.words[side.other]
        made = [_family(root, keys, support, total, words) for root, keys in families(counts)]
        return sorted(made, key=lambda translation: -translation.count)


def _family(
    root: str, keys: Sequence[str], support: Support, total: float, words: PieceWordlist
) -> Translation:
    forms, pairs = [], defaultdict[int, float](float)
    for key in keys:
        written = words.written_in(support[key], key)
        span = locate(root, written, words.spelling) if len(keys) > 1 else (0, len(written))
        forms.append(Form(written, key, sum(support[key].values()), span))
        for pair, count in support[key].items():
            pairs[pair] += count
    count = sum(form.count for form in forms)
    start, end = forms[0].root
    return Translation(forms[0].word[start:end], count / total, count, tuple(forms), dict(pairs))
