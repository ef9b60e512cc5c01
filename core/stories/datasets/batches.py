"""A file of stories in, an answer for each of its rows out. A bad row never shifts the rest."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...data.decimals import Mark, read_numbers
from ...data.exports import to_csv
from ...data.files import Report, Skipped, Source
from ...data.previews import relabel
from ...data.rows import TableRow
from ...data.tables import Table, read_table
from ...data.worksheets import bare_questions, edited
from ...errors import InputError
from ...progress import Progress, silent
from ..algebra.parsing import parse, parse_prefix
from ..equations import Equation, Literal, evaluate, operands, with_numbers
from ..labels import is_right
from ..models.proposals import Model
from ..numbers.answer_keys import number_in
from ..numbers.notation import decimal
from ..solution import Solution
from ..solver import solve_each
from .public import joined, unmasked

_NO_ANSWER = "it is solved, but neither scored nor trained on"
_UNFILLED = "its story has number0 or the like, and no column Numbers gives that number"
_READ = ("id", "body", "question", "answer", "equation", "formula", "numbers")
_OTHER_BODIES = ("context", "passage")
_OTHER_MASK = re.compile(r"\b(?:n|num)_?(?=\d{1,2}\b)", re.IGNORECASE)  # N_0, NUM_0 or n0
_DETAILS = ("ID", "answer", "equation", "confidence", "warning")
_ID = re.compile(r"\w*_id|[pqu]id|index|n[or]|num(?:ber)?")


@dataclass(frozen=True, slots=True)
class Question:
    """One row of a file of stories."""

    line: int
    id: str  # the file's own, or else 0, 1, …
    key: str  # the id, made distinct where the file repeats or omits it
    text: str
    answer: Fraction | None = None
    equation: Equation | None = None  # over the story's numbers; it reaches the answer
    slices: Mapping[str, str] = field(default_factory=dict, compare=False)  # from further columns


@dataclass(frozen=True)
class Questions:
    """A file of stories, as it was read."""

    rows: tuple[Question, ...]
    report: Report


@dataclass(frozen=True)
class StoryAnswer:
    """The solver's result for one row."""

    id: str
    value: Fraction | None
    remark: str = ""  # why there is no value, or why not to trust it
    solution: Solution | None = None
    refusal: str = ""  # why there is no solution

    @property
    def confidence(self) -> float:
        """The chance that the value is right; 0 if there is none."""
        return self.solution.confidence if self.solution else 0.0

    def rounded(self, *, submission: bool) -> str:
        """To ten places; for a contest's submission to an integer, with 0 for none."""
        if submission:
            return decimal(self.value or Fraction(0), 0)
        return "" if self.value is None else decimal(self.value)


def read_questions(source: Source, *, answers: bool = False, mark: Mark | None = None) -> Questions:
    """A table with a `question` column and, if `answers` are wanted, an `answer` column."""
    required = ["question", "answer"] if answers else ["question"]
    table = read_table(source, required=required, optional=["id", "body", "equation", "numbers"])
    return questions_in(table, answers=answers, mark=mark)


def questions_in(table: Table, *, answers: bool, mark: Mark | None = None) -> Questions:
    """A `body` column, as in SVAMP, goes before the question. `mark` is the decimal mark."""
    table = _with_body(table)
    table = bare_questions(table, "body" if "body" in table.columns else "question")
    values: Sequence[Fraction | None] = [None] * len(table.rows)
    if answers:
        table = edited(table, "answer", number_in, "only the number of an answer was used")
        values = read_numbers(table, "answer", mark=mark)

    sliced = _slices(table) if answers else {}
    rows: list[Question] = []
    skipped, keys, unsound = list(table.report.skipped), set[str](), []
    for place, (row, value) in enumerate(zip(table.rows, values, strict=True)):
        id_ = row.get("id", str(place))
        key = id_ or f"line-{row.line}"
        while key in keys:
            key += f"-line-{row.line}"
        keys.add(key)
        try:
            text, written = _story_and_equation(row)
        except IndexError:
            skipped.append(Skipped(row.line, _UNFILLED))
            rows.append(Question(row.line, id_, key, ""))
            continue
        equation = None if value is None else _equation(written, value)
        if value is not None and written and equation is None:
            unsound.append(row.line)
        slices = {name: cells[place] for name, cells in sliced.items()}
        rows.append(Question(row.line, id_, key, text, value, equation, slices))
        if answers and not row.problem and not text:
            skipped.append(Skipped(row.line, "its question is empty"))
        elif answers and not row.problem and value is None:
            fault = f"{row['answer'][:40]!r} is not a number" if row["answer"] else "is empty"
            skipped.append(Skipped(row.line, f"its answer {fault}, so {_NO_ANSWER}"))

    notes = (*table.report.notes, *_notes(table, unsound))
    return Questions(
        tuple(rows), replace(table.report, skipped=tuple(sorted(skipped)), notes=notes)
    )


def _with_body(table: Table) -> Table:
    """The table with a column `body`, if the stories begin in a column such as `context`."""
    for column in _OTHER_BODIES:
        if column in table.columns and "body" not in table.columns:
            are_sentences = [len(cell.split()) >= 4 for cell in table.column(column) if cell]
            if 2 * sum(are_sentences) > len(are_sentences):  # and not topics, such as "money"
                note = f"the column {column!r} was put before the question."
                return replace(
                    relabel(table, {"body": column}), report=table.report.with_note(note)
                )
    return table


def _story_and_equation(row: TableRow) -> tuple[str, str]:
    """Both with `number0`, `N_1`, … filled in from the column `Numbers`, if they have any."""
    numbers = [number.removesuffix(".0") for number in _listed_numbers(row.get("numbers"))]
    text = joined(row.get("body"), row["question"])
    written = row.get("equation") or row.get("formula")
    if not numbers:
        return unmasked(text, numbers), written
    text, written = (_OTHER_MASK.sub("number", each) for each in (text, written))
    return unmasked(text, numbers), unmasked(written, numbers)


def _listed_numbers(cell: str) -> list[str]:
    """The numbers of `48 19`, of `[48, 19]`, or of `['1,200', '1/2']`."""
    quoted = re.findall(r"""['"]([^'"]+)['"]""", cell)
    return quoted or re.findall(r"-?\d*\.?\d+(?:e[-+]?\d+|/\d+)?", cell)


def _slices(table: Table) -> dict[str, list[str]]:
    """Each row's slice, for each further column such as `grade`."""
    from ...inspection.columns import slice_columns  # it needs pandas, and solving does not

    further = [name for name in table.columns if name not in _READ]
    return slice_columns({name: table.column(name) for name in further})[0]


def _notes(table: Table, unsound_lines: Sequence[int]) -> Iterator[str]:
    like_ids = [column for column in table.columns if _ID.fullmatch(column)]
    if like_ids and "id" not in table.columns:
        yield f"{like_ids[0]!r} is not taken for the column 'ID', so the rows count from 0."
    if unsound_lines:
        yield (
            f"{len(unsound_lines):,} of its equations are not plain arithmetic that reaches the "
            f"answer (first on {table.report.unit} {unsound_lines[0]}); there the answer alone is "
            "used."
        )


def tally(rows: Sequence[Question]) -> str:
    """How many stories and answers some rows hold, as a sentence."""
    stories = [row for row in rows if row.text]
    answers = sum(row.answer is not None for row in stories)
    return f"Stories: {len(stories):,}. With answers: {answers:,}."


def solve_questions(
    rows: Sequence[Question], model: Model, filter: str, progress: Progress = silent
) -> list[StoryAnswer]:
    """An answer for each row, in order."""
    answers = []
    results = solve_each((row.text for row in rows), model, filter)
    for row, result in zip(rows, results, strict=True):
        answers.append(answer_to(row, result))
        progress("Solving", len(answers), len(rows))
    return answers


def answer_to(row: Question, result: Solution | InputError) -> StoryAnswer:
    """The answer to one row, with a remark by line if a person should look at it."""
    if not row.text:
        remark = f"Line {row.line}: no answer, since it has no question."
        return StoryAnswer(row.id, None, remark, refusal="The row has no question.")
    if isinstance(result, InputError):
        return StoryAnswer(
            row.id, None, f"Line {row.line}: no answer. {result}", refusal=str(result)
        )
    remark = result.reason_to_decline or ""
    if result.answer is None:
        remark = remark or result.filter_note or ""
    elif result.is_time_of_day and not remark:
        remark = f"the answer is {result.answer_text}. As a number, that is minutes after midnight."
    return StoryAnswer(
        row.id, result.answer, f"Line {row.line}: {remark}" if remark else "", result
    )


def details_csv(answers: Iterable[StoryAnswer]) -> str:
    """CSV `ID,answer,equation,confidence,warning`. The equation has the story's own numbers."""
    return to_csv(_DETAILS, map(_details, answers))


def worked_answers_csv(rows: Sequence[Question], answers: Sequence[StoryAnswer]) -> str:
    """As `details_csv`, with each story and its working too, and the least sure answer first.

    If the rows have answers of their own, those are added, with whether the model's agree.
    """
    is_marked = any(row.answer is not None for row in rows)
    lines = []
    for row, answer in sorted(zip(rows, answers, strict=True), key=lambda pair: pair[1].confidence):
        id, shown, equation, confidence, warning = _details(answer)
        working = "; ".join(answer.solution.working) if answer.solution else ""
        line = [id, row.text, shown, equation, working, confidence, warning]
        if row.answer is not None:
            line += [decimal(row.answer), "yes" if is_right(answer.value, row.answer) else "no"]
        elif is_marked:
            line += ["", ""]
        lines.append(line)
    header = ["ID", "question", "answer", "equation", "working", "confidence", "warning"]
    return to_csv([*header, "given answer", "right"] if is_marked else header, lines)


def _details(answer: StoryAnswer) -> tuple[str, str, str, str, str]:
    solution = answer.solution
    if solution is None or solution.chosen is None:
        reason = solution.filter_note if solution else answer.refusal
        return answer.id, "", "", "0", reason or ""
    shown = solution.answer_text if solution.is_time_of_day else answer.rounded(submission=False)
    equation = str(with_numbers(solution.chosen.equation, solution.story.numbers))
    return answer.id, shown, equation, f"{answer.confidence:.4f}", " ".join(solution.warnings)


def answers_csv(answers: Iterable[StoryAnswer], *, submission: bool) -> str:
    """CSV `ID,answer`."""
    return to_csv(("ID", "answer"), ((a.id, a.rounded(submission=submission)) for a in answers))


def _equation(text: str, answer: Fraction) -> Equation | None:
    """The side of `text` that is a calculation, as in `x = 3 + 4` or `3 + 4 = 7`."""
    calculation = max(text.split("="), key=lambda side: sum(sign in side for sign in "+-*/×÷−"))
    is_prefix = re.match(r"\s*[-+*/] ", calculation)
    try:
        equation = parse_prefix(calculation) if is_prefix else parse(calculation)
    except InputError:
        return None
    if not all(isinstance(operand, Literal) for operand in operands(equation)):
        return None
    return equation if is_right(evaluate(equation, ()), answer) else None
