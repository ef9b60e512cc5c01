"""Word alignments: which word of one sentence the model owes to which word of the other."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from ..progress import Progress, silent
from .corpus.pairs import Pair, Side
from .fast.arrays import Floats, batches, row_batches
from .models import kinds
from .models.base import Familiarity, RetrievalModel, ShareRows
from .tokens import Word, spaced

FIRM = 0.7  # the share of a word from which its link is marked in Search
_PAIRS_AT_ONCE = 256


class Links(StrEnum):
    """Which links of an alignment to keep."""

    FORWARD = "forward"  # each query word picks one candidate word
    REVERSE = "reverse"  # each candidate word picks one query word
    INTERSECTION = "intersection"  # the links on which both agree


@dataclass(frozen=True, eq=False)
class Alignment:
    """How each word of a pair is shared among the other side's words. Each tuple goes by `Side`."""

    pair: Pair
    languages: tuple[str, str]
    words: tuple[Sequence[Word], ...]
    familiarity: tuple[Sequence[Familiarity], ...]
    share_rows: tuple[ShareRows, ...]

    @cached_property
    def shares(self) -> tuple[Floats, ...]:
        """For each side, the whole matrix: (its words, NULL + the other side's words)."""
        return tuple(rows(slice(None)) for rows in self.share_rows)

    @property
    def has_evidence(self) -> bool:
        """Whether the model knows a word on each side. If not, it has nothing to link."""
        return all(
            any(
                known is not Familiarity.UNSEEN and not word.is_punctuation
                for word, known in zip(self.words[side], self.familiarity[side], strict=True)
            )
            for side in Side
        )

    def share(self, side: Side, word: int, other: int) -> float:
        """How much of a word of `side` is owed to a word of the other side, or with -1 to NULL."""
        return float(self.share_rows[side](slice(word, word + 1))[0, other + 1])

    def links(self, kind: Links) -> set[tuple[int, int]]:
        """(query word, candidate word) for each word whose largest share is not NULL's."""
        forward = {(word, other) for word, other, _ in self._best[Side.QUERY]}
        reverse = {(other, word) for word, other, _ in self._best[Side.CANDIDATE]}
        if kind is Links.INTERSECTION:
            return forward & reverse
        return forward if kind is Links.FORWARD else reverse

    def firm(self, side: Side) -> list[tuple[Word, int]]:
        """The words of `side` that owe most of themselves to one word, with that word's place."""
        words = self.words[side]
        linked = [(words[word], other) for word, other, share in self._best[side] if share >= FIRM]
        return [(word, place) for word, place in linked if not word.is_punctuation]

    def pharaoh(self, kind: Links, *, as_spaced: bool = False) -> str:
        """`spaced_links` as a line of `i-j`."""
        links = sorted(self.spaced_links(kind, as_spaced=as_spaced))
        return " ".join(f"{i}-{j}" for i, j in links)

    def spaced_links(self, kind: Links, *, as_spaced: bool = False) -> set[tuple[int, int]]:
        """Links that count the space-separated words of each text from 0, query first.

        With `as_spaced` it counts those of `pair.spaced()`, where a Chinese character is a word.
        """
        starts = [_word_starts(self.pair.text(side), as_spaced) for side in Side]
        linked = ((self.words[0][i], self.words[1][j]) for i, j in self.links(kind))
        return {
            (bisect_right(starts[0], one.start) - 1, bisect_right(starts[1], other.start) - 1)
            for one, other in linked
            if not one.is_punctuation and not other.is_punctuation
        }

    @cached_property
    def _best(self) -> list[list[tuple[int, int, float]]]:
        """For each side: (word, the word with its largest share, that share), but for NULL."""
        best: list[list[tuple[int, int, float]]] = [[], []]
        for side in Side:
            for part in row_batches(len(self.words[side]), len(self.words[side.other])):
                rows = self.share_rows[side](part)
                largest = zip(rows.argmax(axis=1).tolist(), rows.max(axis=1).tolist(), strict=True)
                for word, (column, share) in enumerate(largest, start=part.start):
                    if column > 0:
                        best[side].append((word, column - 1, share))
        return best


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


def _word_starts(text: str, as_spaced: bool) -> list[int]:
    starts, end = [], 0
    for word in (spaced(text) if as_spaced else text).split():
        starts.append(text.index(word, end))
        end = starts[-1] + len(word)
    return starts
