"""A file of stories in, an answer for each of its rows out. A bad row never shifts the rest."""

from dataclasses import dataclass
from fractions import Fraction

from ..data.files import Source
from ..data.tables import read_table
from ..errors import InputError
from ..progress import Progress, silent
from .corpora import joined
from .notation import decimal
from .proposals import Model
from .scope import outside_scope
from .solver import solve_each


@dataclass(frozen=True)
class Questions:
    ids: list[str]  # the file's own, or else 0, 1, …
    texts: list[str]
    lines: list[int]
    messages: list[str]  # how the file was read


@dataclass(frozen=True)
class Answer:
    id: str
    value: Fraction | None
    remark: str = ""  # why there is no value, or why not to trust it

    def rounded(self, *, submission: bool) -> str:
        """To ten places; for a contest's submission to an integer, with 0 for none."""
        if submission:
            return decimal(self.value or Fraction(0), 0)
        return "" if self.value is None else decimal(self.value)


def read_questions(source: Source) -> Questions:
    """A table with a `question` column. A `body` column, as in SVAMP, goes before it."""
    table = read_table(source, required=["question"], optional=["id", "body"])
    return Questions(
        [row.get("id", str(place)) for place, row in enumerate(table.rows)],
        [joined(row.get("body"), row["question"]) for row in table.rows],
        [row.line for row in table.rows],
        list(table.report.messages()),
    )


def solve_questions(
    questions: Questions, model: Model, filter: str, progress: Progress = silent
) -> list[Answer]:
    answers = []
    results = solve_each(questions.texts, model, filter)
    for id_, line, result in zip(questions.ids, questions.lines, results, strict=True):
        if isinstance(result, InputError):
            value, remark = None, f"no answer. {result}"
        else:
            value = result.answer
            remark = (
                outside_scope(result.story) or (result.filter_note if value is None else "") or ""
            )
        answers.append(Answer(id_, value, remark and f"Line {line}: {remark}"))
        progress("Solving", len(answers), len(questions.texts))
    return answers
