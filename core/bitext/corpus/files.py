"""Reading a person's own files as corpora and as queries."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from ...data.files import Report, Source, Upload, load
from ...data.headers import canonical
from ...data.lines import Lines, read_lines
from ...data.pairs import TextPair, further_columns, parallel_text, read_pairs
from ...data.tables import MissingColumnError, Table, read_table
from ...errors import InputError
from ..datasets.own_sets import Queries
from ..spelling import Spelling
from ..tokens import has_letters, lacks_spaces
from .pairs import UNNAMED, UNSTATED, Corpus, Pair, Side

_CONTEST = ("nahuatl", "spanish")
_ID = re.compile(r"id|.*_id")
_NUMBERED = re.compile(r"(?!unnamed_|column_)(.+?)_?(\d+)")
_NOT_A_QUERY = re.compile(r"id|index|.*_id|unnamed_\d+|correct_position")
_WHICH_SIDES = re.compile(r"read .* as the .* side and .* as the .* side\.")  # the reader's note
_NO_SPACES = (
    "side is written without spaces, so a phrase is read as one word. "
    "Put spaces between its words first, with a word segmenter."
)
_PAIRS_TO_JUDGE_BY = 1_000


@dataclass(frozen=True)
class QueryFile:
    """A file of queries, each with its own candidates."""

    rows: Queries
    languages: tuple[str, str]  # as its columns name them
    id_column: str  # if it has one
    ids: tuple[str, ...]
    report: Report


def read_corpus(
    source: Source,
    second: Source | None = None,
    *,
    languages: tuple[str, str] | None = None,
    spelling: Spelling = Spelling.PLAIN,
    header: bool | None = None,
) -> tuple[Corpus, Report]:
    """Pairs as a table, as `source ||| target` lines, or as two line-aligned files.

    The query language comes first. `languages` names the two, and picks those columns of a table
    that has them. Without it the file's headings name them, if it has any. `header` says whether
    a table's first row holds headings; with None, that row decides.
    """
    file = load(source)
    columns = languages or UNNAMED
    if languages is None and second is None and _has_columns(file):
        columns = _CONTEST
    read = read_pairs(file, second, columns=check_languages(columns), header=header)
    names = languages or (language_name(read.languages[0]), language_name(read.languages[1]))
    pairs = (Pair(p.source, p.target, read.report.name, line=p.line) for p in read.pairs)
    corpus = Corpus(tuple(pairs), check_languages(names), Spelling(spelling))
    corpus = replace(corpus, further_columns=read.further_columns)
    return corpus, _with_warnings(read.report, corpus)


def table_corpus(table: Table, file: Upload) -> tuple[Corpus, Report]:
    """The same from `file`, with its columns renamed `source`, `target`, and perhaps `dialect`."""
    rows = (TextPair(row.line, row["source"], row["target"]) for row in table.rows)
    read = parallel_text(rows, ("source", "target"), table.report)
    dialects = {row.line: row.get("dialect") or UNSTATED for row in table.rows}
    pairs = (
        Pair(p.source, p.target, read.report.name, dialects[p.line], p.line) for p in read.pairs
    )
    further = further_columns(table, ("source", "target", "dialect"))
    corpus = Corpus(tuple(pairs), _headings(table, file), further_columns=further)
    return corpus, _with_warnings(read.report, corpus)


def facing(corpus: Corpus, report: Report, languages: tuple[str, str]) -> tuple[Corpus, Report]:
    """`corpus.facing(languages)`, with a report that says so if the sides were exchanged."""
    if corpus.languages[::-1] == languages:
        turned = f"its sides were exchanged, so that {languages[0]} comes first."
        report = replace(report, notes=(turned, *without_sides_note(report).notes))
    return corpus.facing(languages), report


def without_sides_note(report: Report) -> Report:
    """The report without its note on which column is which side, for sides that may be turned."""
    notes = (note for note in report.notes if not _WHICH_SIDES.fullmatch(note))
    return replace(report, notes=tuple(notes))


def without_spaces_warning(report: Report) -> Report:
    """The report without its warning of unspaced text, for a model that can read such text."""
    notes = (note for note in report.notes if not note.endswith(_NO_SPACES))
    return replace(report, notes=tuple(notes))


def _with_warnings(report: Report, corpus: Corpus) -> Report:
    for side in Side:
        if lacks_spaces([pair.text(side) for pair in corpus.pairs[:_PAIRS_TO_JUDGE_BY]]):
            report = report.with_note(f"the {corpus.languages[side]} {_NO_SPACES}")
    return report


def _headings(table: Table, file: Upload) -> tuple[str, str]:
    """The languages, as the file heads the columns that were chosen for them."""
    with suppress(InputError, KeyError):
        headed = read_table(file, required=())
        names = {tuple(headed.column(each)): language_name(each) for each in headed.columns}
        first, second = (names[tuple(table.column(side))] for side in ("source", "target"))
        return check_languages((first, second))
    return UNNAMED


def language_name(heading: str) -> str:
    """A column's heading as the name of a language: `swiss_german` gives `Swiss german`."""
    return heading.replace("_", " ").capitalize()


def check_languages(names: tuple[str, str]) -> tuple[str, str]:
    """Return the two names, or raise `InputError` if they cannot name two languages."""
    if not all(has_letters(name) and len(name) <= 40 for name in names):
        raise InputError("Give each language a name, of up to 40 characters.")
    if canonical(names[0]) == canonical(names[1]):
        raise InputError(f"Both languages are called {names[0]!r}. Give them different names.")
    return names


def _has_columns(file: Upload) -> bool:
    """Whether it is a table of `nahuatl` and `spanish`, in either order and among any others."""
    try:
        read_table(file, required=_CONTEST)
    except InputError:
        return False
    return True


def read_queries(source: Source) -> QueryFile:
    """A table of `nahuatl,spanish_0,spanish_1,…`, or the same under other languages' names."""
    try:
        table = read_table(source, required=("nahuatl", "spanish_0"))
    except MissingColumnError:
        table = read_table(source, required=())
    groups: dict[str, dict[int, str]] = {}
    for column in table.columns:
        match = _NUMBERED.fullmatch(column)
        if match:
            groups.setdefault(match[1], {})[int(match[2])] = column
    numbered = groups.get("spanish") or max(groups.values(), key=len, default={})
    rest = [
        c for c in table.columns if c not in numbered.values() and not _NOT_A_QUERY.fullmatch(c)
    ]
    if "nahuatl" in rest:
        rest = ["nahuatl"]
    if len(rest) != 1 or not numbered or sorted(numbered) != list(range(len(numbered))):
        raise MissingColumnError(
            f"{table.report.name} needs one query column and candidate columns numbered from 0, "
            f"such as nahuatl,spanish_0,spanish_1; it has {', '.join(table.columns[:14])}. "
            "For a plain list of queries, give the candidates with --pool."
        )
    rows = Queries(
        tuple(row.line for row in table.rows),
        tuple(table.column(rest[0])),
        tuple(tuple(row[numbered[k]] for k in range(len(numbered))) for row in table.rows),
    )
    languages = language_name(rest[0]), language_name(numbered[0].rstrip("0_"))
    key = next((column for column in table.columns if _ID.fullmatch(column)), "")
    return QueryFile(rows, languages, key, tuple(table.column(key) if key else ()), table.report)


def read_sentences(source: Source) -> Lines:
    """A plain list, in which every line counts. A table is refused, since it would be misread."""
    lines = read_lines(source)
    name, first = lines.report.name, lines.texts[0]
    cells = {canonical(cell.strip('" ')) for cell in re.split("[,;\t]", first)}
    named = not cells.isdisjoint(_CONTEST)
    if "spanish_0" in cells or (named and len(cells) > 1 and cells <= {*_CONTEST, "id"}):
        raise InputError(
            f"{name} is a table, but with --pool both files are plain lists, one sentence a line."
        )
    if named and len(cells) == 1:
        doubt = f"line 1 is {first!r}. A list has no header, so it counts as sentence 0."
        return replace(lines, report=lines.report.with_note(doubt))
    return lines
