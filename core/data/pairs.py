"""Parallel text: a table, `source ||| target` lines, or two files aligned line by line."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..errors import InputError
from .files import Report, Skipped, Source, first_of
from .formats.opening import OpenedFile, open_file
from .headers import WantedColumns, canonical
from .lines import Lines, read_lines, split_lines
from .parallel.line_counts import first_line_out_of_step
from .tables import MissingColumnError, Table, table_in

BARS = "|||"
_HEADING_WORDS = {"source", "target", "text", "sentence", "translation", "language", "original"}
_REMARKS = {"remark", "remarks", "note", "notes", "comment", "comments", "notas", "comentarios"}
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_COUNTER = re.compile(r"id|index|unnamed_\d+")


@dataclass(frozen=True, slots=True)
class TextPair:
    """A sentence and its translation, with the line of the file that they stand on."""

    line: int
    source: str
    target: str


@dataclass(frozen=True)
class ParallelText:
    """The pairs of a file, and the report on reading it."""

    pairs: tuple[TextPair, ...]  # at least one, and no side is empty
    languages: tuple[str, str]  # the file's own headings, or else the `columns` asked for
    report: Report

    @property
    def sources(self) -> list[str]:
        """The first side of each pair."""
        return [pair.source for pair in self.pairs]

    @property
    def targets(self) -> list[str]:
        """The second side of each pair."""
        return [pair.target for pair in self.pairs]


def read_pairs(
    source: Source,
    second: Source | None = None,
    *,
    columns: tuple[str, str] = ("nahuatl", "spanish"),
    encoding: str | None = None,
) -> ParallelText:
    """Return the pairs in `source`, or those made by its lines and the lines of `second`.

    `columns` names a table's source and target columns. A table with just two columns of text may
    call them anything, or have no header.
    """
    columns = (canonical(columns[0]), canonical(columns[1]))
    if second is not None:
        left, right = read_lines(source, encoding=encoding), read_lines(second, encoding=encoding)
        return _from_aligned(left, right, columns)
    file = open_file(source, columns, encoding)
    if _has_bars(file.text):
        return _from_bars(split_lines(file.name, file.text, file.notes), columns)
    try:
        table, sides = table_in(file, WantedColumns(columns)), columns
    except MissingColumnError:
        found = _two_text_columns(file, columns)
        if found is None:
            raise
        table, sides = found
    readable = (row for row in table.rows if not row.problem)
    pairs = (TextPair(row.line, row[sides[0]], row[sides[1]]) for row in readable)
    languages = columns if sides[0].startswith("column_") else sides
    return _parallel_text(pairs, languages, table.report)


def _parallel_text(
    pairs: Iterable[TextPair], languages: tuple[str, str], report: Report
) -> ParallelText:
    """The pairs that have text on both sides. The others are added to the report."""
    kept = []
    skipped = {each.line: each for each in report.skipped}
    for pair in pairs:
        if pair.source and pair.target:
            kept.append(pair)
        elif pair.line not in skipped:
            skipped[pair.line] = Skipped(pair.line, _why_incomplete(pair, languages))
    if not kept:
        raise InputError(f"{report.name} has no pair with text on both sides.")
    report = replace(report, skipped=tuple(sorted(skipped.values())))
    return ParallelText(tuple(kept), languages, report)


def _why_incomplete(pair: TextPair, languages: tuple[str, str]) -> str:
    if pair.target:
        return f"its {languages[0]} side is empty"
    if pair.source:
        return f"its {languages[1]} side is empty"
    return "it is empty"


def _has_bars(text: str) -> bool:
    """Whether at least half of the first lines are like `source ||| target`."""
    head = [line for line in text.lstrip().split("\n", 50)[:50] if line.strip()]
    with_bars = [line for line in head if BARS in line and "||||" not in line]
    return bool(head) and 2 * len(with_bars) >= len(head)


def _from_bars(lines: Lines, columns: tuple[str, str]) -> ParallelText:
    pairs, skipped, stray = [], list(lines.report.skipped), []
    for line, text in enumerate(lines.texts, start=1):
        quoted = _QUOTED.fullmatch(text)  # as a spreadsheet saves a column of such lines
        if quoted:
            text = quoted[1].replace('""', '"')
        sides = [_unquoted(side.strip()) for side in text.split(BARS, 2)]
        if len(sides) == 2:
            bare = [side.strip("| ") for side in sides]
            if bare != sides:
                stray.append(line)
            pairs.append(TextPair(line, *bare))
        elif text:
            skipped.append(Skipped(line, f"it has {text.count(BARS)} of {BARS!r}, and needs one"))
    places = WantedColumns(columns).places([pairs[0].source, pairs[0].target]) if pairs else {}
    if len(places) == 2:  # the first line is a header
        del pairs[0]
        if places[columns[0]] == [1]:
            pairs = [TextPair(pair.line, pair.target, pair.source) for pair in pairs]
    report = replace(lines.report, skipped=tuple(skipped))
    if stray:
        note = f"a stray '|' at the edge of a side was removed ({first_of(stray)})."
        report = report.with_note(note)
    return _parallel_text(pairs, columns, report)


def _unquoted(side: str) -> str:
    """Quotes around a side are speech, unless doubled ones inside show them to be CSV's."""
    quoted = _QUOTED.fullmatch(side) if '""' in side else None
    return quoted[1].replace('""', '"').strip() if quoted else side


def _two_text_columns(
    file: OpenedFile, columns: tuple[str, str]
) -> tuple[Table, tuple[str, str]] | None:
    """The table and its two sides, if it has exactly two columns of text."""
    table = table_in(file, WantedColumns(), header=False)
    first = [cell for cell in table.rows[0].cells.values() if cell]
    if table.report.skipped or len(first) < 2 or all(map(_is_heading, first)):
        table = table_in(file, WantedColumns())
        if not all(map(_is_heading, table.columns)):
            table = table_in(file, WantedColumns(), header=False)
    sides = [
        column
        for column in table.columns
        if not _COUNTER.fullmatch(column)
        and any(any(map(str.isalpha, r[column])) for r in table.rows)
    ]
    if len(sides) > 2:  # a column of remarks is not a language
        sides = [side for side in sides if side not in _REMARKS]
    if len(sides) != 2:
        return None
    places = WantedColumns(columns).places(sides)
    if (
        places.get(columns[0]) == [1]
        or places.get(columns[1]) == [0]
        or sides == ["target", "source"]
    ):
        sides.reverse()
    note = f"read {sides[0]!r} as the {columns[0]} side and {sides[1]!r} as the {columns[1]} side."
    return replace(table, report=table.report.with_note(note)), (sides[0], sides[1])


def _is_heading(cell: str) -> bool:
    words = canonical(cell).split("_")
    if cell.endswith((".", "?", "!")) or len(words) > 3:
        return False
    return len(words) == 1 or words[-1].isdigit() or not _HEADING_WORDS.isdisjoint(words)


def _from_aligned(left: Lines, right: Lines, columns: tuple[str, str]) -> ParallelText:
    names = left.report.name, right.report.name
    line = first_line_out_of_step(left.texts, right.texts)
    if line is not None:
        raise InputError(
            f"{names[0]} has {len(left.texts):,} lines and {names[1]} has {len(right.texts):,}, "
            f"and they do not line up: they first seem to part at line {line}. "
            "Each line must translate the same line of the other file."
        )
    sides = (left.report, right.report)
    skipped = [Skipped(s.line, f"in {r.name} {s.reason}") for r in sides for s in r.skipped]
    notes = [f"({r.name}) {note}" for r in sides for note in r.notes]
    pairs = map(TextPair, range(1, len(left.texts) + 1), left.texts, right.texts)
    report = Report(" and ".join(names), tuple(skipped), tuple(notes))
    return _parallel_text(pairs, columns, report)
