"""Parallel text: a table, `source ||| target` lines, or two files aligned line by line."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from ..errors import InputError
from .files import Report, Skipped, Source, first_of
from .formats.opening import OpenedFile, open_file
from .headers import WantedColumns, canonical
from .lines import Lines, read_lines, split_lines
from .parallel.line_counts import first_line_out_of_step
from .parallel.markup import without_markup
from .parallel.sides import two_text_columns
from .tables import MissingColumnError, Table, table_in

BARS = "|||"
VERSE_RANGE = "<range>"  # in the eBible corpus: this verse is translated in the line before
_NAMES_NO_GROUP = re.compile(r"id|index|\w+_id|(?:column|unnamed)_\d+")
_QUOTED = re.compile(r'"((?:[^"]++|"")*+)"')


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
    further_columns: Mapping[str, Mapping[int, str]] = field(default_factory=dict, compare=False)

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
    header: bool | None = None,
    encoding: str | None = None,
) -> ParallelText:
    """Return the pairs in `source`, or those made by its lines and the lines of `second`.

    `columns` names a table's source and target columns. A table with just two columns of text may
    call them anything, or have no header. `header` says which; with None its first row decides.
    """
    columns = (canonical(columns[0]), canonical(columns[1]))
    if second is not None:
        left, right = read_lines(source, encoding=encoding), read_lines(second, encoding=encoding)
        return _from_aligned(left, right, columns)
    file = open_file(source, columns, encoding)
    if _has_bars(file.text):
        return _from_bars(split_lines(file.name, file.text, file.notes), columns)
    table, sides = _table_of_pairs(file, columns, header)
    readable = (row for row in table.rows if not row.problem)
    pairs = (TextPair(row.line, row[sides[0]], row[sides[1]]) for row in readable)
    languages = columns if sides[0].startswith("column_") else sides
    read = parallel_text(pairs, languages, table.report)
    return replace(read, further_columns=further_columns(table, sides))


def further_columns(table: Table, used: Collection[str]) -> dict[str, dict[int, str]]:
    """Return each column such as `genre` that is not `used`, with its cells by their lines."""
    names = [n for n in table.columns if n not in used and not _NAMES_NO_GROUP.fullmatch(n)]
    return {name: {row.line: row[name] for row in table.rows} for name in names}


def parallel_text(
    pairs: Iterable[TextPair], languages: tuple[str, str], report: Report
) -> ParallelText:
    """Return `pairs` without markup and with verses joined. Report those with an empty side."""
    kept: list[TextPair] = []
    skipped = {each.line: each for each in report.skipped}
    marked_up = []
    last_line = None  # the last line whose text went into `kept[-1]`
    for pair in pairs:
        line, sides = pair.line, (pair.source, pair.target)
        if VERSE_RANGE in sides:
            if last_line == line - 1:
                kept[-1] = _with_verse(kept[-1], pair)
                last_line = line
                reason = (
                    f"it is a {VERSE_RANGE} verse, and was joined to {report.unit} {kept[-1].line}"
                )
            else:
                reason = f"it is a {VERSE_RANGE} verse, with no pair before it to join"
            skipped[line] = Skipped(line, reason)
            continue
        plain = (without_markup(pair.source), without_markup(pair.target))
        if plain != sides:
            marked_up.append(line)
            pair = TextPair(line, *plain)
        if pair.source and pair.target:
            kept.append(pair)
            last_line = line
        elif line not in skipped:
            skipped[line] = Skipped(line, _why_incomplete(pair, languages))
    report = replace(report, skipped=tuple(sorted(skipped.values())))
    if not kept:
        message = f"{report.name} has no pair with text on both sides."
        if report.skipped:
            first = report.skipped[0]
            message += f" {report.unit.title()} {first.line} was skipped: {first.reason}."
        raise InputError(message)
    if marked_up:
        where = first_of(marked_up, report.unit)
        report = report.with_note(f"markup was removed, and entities were decoded ({where}).")
    return ParallelText(tuple(kept), languages, report)


def _table_of_pairs(
    file: OpenedFile, columns: tuple[str, str], header: bool | None
) -> tuple[Table, tuple[str, str]]:
    """The table, and the names of its source and target columns."""
    try:
        return table_in(file, WantedColumns(columns), header=header is not False), columns
    except MissingColumnError:
        found = two_text_columns(file, columns, header)
        if found is None:
            raise
        return found


def _with_verse(pair: TextPair, verse: TextPair) -> TextPair:
    """`pair` with the text of the next `verse` added, on the side that has any."""
    source, target = (
        "" if text == VERSE_RANGE else without_markup(text) for text in (verse.source, verse.target)
    )
    return TextPair(pair.line, f"{pair.source} {source}".strip(), f"{pair.target} {target}".strip())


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
    return parallel_text(pairs, columns, report)


def _unquoted(side: str) -> str:
    """Quotes around a side are speech, unless doubled ones inside show them to be CSV's."""
    quoted = _QUOTED.fullmatch(side) if '""' in side else None
    return quoted[1].replace('""', '"').strip() if quoted else side


def _from_aligned(left: Lines, right: Lines, columns: tuple[str, str]) -> ParallelText:
    names = left.report.name, right.report.name
    # Bibles have a line for every verse, and often lack the last books. Their ends may be empty.
    is_bible = VERSE_RANGE in left.texts or VERSE_RANGE in right.texts
    line = first_line_out_of_step(left.texts, right.texts)
    if line is not None and left.line_count == right.line_count:
        only_the_end_is_empty = line > min(len(left.texts), len(right.texts))
        if is_bible or only_the_end_is_empty:
            line = None
    if line is not None:
        raise InputError(
            f"{names[0]} has {len(left.texts):,} lines and {names[1]} has {len(right.texts):,}, "
            f"and they do not line up: they first seem to part at line {line}. "
            "Each line must translate the same line of the other file."
        )
    sides = (left.report, right.report)
    skipped = [Skipped(s.line, f"in {r.name} {s.reason}") for r in sides for s in r.skipped]
    notes = [f"({r.name}) {note}" for r in sides for note in r.notes]
    lines = enumerate(zip_longest(left.texts, right.texts, fillvalue=""), start=1)
    pairs = (TextPair(number, *texts) for number, texts in lines)
    report = Report(" and ".join(names), tuple(skipped), tuple(notes))
    return parallel_text(pairs, columns, report)
