"""Problems from a file: MathQA's or AQuA's JSON, or a table.

Options stand in one column or in several, and the answer is a letter, an option's text or a number.
Every row keeps its place, whatever is wrong with it, so that the answers to a file never shift.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_lowercase

from ..data.decimals import read_numbers
from ..data.files import Report, Skipped, Source, check_limit
from ..data.tables import Row, Table, read_table
from ..errors import InputError
from ..store import fingerprint
from .arithmetic import written
from .operations import Category
from .options import Option, nearest, option_value, split_options
from .problems import Problem

MAX_PROBLEMS = 100_000

_OPTIONS = ("options", "choices")
_ANSWERS = ("correct", "answer", "correct_answer", "correct_option", "answer_key", "label")
_PROGRAMS = ("linear_formula", "annotated_formula", "program")
_OPTION_COLUMN = re.compile(
    r"(?:(?:option|choice|answer)s?_?)?([a-z])|(?:option|choice)s?_?(\d\d?)"
)
_LETTER = re.compile(r"(?:option )?\(?([a-z])(?: ?[).:](?:\s.*|\d.*)?)?", re.DOTALL)
_DECIMAL_COMMA = re.compile(r"(\D*\d+),(\d\d?\D*)")
_CATEGORIES = {category.value: category for category in Category}
_NOTES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Item:
    """A row of a file."""

    label: str  # the file's own ID, or else the row's number from 1
    problem: Problem
    trouble: str = ""  # why it cannot be solved


@dataclass(frozen=True)
class Sheet:
    items: tuple[Item, ...]
    report: Report

    @property
    def problems(self) -> list[Problem]:
        """Those that can be solved."""
        return [item.problem for item in self.items if not item.trouble]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(map(repr, self.items))

    @cached_property
    def summary(self) -> str:
        problems = self.problems
        options = sum(any(problem.written_options) for problem in problems)
        answers = sum(bool(problem.correct or problem.written_answer) for problem in problems)
        return f"Problems: {len(problems):,}; with options: {options:,}; with answers: {answers:,}."


def open_table(source: Source) -> Table:
    return read_table(
        source, required=["question"], optional=("id", *_OPTIONS, *_ANSWERS, *_PROGRAMS)
    )


def read_sheet(source: Source) -> Sheet:
    return sheet_of(open_table(source))


def sheet_of(table: Table, option_columns: Sequence[str] | None = None) -> Sheet:
    """An item for each row, checked. Its problem's id is its place, from 0."""
    check_limit(table.report.name, len(table.rows), MAX_PROBLEMS, "problems")
    columns = find_option_columns(table) if option_columns is None else option_columns
    answers = next((name for name in _ANSWERS if name in table.columns), "")
    table = _with_decimal_points(table, [*columns, answers] if answers else columns)
    report, items, skipped, unmarked = table.report, [], [], []
    for k, row in enumerate(table.rows):
        problem = replace(problem_in(row, str(k), columns), correct=None)
        if columns or table.separator == ";":
            problem = replace(problem, written_options=_pointed(problem.written_options))
        trouble = row.problem or _trouble(problem)
        if trouble and not row.problem:
            skipped.append(Skipped(row.line, trouble))
        items.append(Item(row.get("id") or str(k + 1), problem, trouble))
    if all(item.trouble for item in items):
        first = f"{report.unit.title()} {table.rows[0].line}: {items[0].trouble}"
        raise InputError(f"No row of {report.name} holds a problem that can be solved. {first}.")

    given = [row.get(answers) for row in table.rows]
    notes = list(report.notes)
    if (start := _first_position(report.name, items, given)) is not None:
        notes.append(f"its answers were read as the options' places, counted from {start}.")
        given = [ascii_lowercase[int(text) - start] if text else "" for text in given]
    for k, (row, item) in enumerate(zip(table.rows, items, strict=True)):
        if item.trouble:
            continue
        items[k] = item = replace(item, problem=with_answer(item.problem, given[k]))
        if given[k] and not item.problem.answer:
            why = "none of its options" if item.problem.options else "not a number"
            unmarked.append(f"{report.unit} {row.line}: the answer {given[k][:40]!r} is {why}")
        if item.problem.formula and not item.problem.program:
            unmarked.append(f"{report.unit} {row.line}: the program cannot be read")
    notes += [f"{line}, so it is not used." for line in unmarked[:_NOTES_SHOWN]]
    if len(unmarked) > _NOTES_SHOWN:
        notes.append(f"{len(unmarked) - _NOTES_SHOWN:,} more answers or programs are not used.")
    skipped = sorted([*report.skipped, *skipped])
    return Sheet(tuple(items), replace(report, skipped=tuple(skipped), notes=tuple(notes)))


def problem_in(row: Row, id: str, option_columns: Sequence[str] = ()) -> Problem:
    """A row taken as it is, which is enough for MathQA's and AQuA's own files."""
    options = _listed(_first(row, _OPTIONS))
    if option_columns:
        cells = [row[column] for column in option_columns]
        while cells and not cells[-1]:
            cells.pop()
        options = tuple(cells)
    return Problem(
        row["question"] or row.get("problem"),
        options,
        row.get("correct").lower() or None,
        _first(row, _PROGRAMS) or None,
        _CATEGORIES.get(row.get("category").lower()),
        id,
        row.get("rationale"),
    )


def find_option_columns(table: Table) -> list[str]:
    """Columns called `A`, `B`, … or `Option 1`, `Option 2`, …, in that order."""
    if any(name in table.columns for name in _OPTIONS):
        return []
    found = filter(None, map(_OPTION_COLUMN.fullmatch, table.columns))
    places = {int(m[2]) if m[2] else ascii_lowercase.index(m[1]) + 1: m[0] for m in found}
    start, columns = 0 if 0 in places else 1, list[str]()
    while start + len(columns) in places:
        columns.append(places[start + len(columns)])
    return columns if len(columns) > 1 else []


def with_answer(problem: Problem, given: str) -> Problem:
    """The problem with its answer, if `given` names an option or, without options, is a number."""
    if not (options := problem.options):
        is_number = option_value(given) is not None
        return replace(problem, correct=None, written_answer=given if is_number else "")
    option = _named(given, options)
    return replace(problem, correct=option.letter if option else None)


def _named(given: str, options: Sequence[Option]) -> Option | None:
    if not (given := given.strip().lower()):
        return None
    letter = match[1] if (match := _LETTER.fullmatch(given)) else ""
    named = [o for o in options if o.letter == letter]
    if named := named or [o for o in options if o.text.lower() == given]:
        return named[0]
    value = option_value(given)
    found = None if value is None else nearest(value, options)
    sure = found and (found.error < 1e-9 or (found.close and found.matches == 1))
    return found.option if found and sure else None


def _first_position(name: str, items: Sequence[Item], given: Sequence[str]) -> int | None:
    """0 or 1, when the answers are the options' places and not their values."""
    filled = [text for text in given if text]
    if not filled or not all(re.fullmatch("1?[0-9]", text) for text in filled):
        return None
    rows = zip(items, given, strict=True)
    pairs = [(item.problem.options, text) for item, text in rows if text and not item.trouble]
    if any(int(text) > len(options) for options, text in pairs):
        return None
    if 2 * sum(_named(text, options) is None for options, text in pairs) <= len(pairs):
        return None
    from_zero, from_one = "0" in filled, any(int(text) == len(own) for own, text in pairs)
    if from_zero == from_one:
        raise InputError(
            f"The answers of {name} seem to be the options' places, but do not show whether they "
            "count from 0 or from 1. Write them as letters."
        )
    return int(from_one)


def _with_decimal_points(table: Table, columns: Sequence[str]) -> Table:
    """`12,5` as `12.5`. The options and the answers together settle what `1,250` is."""
    cells = tuple(Row(row.line, {"cell": row[c]}) for row in table.rows for c in columns)
    if not any("," in cell["cell"] for cell in cells):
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


def _pointed(options: str | tuple[str, ...]) -> str | tuple[str, ...]:
    """`12,5 km` as `12.5 km`."""
    texts = split_options(options) if "," in "".join(options)[:2000] else []
    pointed = [f"{m[1]}.{m[2]}" if (m := _DECIMAL_COMMA.fullmatch(t)) else t for t in texts]
    return options if pointed == texts else tuple(pointed)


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


def _first(row: Row, columns: Sequence[str]) -> str:
    return next(filter(None, map(row.get, columns)), "")


def _trouble(problem: Problem) -> str:
    if not problem.text:
        return "it has no problem text"
    try:
        _ = problem.reading, problem.options
    except InputError as error:
        return str(error)[0].lower() + str(error)[1:].rstrip(".")
    return ""
