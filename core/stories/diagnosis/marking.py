"""Marking the answers that a model from elsewhere gave to word problems."""

from collections.abc import Sequence
from fractions import Fraction

from ...data.decimals import read_numbers
from ...data.tables import Table
from ...inspection.marking import AnswerKey, MarkedPrediction
from ..datasets.public import Problem
from ..labels import is_right


def answer_key(problems: Sequence[Problem]) -> AnswerKey:
    """The answer key of these stories. A prediction is a number."""
    by_id = {problem.id: problem for problem in problems}

    def mark_one(id: str, value: Fraction | None) -> MarkedPrediction | None:
        if value is None or id not in by_id:
            return None
        value = _without_float_error(value)
        return MarkedPrediction(str(value), is_right(value, by_id[id].answer))

    def mark(table: Table, ids: Sequence[str]) -> list[MarkedPrediction | None]:
        return list(map(mark_one, ids, read_numbers(table, "prediction")))

    return AnswerKey(["question"], {id: [problem.text] for id, problem in by_id.items()}, mark)


def _without_float_error(value: Fraction) -> Fraction:
    """91.30000000000001 is a float's way to say 91.3."""
    simple = value.limit_denominator(10**6)
    tolerance = min(abs(value) / 10**12, Fraction(1, 10**7))
    return simple if abs(simple - value) <= tolerance else value
