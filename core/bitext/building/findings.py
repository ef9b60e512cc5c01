"""The result of checking a corpus. `checking.py` makes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..aligner.pharaoh import Link, PairTokens
from ..aligner.words import Tokeniser, tokenisers_of
from ..corpus.pairs import Corpus, Pair, Side
from .faults import Fault
from .slips import moved

OPENING = 700  # characters. A longer pair is judged by its length and by its beginning


@dataclass(frozen=True, slots=True)
class Finding:
    """What the check makes of one pair."""

    score: float  # a lower one is more suspect. It is below 0 exactly if the pair has `faults`
    faults: tuple[Fault, ...]
    original: int  # the place of the first pair with the same two sides, which may be its own
    offset: int  # how many pairs further on its sentence's translation stands: -1, 0 or 1
    length_z: float  # by how many deviations its second side is longer than usual
    linked: float  # the share of its letters that are in linked words
    links: str  # in Pharaoh's form, between the aligner's words


@dataclass(frozen=True, eq=False)
class CheckedCorpus:
    """A corpus with a finding for each of its pairs, in order."""

    corpus: Corpus
    findings: Sequence[Finding]
    notes: Sequence[str] = ()

    @cached_property
    def ranking(self) -> list[int]:
        """The places of the pairs, the most suspect first."""
        return sorted(range(len(self.findings)), key=lambda place: self.findings[place].score)

    @cached_property
    def usually_linked(self) -> float:
        """The median of `Finding.linked`."""
        return sorted(each.linked for each in self.findings)[len(self.findings) // 2]

    @cached_property
    def places(self) -> dict[int, int]:
        """The place of the pair on each line."""
        return {pair.line: place for place, pair in enumerate(self.corpus.pairs)}

    @cached_property
    def has_links(self) -> bool:
        """Whether there were enough pairs to train an aligner on."""
        return any(each.links for each in self.findings)

    def is_long(self, place: int) -> bool:
        """Whether only the beginning of a pair was aligned."""
        return opening(self.corpus.pairs[place]) != self.corpus.pairs[place]

    def as_meant(self, place: int) -> Pair:
        """A slipped pair's sentence, with the translation that seems to be its own."""
        return moved(self.corpus.pairs, place, self.findings[place].offset)

    def count(self, fault: Fault | None = None) -> int:
        """How many pairs have this fault, or any fault."""
        if fault is None:
            return sum(bool(each.faults) for each in self.findings)
        return sum(fault in each.faults for each in self.findings)

    def alignment(self, place: int) -> tuple[PairTokens, set[Link]]:
        """One pair's words and links. A pair whose sides are swapped is turned back first."""
        pair, finding = self.corpus.pairs[place], self.findings[place]
        if Fault.SWAPPED in finding.faults:
            pair = turned(pair)
        first, second = (
            [word.text for word in self._tokenisers[side].words(pair.text(side))] for side in Side
        )
        links = (tuple(map(int, link.split("-"))) for link in finding.links.split())
        return (first, second), {(i, j) for i, j in links if i < len(first) and j < len(second)}

    def reasons(self, place: int) -> list[str]:
        """A sentence for each of one pair's faults."""
        return [self._reason(place, fault) for fault in self.findings[place].faults]

    def _reason(self, place: int, fault: Fault) -> str:
        finding, pairs = self.findings[place], self.corpus.pairs
        first, second = self.corpus.languages
        if fault is Fault.COPY:
            return (
                "Both sides are much the same text. Unless it is a name, it was never translated."
            )
        if fault is Fault.SWAPPED:
            return f"The {first} side reads as {second}, and the {second} side as {first}."
        if fault is Fault.DUPLICATE:
            return f"It repeats line {pairs[finding.original].line}."
        if fault is Fault.SLIPPED:
            line = pairs[place + finding.offset].line
            return f"The translation of its {first} side seems to stand on line {line}."
        if fault is Fault.CUT_SHORT:
            short, long = (first, second) if finding.length_z > 0 else (second, first)
            return f"The {short} side is too short to say all that the {long} side says."
        return "The words of one side do not explain those of the other."

    @cached_property
    def _tokenisers(self) -> list[Tokeniser]:
        return tokenisers_of(self.corpus.with_letter_signs())


def turned(pair: Pair) -> Pair:
    """Return the pair with its two sides exchanged."""
    return Pair(pair.translation, pair.query, pair.document, pair.dialect, pair.line)


def opening(pair: Pair) -> Pair:
    """Return the pair, with the same share cut from the end of both sides if it is long."""
    share = OPENING / max(len(pair.query), len(pair.translation), 1)
    if share >= 1:
        return pair
    first, second = (pair.text(side)[: int(share * len(pair.text(side))) + 1] for side in Side)
    return Pair(first, second)
