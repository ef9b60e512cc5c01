"""Gold links, which people made, and how well an aligner's links agree with them."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from ...data.files import Report, Source, first_of
from ...data.lines import read_lines
from ...data.parallel.markup import without_markup
from ...errors import InputError
from ..corpus.pairs import Pair
from .pharaoh import Link

_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")
_HEADINGS = ("links", "alignment", "alignments", "gold")


@dataclass(frozen=True)
class GoldLinks:
    """One pair's gold links. They count space-separated tokens."""

    sure: frozenset[Link]
    possible: frozenset[Link]  # the sure links too
    line: int = 0
    sentences: tuple[str, str] | None = None  # if the file has them


@dataclass(frozen=True)
class LinkScores:
    """The counts behind precision, recall and the alignment error rate (Och and Ney, 2003)."""

    pairs: int
    predicted: int
    sure: int
    found_sure: int
    found_possible: int

    @classmethod
    def of(cls, compared: Iterable[tuple[Set[Link], GoldLinks]]) -> "LinkScores":
        """Count over some pairs, each given as (predicted links, gold links)."""
        both = list(compared)
        return cls(
            len(both),
            sum(len(links) for links, _ in both),
            sum(len(gold.sure) for _, gold in both),
            sum(len(links & gold.sure) for links, gold in both),
            sum(len(links & gold.possible) for links, gold in both),
        )

    @property
    def precision(self) -> float:
        """The share of the predicted links that are possible. It is 1 if none was predicted."""
        return self.found_possible / self.predicted if self.predicted else 1.0

    @property
    def recall(self) -> float:
        """The share of the sure links that were predicted. It is 1 if none is sure."""
        return self.found_sure / self.sure if self.sure else 1.0

    @property
    def error_rate(self) -> float:
        """AER, from 0 to 1. Lower is better."""
        total = self.predicted + self.sure
        return 1 - (self.found_sure + self.found_possible) / total if total else 0.0

    def __str__(self) -> str:
        return (
            f"precision {self.precision:.4f}, recall {self.recall:.4f}, "
            f"AER {self.error_rate:.4f} on {self.pairs:,} pairs"
        )


def parse(text: str, line: int = 0, sentences: tuple[str, str] | None = None) -> GoldLinks:
    """Return the links in a text: `1-2` is sure, and `1?2` or `1p2` is possible.

    Raises `InputError` if anything else stands there.
    """
    sure, possible = set(), set()
    for item in text.split():
        match = _LINK.fullmatch(item)
        if not match:
            raise InputError(
                f"{item[:30]!r} is not a link. Write 1-2 for a sure link, and 1?2 or 1p2 for a "
                "possible one."
            )
        link = int(match[1]), int(match[3])
        possible.add(link)
        if match[2] == "-":
            sure.add(link)
    return GoldLinks(frozenset(sure), frozenset(possible), line, sentences)


def read_gold(source: Source, pairs: Sequence[Pair]) -> tuple[dict[int, GoldLinks], Report]:
    """Return the gold links of some of `pairs`, by their places, and a report on the file.

    A file of links alone has a line for each pair, from the first; it may stop early. A file with
    three columns (sentence, sentence, links) is matched by its sentences, in any order.
    """
    lines = read_lines(source)
    name, rows = lines.report.name, []
    for number, text in enumerate(lines.texts, start=1):
        cells = [cell.strip() for cell in text.split("\t" if "\t" in text else "|||")]
        if number == 1 and cells[-1].lower() in _HEADINGS:
            continue
        try:
            if len(cells) == 1 or all(_LINK.fullmatch(cell) for cell in cells):
                rows.append(parse(" ".join(cells), number))
            else:
                rows.append(parse(" ".join(cells[2:]), number, (cells[0], cells[1])))
        except InputError as error:
            raise InputError(f"{name}, line {number}: {error}") from error
    if not any(row.possible for row in rows):
        raise InputError(f"{name} has no links. Give lines such as 0-0 1-2, or three columns.")

    report = Report(name, notes=lines.report.notes)
    if any(row.sentences for row in rows):
        gold, report = _by_sentences(rows, pairs, report)
    else:
        rows += [parse("")] * min(lines.line_count - len(lines.texts), len(pairs) - len(rows))
        gold, report = _by_line(rows, pairs, report)
    return gold, _checked(gold, pairs, report)


def _by_line(
    rows: Sequence[GoldLinks], pairs: Sequence[Pair], report: Report
) -> tuple[dict[int, GoldLinks], Report]:
    if len(rows) > len(pairs):
        raise InputError(
            f"{report.name} has {len(rows):,} lines of links, for only {len(pairs):,} pairs."
        )
    if len(rows) < len(pairs):
        report = report.with_note(f"it has links for the first {len(rows):,} pairs only.")
    return dict(enumerate(rows)), report


def _by_sentences(
    rows: Sequence[GoldLinks], pairs: Sequence[Pair], report: Report
) -> tuple[dict[int, GoldLinks], Report]:
    places: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for place, pair in enumerate(pairs):
        places[_wording(pair.query, pair.translation)].append(place)
    gold, strays = {}, []
    for row in rows:
        waiting = places.get(_wording(*row.sentences)) if row.sentences else None
        if waiting:
            gold[waiting.popleft()] = row
        elif row.sentences or row.possible:
            strays.append(row.line)
    if not gold:
        raise InputError(f"No pair of {report.name} is among the pairs that are aligned.")
    if strays:
        report = report.with_note(
            f"some of its pairs are not among those aligned, and do not count ({first_of(strays)})."
        )
    return gold, report


def _wording(*sentences: str) -> tuple[str, ...]:
    """The same for sentences that differ only in spaces, markup, or quotation marks."""
    return tuple("".join(without_markup(text).replace('"', "").split()) for text in sentences)


def _checked(gold: dict[int, GoldLinks], pairs: Sequence[Pair], report: Report) -> Report:
    """Refuse gold links that mostly point outside their sentences, and report a few that do."""
    outside = []
    for place, row in gold.items():
        height, width = len(pairs[place].query.split()), len(pairs[place].translation.split())
        if any(i >= height or j >= width for i, j in row.possible):
            outside.append(row.line)
    if not outside:
        return report
    problem = f"links point past the end of their sentence ({first_of(sorted(outside))})"
    if 4 * len(outside) > len(gold):
        raise InputError(
            f"In {report.name}, {problem}. Links count the space-separated tokens from 0, with "
            "the first side first."
        )
    return report.with_note(f"{problem}. They count as missed.")
