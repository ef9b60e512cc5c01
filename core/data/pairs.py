"""Parallel text: a table, `source ||| target` lines, or two files aligned line by line."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from .decoding import decode
from .documents import is_json, unwrap
from .files import Report, Skipped, Source, Upload, load
from .headers import Wanted, canonical
from .lines import Lines, read_lines
from .tables import MissingColumnError, Table, read_table
from .workbooks import is_workbook

BARS = "|||"
_HEADING_WORDS = {"source", "target", "text", "sentence", "translation", "language", "original"}
_REMARKS = {"remark", "remarks", "note", "notes", "comment", "comments", "notas", "comentarios"}
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')
_COUNTER = re.compile(r"id|index|unnamed_\d+")


@dataclass(frozen=True, slots=True)
class Pair:
    line: int
    source: str
    target: str


@dataclass(frozen=True)
class Pairs:
    pairs: tuple[Pair, ...]  # at least one, and no side is empty
    languages: tuple[str, str]  # the file's own headings, or else the `columns` asked for
    report: Report

    @property
    def sources(self) -> list[str]:
        return [pair.source for pair in self.pairs]

    @property
    def targets(self) -> list[str]:
        return [pair.target for pair in self.pairs]


def read_pairs(
    source: Source,
    second: Source | None = None,
    *,
    columns: tuple[str, str] = ("nahuatl", "spanish"),
    encoding: str | None = None,
) -> Pairs:
    """Read the pairs in `source`, or those made by its lines and the lines of `second`.

    `columns` names a table's source and target columns. A table with just two columns of text may
    call them anything, or have no header.
    """
    columns = (canonical(columns[0]), canonical(columns[1]))
    file = load(source)
    if second is not None:
        left, right = read_lines(file, encoding=encoding), read_lines(second, encoding=encoding)
        return _from_aligned(left, right, columns)
    if _has_bars(file, encoding):
        return _from_bars(read_lines(file, encoding=encoding), columns)
    try:
        table, sides = read_table(file, required=columns, encoding=encoding), columns
    except MissingColumnError:
        if (found := _two_text_columns(file, columns, encoding)) is None:
            raise
        table, sides = found
    rows = (Pair(row.line, row[sides[0]], row[sides[1]]) for row in table.rows if not row.problem)
    return _complete(rows, columns if sides[0].startswith("column_") else sides, table.report)


def _complete(pairs: Iterable[Pair], languages: tuple[str, str], report: Report) -> Pairs:
    kept, skipped = [], {each.line: each for each in report.skipped}
    for pair in pairs:
        if pair.source and pair.target:
            kept.append(pair)
        else:
            side = (
                f"its {languages[bool(pair.source)]} side" if pair.source or pair.target else "it"
            )
            skipped.setdefault(pair.line, Skipped(pair.line, f"{side} is empty"))
    if not kept:
        raise InputError(f"{report.name} has no pair with text on both sides.")
    return Pairs(tuple(kept), languages, replace(report, skipped=tuple(sorted(skipped.values()))))


def _has_bars(file: Upload, encoding: str | None) -> bool:
    if is_workbook(file) or is_json(file, text := unwrap(decode(file, encoding).text)):
        return False
    head = [line for line in text.lstrip().split("\n", 50)[:50] if line.strip()]
    return 2 * sum(BARS in line and "||||" not in line for line in head) >= len(head)


def _from_bars(lines: Lines, columns: tuple[str, str]) -> Pairs:
    pairs, skipped, stray = [], list(lines.report.skipped), []
    for line, text in enumerate(lines.texts, start=1):
        if quoted := _QUOTED.fullmatch(text):  # as a spreadsheet saves a column of such lines
            text = quoted[1].replace('""', '"')
        sides = [_unquoted(side.strip()) for side in text.split(BARS, 2)]
        if len(sides) == 2:
            if (bare := [side.strip("| ") for side in sides]) != sides:
                stray.append(line)
                sides = bare
            pairs.append(Pair(line, *sides))
        elif text:
            skipped.append(Skipped(line, f"it has {text.count(BARS)} of {BARS!r}, and needs one"))
    places = Wanted(columns).places([pairs[0].source, pairs[0].target]) if pairs else {}
    if len(places) == 2:  # a header
        swap = places[columns[0]] == [1]
        pairs = [Pair(p.line, p.target, p.source) if swap else p for p in pairs[1:]]
    notes = lines.report.notes
    if stray:
        where = f"first on line {stray[0]}; {len(stray):,} in all"
        notes += (f"a stray '|' at the edge of a side was removed ({where}).",)
    return _complete(pairs, columns, replace(lines.report, skipped=tuple(skipped), notes=notes))


def _unquoted(side: str) -> str:
    """Quotes around a side are speech, unless doubled ones inside show them to be CSV's."""
    quoted = _QUOTED.fullmatch(side) if '""' in side else None
    return quoted[1].replace('""', '"').strip() if quoted else side


def _two_text_columns(
    file: Upload, columns: tuple[str, str], encoding: str | None
) -> tuple[Table, tuple[str, str]] | None:
    """The table and its two sides, if it has exactly two columns of text."""
    table = read_table(file, required=(), header=False, encoding=encoding)
    first = [cell for cell in table.rows[0].cells.values() if cell]
    if table.report.skipped or len(first) < 2 or all(map(_is_heading, first)):
        table = read_table(file, required=(), encoding=encoding)
        if not all(map(_is_heading, table.columns)):
            table = read_table(file, required=(), header=False, encoding=encoding)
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
    places = Wanted(columns).places(sides)
    if (
        places.get(columns[0]) == [1]
        or places.get(columns[1]) == [0]
        or sides == ["target", "source"]
    ):
        sides.reverse()
    note = f"read {sides[0]!r} as the {columns[0]} side and {sides[1]!r} as the {columns[1]} side."
    report = replace(table.report, notes=(*table.report.notes, note))
    return replace(table, report=report), (sides[0], sides[1])


def _is_heading(cell: str) -> bool:
    words = canonical(cell).split("_")
    if cell.endswith((".", "?", "!")) or len(words) > 3:
        return False
    return len(words) == 1 or words[-1].isdigit() or not _HEADING_WORDS.isdisjoint(words)


def _from_aligned(left: Lines, right: Lines, columns: tuple[str, str]) -> Pairs:
    names = left.report.name, right.report.name
    if (line := _parting(left.texts, right.texts)) is not None:
        raise InputError(
            f"{names[0]} has {len(left.texts):,} lines and {names[1]} has {len(right.texts):,}, "
            f"and they do not line up: they first seem to part at line {line}. "
            "Each line must translate the same line of the other file."
        )
    sides = (left.report, right.report)
    skipped = [Skipped(s.line, f"in {r.name} {s.reason}") for r in sides for s in r.skipped]
    notes = [f"({r.name}) {note}" for r in sides for note in r.notes]
    pairs = map(Pair, range(1, len(left.texts) + 1), left.texts, right.texts)
    return _complete(pairs, columns, Report(" and ".join(names), tuple(skipped), tuple(notes)))


def _parting(left: Sequence[str], right: Sequence[str]) -> int | None:
    """The line at which two files seem to fall out of step, or None if they do not.

    A sentence and its translation are of like length (Gale and Church, 1993), so the likeliest
    place is the one that leaves the least mismatch, with the lines after it moved back into step.
    """
    short, long = sorted((np.array([len(t) for t in texts]) for texts in (left, right)), key=len)
    size, extra = len(short), len(long) - len(short)
    one_sided = np.flatnonzero((short == 0) != (long[:size] == 0))
    if len(one_sided) and np.count_nonzero(short) == np.count_nonzero(long):
        both = (short > 0) & (long[:size] > 0)
        as_they_are = _mismatch(short[both], long[:size][both])
        closed_up = _mismatch(short[short > 0], long[long > 0])
        if extra or not both.any() or closed_up.mean() < as_they_are.mean():
            return int(one_sided[0]) + 1
    if not extra:
        return None
    saving = _mismatch(short, long[:size]) - _mismatch(short, long[extra:])
    return int(np.argmin(np.cumsum(np.r_[0, saving]))) + 1


def _mismatch(first: NDArray[np.int_], second: NDArray[np.int_]) -> NDArray[np.float64]:
    """How far each pair's log length ratio lies from that of the two texts as a whole."""
    ratios = np.log((first + 5) / (second + 5))
    distances: NDArray[np.float64] = np.abs(ratios - np.log((first.sum() + 5) / (second.sum() + 5)))
    return distances
