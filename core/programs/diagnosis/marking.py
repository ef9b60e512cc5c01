"""Marking the answers that a model from elsewhere gave to MathQA problems."""

import re
from collections.abc import Sequence
from fractions import Fraction

from ...data.decimals import read_numbers
from ...data.tables import Table
from ...inspection.marking import AnswerKey, MarkedPrediction
from ..arithmetic import show
from ..datasets.problems import MathQAProblem

_LETTER = re.compile(r"\(?([a-z])\s*(?:[).:].*)?", re.DOTALL)  # "b", "(b)" or "b) 15"


def answer_key(problems: Sequence[MathQAProblem]) -> AnswerKey:
    """The answer key of those problems that have an answer.

    A prediction is an option's letter, or a number if the problem has no options.
    """
    by_id = {p.id: p for p in problems if p.correct or p.written_answer}

    def mark_one(id: str, cell: str, value: Fraction | None) -> MarkedPrediction | None:
        if id not in by_id:
            return None
        problem = by_id[id]
        if problem.correct:
            return _mark_letter(problem, cell)
        if value is None:
            return None
        return MarkedPrediction(show(value), problem.is_reached(value))

    def mark(table: Table, ids: Sequence[str]) -> list[MarkedPrediction | None]:
        cells, values = table.column("prediction"), read_numbers(table, "prediction")
        return list(map(mark_one, ids, cells, values))

    questions = {id: [p.text, _in_one_cell(p.written_options)] for id, p in by_id.items()}
    return AnswerKey(["problem", "options"], questions, mark)


def _mark_letter(problem: MathQAProblem, cell: str) -> MarkedPrediction | None:
    found = _LETTER.fullmatch(cell.lower())
    if found is None:
        return None
    letter = found[1]
    if letter in "abcde" or any(option.letter == letter for option in problem.options):
        return MarkedPrediction(letter, letter == problem.correct)
    return None


def _in_one_cell(options: str | tuple[str, ...]) -> str:
    return options if isinstance(options, str) else " , ".join(options)
