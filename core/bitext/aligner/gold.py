"""Gold links, which people made, and how well an aligner's links agree with them."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

from ...data.files import Report, Source, Upload, first_of, load
from ...data.lines import read_lines
from ...data.parallel.markup import without_markup
from ...data.tables import read_table
from ...errors import InputError
from ..corpus.pairs import Pair, Side
from .pharaoh import Link, Recount, between_spaces, without_spaces

_LINK = re.compile(r"([0-9]{1,9})([-?p])([0-9]{1,9})")
_SPACES_AND_QUOTES = re.compile(r"[\s\"']")
_HEADINGS = ("links", "alignment", "alignments", "gold")


@dataclass(frozen=True)
class GoldLinks:
    """A person's links for one pair. They count the space-separated tokens of `pair`."""

    pair: Pair
    sure: frozenset[Link]
    possible: frozenset[Link]  # the sure links too

    @classmethod
    def parse(cls, pair: Pair, text: str) -> "GoldLinks":
        """The links in a text: `1-2` is sure, and `1?2` or `1p2` is possible.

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
        return cls(pair, frozenset(sure), frozenset(possible))

    @property
    def row(self) -> tuple[str, str, str]:
        """The two sentences and the links, as `from_row` reads them."""
        links = (
            f"{i}-{j}" if (i, j) in self.sure else f"{i}?{j}" for i, j in sorted(self.possible)
        )
        return self.pair.query, self.pair.translation, " ".join(links)

    @classmethod
    def from_row(cls, row: Sequence[str]) -> "GoldLinks":
        """The reverse of `row`."""
        first, second, links = row
        return cls.parse(Pair(first, second), links)

    @property
    def outside(self) -> list[Link]:
        """The links that point past the end of a sentence."""
        height, width = map(len, between_spaces(self.pair))
        return sorted((i, j) for i, j in self.possible if i >= height or j >= width)

    def counted_in(self, pair: Pair) -> "GoldLinks":
        """The links for the same text with other spaces, such as `house,` for `house ,`."""
        recount = Recount(pair, between_spaces(self.pair), between_spaces(pair))
        sure, possible = recount.links(self.sure), recount.links(self.possible)
        return GoldLinks(pair, frozenset(sure), frozenset(possible))

    def swapped(self) -> "GoldLinks":
        """The same links with the two sides exchanged."""
        pair = replace(self.pair, query=self.pair.translation, translation=self.pair.query)
        sure, possible = ({(j, i) for i, j in links} for links in (self.sure, self.possible))
        return GoldLinks(pair, frozenset(sure), frozenset(possible))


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
    def missed(self) -> int:
        """How many sure links were not predicted."""
        return self.sure - self.found_sure

    @property
    def extra(self) -> int:
        """How many predicted links are not even possible."""
        return self.predicted - self.found_possible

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


def read_gold(source: Source, pairs: Sequence[Pair]) -> tuple[dict[int, GoldLinks], Report]:
    """Return the gold links of some of `pairs`, by their places, and a report on the file.

    A file of links alone has a line for each pair, from the first; it may stop early. A file with
    three columns (sentence, sentence, links) is matched by its sentences, in any order.
    """
    lines, report = _cells(load(source))
    rows = []
    for number, cells in lines.items():
        if number == 1 and cells[-1].lower() in _HEADINGS:
            continue
        if len(cells) == 1 or all(_LINK.fullmatch(cell) for cell in cells):
            cells = ["", "", *cells]
        try:
            rows.append(GoldLinks.parse(Pair(cells[0], cells[1], line=number), " ".join(cells[2:])))
        except InputError as error:
            raise InputError(f"{report.name}, {report.unit} {number}: {error}") from error
    if not any(row.possible for row in rows):
        raise InputError(
            f"{report.name} has no links. Give lines such as 0-0 1-2, or three columns."
        )

    has_sentences = any(row.pair.query for row in rows)
    gold, report = (_by_sentences if has_sentences else _by_line)(rows, pairs, report)
    return gold, _checked(gold, report)


def _cells(file: Upload) -> tuple[dict[int, list[str]], Report]:
    """The cells of each line, by its number."""
    if file.suffix in (".csv", ".xlsx"):
        table = read_table(file, required=(), header=False)
        found = {row.line: [row[column] for column in table.columns] for row in table.rows}
        return {line: found.get(line, [""]) for line in range(1, max(found) + 1)}, table.report
    lines = read_lines(file)
    texts = [*lines.texts, *[""] * (lines.line_count - len(lines.texts))]
    cells = ([cell.strip() for cell in re.split(r"\t|\|\|\|", text)] for text in texts)
    return dict(enumerate(cells, start=1)), Report(file.name, notes=lines.report.notes)


def _by_line(
    rows: Sequence[GoldLinks], pairs: Sequence[Pair], report: Report
) -> tuple[dict[int, GoldLinks], Report]:
    if any(row.possible for row in rows[len(pairs) :]):
        raise InputError(
            f"{report.name} has {len(rows):,} lines of links, for only {len(pairs):,} pairs."
        )
    if len(rows) < len(pairs):
        report = report.with_note(f"it has links for the first {len(rows):,} pairs only.")
    return dict(enumerate(map(_on_pair, rows, pairs))), report


def _by_sentences(
    rows: Sequence[GoldLinks], pairs: Sequence[Pair], report: Report
) -> tuple[dict[int, GoldLinks], Report]:
    places: dict[tuple[str, ...], deque[int]] = defaultdict(deque)
    for place, pair in enumerate(pairs):
        places[_wording(pair)].append(place)
    gold, strays = {}, []
    for row in rows:
        if not row.pair.query and not row.possible:  # an empty line
            continue
        if _wording(row.pair) not in places:
            row = row.swapped()
        waiting = places.get(_wording(row.pair))
        if waiting:
            place = waiting.popleft()
            is_same_text = without_spaces(row.pair) == without_spaces(pairs[place])
            gold[place] = row if is_same_text else _on_pair(row, pairs[place])
        else:
            strays.append(row.pair.line)
    if not gold:
        raise InputError(f"No pair of {report.name} is among the pairs that are aligned.")
    if strays:
        report = report.with_note(
            f"some of its pairs are not among those aligned, and do not count ({first_of(strays)})."
        )
    return gold, report


def _on_pair(row: GoldLinks, pair: Pair) -> GoldLinks:
    """The row's links, taken to count the tokens of `pair`. It keeps its own line."""
    return replace(row, pair=replace(pair, line=row.pair.line))


def _wording(pair: Pair) -> tuple[str, ...]:
    """The same for pairs that differ only in spaces, markup, or the quotes that a table adds."""
    return tuple(_SPACES_AND_QUOTES.sub("", without_markup(pair.text(side))) for side in Side)


def _checked(gold: dict[int, GoldLinks], report: Report) -> Report:
    """Refuse gold links that mostly point outside their sentences, and report a few that do."""
    outside = sorted(row.pair.line for row in gold.values() if row.outside)
    if not outside:
        return report
    problem = f"links point past the end of their sentence ({first_of(outside)})"
    if 4 * len(outside) > len(gold):
        raise InputError(
            f"In {report.name}, {problem}. Links count the space-separated tokens from 0, with "
            "the first side first."
        )
    return report.with_note(f"{problem}. They count as missed.")
