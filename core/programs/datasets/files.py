"""Problems from a file: MathQA's or AQuA's JSON, or a table.

Options stand in one column or in several, and the answer is a letter, an option's text or a number.
Every row keeps its place, whatever is wrong with it, so that the answers to a file never shift.
"""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from string import ascii_lowercase
from sys import intern

from ...data.decimals import read_numbers
from ...data.files import Report, Skipped, Source, check_limit
from ...data.rows import TableRow
from ...data.tables import Table, read_table
from ...data.worksheets import bare_questions
from ...errors import InputError
from ...storage.store import fingerprint
from ..arithmetic import written
from ..notation.option_lists import numbered_options, split_options
from ..notation.option_values import option_value
from ..operations import Category
from ..options import MAX_CHARACTERS
from .answer_keys import first_position, with_answer
from .layouts import HEADINGS, Layout
from .problems import MathQAProblem

MAX_PROBLEMS = 100_000

_DECIMAL_COMMA = re.compile(r"(\D*\d+),(\d\d?\D*)")
_CATEGORIES = {category.value: category for category in Category}
_NOTES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class ProblemRow:
    """A row of a file."""

    label: str  # the file's own ID, or else the row's number from 1
    problem: MathQAProblem
    trouble: str = ""  # why it cannot be solved
    slices: Mapping[str, str] = field(default_factory=dict, compare=False)  # from further columns


@dataclass(frozen=True)
class ProblemFile:
    """Every row of a file, and the report on reading it."""

    items: tuple[ProblemRow, ...]
    report: Report

    @property
    def problems(self) -> list[MathQAProblem]:
        """Those that can be solved."""
        return [item.problem for item in self.items if not item.trouble]

    @cached_property
    def fingerprint(self) -> str:
        """Equal for files with the same rows. Stored sets hold it, so its text must not change."""
        return fingerprint(map(_fingerprint_text, self.items))

    @cached_property
    def summary(self) -> str:
        """How many problems there are, and how many have options and answers."""
        problems = self.problems
        options = sum(any(problem.written_options) for problem in problems)
        answers = sum(bool(problem.correct or problem.written_answer) for problem in problems)
        return f"Problems: {len(problems):,}; with options: {options:,}; with answers: {answers:,}."


def _fingerprint_text(row: ProblemRow) -> str:
    p = row.problem
    problem = (
        f"Problem(text={p.text!r}, written_options={p.written_options!r}, correct={p.correct!r}, "
        f"formula={p.formula!r}, category={p.category!r}, id={p.id!r}, "
        f"rationale={p.rationale!r}, written_answer={p.written_answer!r})"
    )
    return f"Item(label={row.label!r}, problem={problem}, trouble={row.trouble!r})"


def open_table(source: Source) -> Table:
    """Read a file as a table that has a column of problems."""
    return read_table(source, required=["question"], optional=("id", *HEADINGS))


def read_sheet(source: Source) -> ProblemFile:
    """Read a file of problems, finding its columns by their headings."""
    table = open_table(source)
    return sheet_of(table, Layout.of(table))


def sheet_of(table: Table, layout: Layout) -> ProblemFile:
    """Check each row of a table, and make it a problem whose id is its place, from 0.

    Raises `InputError` if no row can be solved.
    """
    check_limit(table.report.name, len(table.rows), MAX_PROBLEMS, "problems")
    if not {layout.program, layout.nested} & set(table.columns):  # a program counts every number
        table = bare_questions(table)
    table = _with_decimal_points(
        table, [c for c in (*layout.spread, layout.answer) if c in table.columns]
    )
    report, items, skipped = table.report, [], []
    sliced = _slices(table, layout)
    for k, row in enumerate(table.rows):
        problem = replace(problem_in(row, str(k), layout), correct=None)
        if layout.spread or table.separator == ";":
            problem = replace(
                problem, written_options=_options_with_points(problem.written_options)
            )
        trouble = row.problem or _trouble(problem)
        if trouble and not row.problem:
            skipped.append(Skipped(row.line, trouble))
        slices = {name: cells[k] for name, cells in sliced.items()}
        items.append(ProblemRow(row.get("id") or str(k + 1), problem, trouble, slices))
    if all(item.trouble for item in items):
        first = f"{report.unit.title()} {table.rows[0].line}: {items[0].trouble}"
        raise InputError(f"No row of {report.name} holds a problem that can be solved. {first}.")

    notes = _add_answers(items, table, layout.answer)
    skipped = sorted([*report.skipped, *skipped])
    return ProblemFile(
        tuple(items), replace(report, skipped=tuple(skipped), notes=(*report.notes, *notes))
    )


def _slices(table: Table, layout: Layout) -> dict[str, list[str]]:
    """Each row's slice, for each further column such as `grade`."""
    read = {"id", "question", "problem", "rationale", *HEADINGS, *layout.spread}
    if all(row.get("category").lower() in ("", *_CATEGORIES) for row in table.rows):
        read.add("category")  # MathQA's own categories are a slice already
    further = [name for name in table.columns if name not in read]
    if not further:
        return {}
    from ...inspection.columns import slice_columns  # it needs pandas, and solving does not

    return slice_columns({name: table.column(name) for name in further})[0]


def _add_answers(items: list[ProblemRow], table: Table, column: str) -> list[str]:
    """Give each item its answer. Returns notes on what had to be assumed or left unused."""
    rows = {k: row for k, row in enumerate(table.rows) if not items[k].trouble}
    given = [_with_point(row.get(column)) for row in rows.values()]
    notes, unused = [], []
    start = first_position(table.report.name, [items[k].problem for k in rows], given)
    if start is not None:
        notes.append(f"its answers were read as the options' places, counted from {start}.")
        given = [ascii_lowercase[int(text) - start] if text else "" for text in given]
    for (k, row), text in zip(rows.items(), given, strict=True):
        problem = items[k].problem
        if len(text) <= MAX_CHARACTERS:
            problem = with_answer(problem, text)
        place = f"{table.report.unit} {row.line}"
        items[k] = replace(items[k], problem=problem)
        if text and not problem.answer:
            why = "none of its options" if problem.options else "not a number"
            if len(text) > MAX_CHARACTERS:
                why = f"longer than {MAX_CHARACTERS:,} characters"
            unused.append(f"{place}: the answer {text[:40]!r} is {why}, so it is not used.")
        if problem.formula and not problem.program:
            unused.append(f"{place}: the program cannot be read, so it is not used.")
    more = len(unused) - _NOTES_SHOWN
    if more > 0:
        unused[_NOTES_SHOWN:] = [f"{more:,} more answers or programs are not used."]
    return notes + unused


def problem_in(row: TableRow, id: str, layout: Layout) -> MathQAProblem:
    """A row taken as it is, which is enough for MathQA's and AQuA's own files."""
    cells = [row[column] for column in layout.spread]
    while cells and not cells[-1]:
        cells.pop()
    return MathQAProblem(
        row["question"] or row.get("problem"),  # MathQA's and AQuA's records in one file
        tuple(cells) or _listed(row.get(layout.options)),
        row.get(layout.answer).lower() or None,
        intern(str(row.get(layout.program) or row.get(layout.nested))) or None,
        _CATEGORIES.get(row.get("category").lower()),
        id,
        row.get("rationale"),
    )


def _with_decimal_points(table: Table, columns: Sequence[str]) -> Table:
    """`12,5` as `12.5`. The options and the answers together settle what `1,250` is."""
    cells = tuple(TableRow(row.line, {"cell": row[c]}) for row in table.rows for c in columns)
    if not any(re.search("[,'’]|\\d\\s\\d", cell["cell"]) for cell in cells):
        return table
    stacked = replace(table, rows=cells)
    try:
        values = read_numbers(stacked, "cell")
    except InputError:
        if table.separator == ";":
            raise
        values = read_numbers(stacked, "cell", mark=".")
        note = "a comma before three digits, as in 1,250, was read as marking thousands."
        table = replace(table, report=replace(table.report, notes=(*table.report.notes, note)))
    plain = {
        cell["cell"]: written(value)
        for cell, value in zip(cells, values, strict=True)
        if value is not None and value != option_value(cell["cell"])
    }
    rows = (
        replace(row, cells={**row.cells, **{c: plain.get(row[c], row[c]) for c in columns}})
        for row in table.rows
    )
    return replace(table, rows=tuple(rows))


def _with_point(text: str) -> str:
    """`12,5 km` as `12.5 km`."""
    match = _DECIMAL_COMMA.fullmatch(text)
    return f"{match[1]}.{match[2]}" if match else text


def _options_with_points(options: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """The options with decimal points; exactly as written, if none has a decimal comma."""
    if sum(map(len, options)) > MAX_CHARACTERS:  # `read_options` refuses them
        return options
    texts = split_options(options)
    pointed = [_with_point(text) for text in texts]
    if pointed == texts:
        return options
    if numbered_options(options):  # the answer may name an option by its number
        return tuple(f"({number}) {text}" for number, text in enumerate(pointed, start=1))
    return tuple(pointed)


def _listed(cell: str) -> str | tuple[str, ...]:
    """A JSON list or object of options, which the table holds as text."""
    if cell.startswith(("[", "{")):
        with suppress(ValueError, RecursionError):
            value = json.loads(cell)
            if isinstance(value, dict):
                value = value.get("text", [value[key] for key in sorted(value)])
            if isinstance(value, list):
                return tuple("" if each is None else str(each) for each in value)
    return cell


def _trouble(problem: MathQAProblem) -> str:
    """Why a problem cannot be solved, or "" if it can."""
    if not problem.text:
        return "it has no problem text"
    try:
        _ = problem.reading, problem.options
    except InputError as error:
        return str(error)[0].lower() + str(error)[1:].rstrip(".")
    return ""
