"""Word alignments: which word of one sentence the model owes to which word of the other."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from ..progress import Progress, silent
from .corpus.pairs import Pair, Side
from .fast.arrays import Floats, batches
from .models import kinds
from .models.base import Familiarity, RetrievalModel
from .tokens import Word

FIRM = 0.7  # the share of a word from which its link is marked in Search
_PAIRS_AT_ONCE = 256


class Links(StrEnum):
    """Which links of an alignment to keep."""

    FORWARD = "forward"  # each query word picks one candidate word
    REVERSE = "reverse"  # each candidate word picks one query word
    INTERSECTION = "intersection"  # the links on which both agree


@dataclass(frozen=True, eq=False)
class Alignment:
    """Each tuple goes by `Side`. `shares[side]` is (its words, NULL + the other side's words)."""

    pair: Pair
    languages: tuple[str, str]
    words: tuple[Sequence[Word], ...]
    familiarity: tuple[Sequence[Familiarity], ...]
    shares: tuple[Floats, ...]

    def links(self, kind: Links) -> set[tuple[int, int]]:
        """(query word, candidate word) for each word whose largest share is not NULL's."""
        forward, reverse = (
            {(mine, best - 1) for mine, best in enumerate(shares.argmax(axis=1).tolist()) if best}
            for shares in self.shares
        )
        reverse = {(i, j) for j, i in reverse}
        if kind is Links.INTERSECTION:
            return forward & reverse
        return forward if kind is Links.FORWARD else reverse

    def firm(self, side: Side) -> list[tuple[Word, int]]:
        """The words of `side` that owe most of themselves to one word, with that word's place."""
        places = np.argwhere(self.shares[side][:, 1:] >= FIRM).tolist()
        linked = ((self.words[side][mine], theirs) for mine, theirs in places)
        return [(word, place) for word, place in linked if not word.is_punctuation]

    def pharaoh(self, kind: Links) -> str:
        """Links as `i-j`, counting the space-separated words of each text from 0, query first."""
        starts = [[m.start() for m in re.finditer(r"\S+", self.pair.text(side))] for side in Side]
        linked = ((self.words[0][i], self.words[1][j]) for i, j in self.links(kind))
        places = {
            (bisect_right(starts[0], one.start) - 1, bisect_right(starts[1], other.start) - 1)
            for one, other in linked
            if not one.is_punctuation and not other.is_punctuation
        }
        return " ".join(f"{i}-{j}" for i, j in sorted(places))


def align(model: RetrievalModel, query: str, candidate: str) -> Alignment:
    """Align the words of one query with those of one candidate."""
    return next(align_all(model, [Pair(query, candidate)]))


def align_all(
    model: RetrievalModel, pairs: Sequence[Pair], progress: Progress = silent
) -> Iterator[Alignment]:
    """The alignment of each pair, in order. Raises `InputError` if the model cannot align."""
    scorer = model.scorer
    kinds.require(model.kind, kinds.Capability.ALIGN)
    for part in batches(len(pairs), _PAIRS_AT_ONCE):
        progress("Aligning words", part.start, len(pairs))
        batch = pairs[part]
        texts = [[pair.text(side) for pair in batch] for side in Side]
        both = (scorer.shares(texts[side], texts[side.other], side) for side in Side)
        for pair, forward, reverse in zip(batch, *both, strict=True):
            words = tuple(scorer.words(pair.text(side), side) for side in Side)
            known = tuple([scorer.familiarity(word, side) for word in words[side]] for side in Side)
            yield Alignment(pair, model.corpus.languages, words, known, (forward, reverse))
