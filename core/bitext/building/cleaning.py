"""A person's decisions on a checked corpus, and the clean corpus that follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

from ..corpus.pairs import Corpus, Pair
from .faults import Fault
from .findings import CheckedCorpus, turned


class PairDecision(StrEnum):
    """What becomes of one pair."""

    KEEP = "keep"
    DROP = "drop"
    TURN = "turn"  # keep it, with its two sides exchanged


class PairFilter(StrEnum):
    """Which pairs to list, beside those of one `Fault`."""

    FLAGGED = "flagged"
    UNDECIDED = "undecided"  # and flagged
    DECIDED = "decided"
    ALL = "all"


@dataclass(frozen=True, eq=False)
class Cleaning:
    """The corpus itself is never changed. Decisions go by a pair's place in it."""

    checked: CheckedCorpus
    decisions: Mapping[int, PairDecision] = field(default_factory=dict)
    keeps_undecided: bool = False  # whether a flagged pair stays until the person decides

    def outcome(self, place: int) -> PairDecision:
        """The person's decision on a pair. Without one, a flagged pair is dropped."""
        if place in self.decisions:
            return self.decisions[place]
        is_dropped = self.checked.findings[place].faults and not self.keeps_undecided
        return PairDecision.DROP if is_dropped else PairDecision.KEEP

    @cached_property
    def kept(self) -> dict[int, Pair]:
        """The pairs of the clean corpus, by their places."""
        kept = {}
        for place, pair in enumerate(self.checked.corpus.pairs):
            outcome = self.outcome(place)
            if outcome is not PairDecision.DROP:
                kept[place] = turned(pair) if outcome is PairDecision.TURN else pair
        return kept

    def with_gaps(self) -> Corpus:
        """The clean corpus, with an empty pair for each dropped one, so that places stay true."""
        corpus, nothing = self.checked.corpus, Pair("", "")
        return corpus.with_pairs(self.kept.get(place, nothing) for place in range(len(corpus)))

    def listed(self, wanted: PairFilter | Fault, find: str = "") -> list[int]:
        """The places of those pairs that contain the text `find`, the most suspect first."""
        places = [place for place in self.checked.ranking if self._is_among(place, wanted)]
        text, pairs = find.strip().casefold(), self.checked.corpus.pairs
        if not text:
            return places
        return [k for k in places if text in f"{pairs[k].query}\n{pairs[k].translation}".casefold()]

    def _is_among(self, place: int, wanted: PairFilter | Fault) -> bool:
        faults = self.checked.findings[place].faults
        if isinstance(wanted, Fault):
            return wanted in faults
        if wanted is PairFilter.FLAGGED:
            return bool(faults)
        if wanted is PairFilter.UNDECIDED:
            return bool(faults) and place not in self.decisions
        return wanted is PairFilter.ALL or place in self.decisions
