"""`subword`'s lexicon.

Its table is between pieces, which nobody could read. So the lexicon aligns a word's training pairs,
counts the whole words that it is linked to, and gathers those into families.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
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
            written = written_tokens(self.texts[pair], self.signs)
            both = zip(written, self.sentences.tokens(pair), strict=True)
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
        support = _support(link for key in sorted(keys) for link in linked.get(key, []))
        groups, total = _families(support)
        found = [_translation(group, support, total, self.words[side.other]) for group in groups]
        places = {form.key: place for place, each in enumerate(found) for form in each.forms}
        return Translations(found.__getitem__, list(places), list(places.values())), 0

    def everything(self, side: Side, smallest: float, progress: Progress) -> Iterator[Counted]:
        targets, sources = self.words[side.other], self.words[side]
        pairs = range(len(sources.sentences))
        linked = links.in_pairs(self._tables[side], targets, sources, pairs, (), progress)
        for key in filter(has_letters, linked):
            support = _support(linked[key])
            groups, total = _families(support)
            for group in groups:
                if group.count >= smallest * total:
                    heaviest = _form(group, group.keys[0], support, targets)
                    yield key, heaviest.written_root, group.count / total, group.count


@dataclass(frozen=True)
class _Family:
    root: str
    keys: list[str]  # heaviest first
    count: float


def _support(found: Iterable[links.WordLink]) -> Support:
    support: Support = defaultdict(dict)
    for pair, target, share in found:
        support[target][pair] = support[target].get(pair, 0) + share
    return support


def _families(support: Support) -> tuple[list[_Family], float]:
    """The linked words as families, the largest first, and the count of them all."""
    counts = {target: sum(pairs.values()) for target, pairs in support.items()}
    found = [
        _Family(root, keys, sum(counts[key] for key in keys)) for root, keys in families(counts)
    ]
    return sorted(found, key=lambda family: -family.count), sum(counts.values())


def _form(family: _Family, key: str, support: Support, words: PieceWordlist) -> Form:
    written = words.written_in(support[key], key)
    root = (
        locate(family.root, written, words.spelling) if len(family.keys) > 1 else (0, len(written))
    )
    return Form(written, key, sum(support[key].values()), root)


def _translation(
    family: _Family, support: Support, total: float, words: PieceWordlist
) -> Translation:
    forms = tuple(_form(family, key, support, words) for key in family.keys)
    pairs = defaultdict[int, float](float)
    for key in family.keys:
        for pair, count in support[key].items():
            pairs[pair] += count
    return Translation(
        forms[0].written_root, family.count / total, family.count, forms, dict(pairs)
    )
