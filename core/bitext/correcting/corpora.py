"""A corpus with gold links for some of its pairs, and reading one from a person's files."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from ...data.files import Report, Source
from ...errors import InputError
from ..aligner import rows
from ..aligner.gold import GoldLinks, read_gold
from ..corpus.pairs import Corpus, Pair
from ..datasets.own_sets import PairSet
from . import corrections

MOST_GOLD_PAIRS = 5_000  # whose alignments are kept in memory
_FIRST_PAIRS = 1_000


@dataclass(frozen=True, eq=False)
class GoldCorpus:
    """The pairs that a person looks through. A pair is known by its place, from 0."""

    corpus: Corpus
    gold: Mapping[int, GoldLinks]

    @classmethod
    def of(cls, own: PairSet) -> "GoldCorpus":
        """The training pairs of a person's set."""
        return cls(own.training.with_letter_signs(), own.gold)

    def shown(self, place: int) -> Pair:
        """A pair with spaces between the tokens that its links count."""
        return self.gold[place].pair if place in self.gold else self.corpus.pairs[place].spaced()

    def number(self, place: int) -> int:
        """What a person knows a pair by: its line in their file, if it has one."""
        return self.corpus.pairs[place].line or place + 1

    def corrected(self, stored: corrections.ByText) -> dict[int, GoldLinks]:
        """Those of a person's corrections that apply here, by place."""
        return corrections.among(stored, self._places) if stored else {}

    @cached_property
    def surveyed(self) -> list[int]:
        """The places that are aligned ahead: the first ones, and those with gold links."""
        return sorted({*range(min(len(self.corpus), _FIRST_PAIRS)), *self.gold})

    @cached_property
    def _places(self) -> dict[corrections.PairKey, list[int]]:
        return corrections.places_of(self.corpus.pairs)


def with_gold(
    corpus: Corpus, report: Report, gold: Source | None = None, table: Source | None = None
) -> tuple[PairSet, list[Report]]:
    """Read gold links for a corpus as `align` does. Returns a set to store, and the files' reports.

    `report` is that of reading the corpus, and `table` is its file, if it has only one. Without a
    `gold` file, links in the third column of `table` are taken as gold.
    """
    every_row = rows.with_empty_rows(corpus, report).pairs  # a gold file has lines for those too
    reports = [report]
    by_row: dict[int, GoldLinks] = {}
    if gold is not None:
        by_row, gold_report = read_gold(gold, every_row)
        reports.append(gold_report)
    elif table is not None:
        with suppress(InputError):  # it has no such column
            by_row, _ = read_gold(table, every_row)
    if len(by_row) > MOST_GOLD_PAIRS:
        raise InputError(
            f"There are gold links for {len(by_row):,} pairs, and this page takes "
            f"{MOST_GOLD_PAIRS:,}. Bring a shorter gold file, or use the command `align --gold`."
        )
    place_of_line = {pair.line: place for place, pair in enumerate(corpus.pairs)}
    by_line = {every_row[row].line: links for row, links in by_row.items()}
    by_place = {place_of_line[line]: by_line[line] for line in by_line if line in place_of_line}
    return PairSet(corpus, gold=by_place), reports
