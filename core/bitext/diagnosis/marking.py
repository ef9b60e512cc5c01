"""Marking the translations that a model from elsewhere picked on a benchmark."""

import re
from collections.abc import Sequence

from ...data.decoding import tidy
from ...data.tables import Table
from ...inspection.marking import AnswerKey, MarkedPrediction
from ..datasets.benchmarks import Benchmark

_MOST_COLUMNS = 26  # more candidates than this are a pool


def answer_key(task: Benchmark) -> AnswerKey:
    """The answer key of a benchmark. A prediction is a candidate's number or its text.

    A few candidates stand beside their query. A pool is one column, counted downwards from 0.
    """
    width, answers = task.options.shape[1], task.answers
    is_pool = width > _MOST_COLUMNS
    places_of_text: dict[str, list[int]] = {}
    for place, sentence in enumerate(task.sentences):
        places_of_text.setdefault(_as_read_back(sentence), []).append(place)
    questions = {}
    for row, pair in enumerate(task.corpus.pairs):
        places = [row] if is_pool else task.options[row].tolist()
        questions[str(row)] = [pair.query, *(task.sentences[place] for place in places)]

    def mark_one(id: str, cell: str) -> MarkedPrediction | None:
        if id not in questions:
            return None
        options = task.options[int(id)]
        number = re.fullmatch(r"([0-9]{1,9})(?:\.0)?", cell)
        if number:
            chosen = [options[int(number[1])]] if int(number[1]) < width else []
        else:  # several candidates may have this text
            chosen = [k for k in places_of_text.get(_as_read_back(cell), []) if k in options]
        if not chosen:
            return None
        right = options[answers[int(id)]]
        if right in chosen:
            return MarkedPrediction(str(right), correct=True)
        return MarkedPrediction(str(chosen[0]), correct=False)

    def mark(table: Table, ids: Sequence[str]) -> list[MarkedPrediction | None]:
        return list(map(mark_one, ids, table.column("prediction")))

    asked, offered = (language.lower() for language in task.corpus.languages)
    columns = ["pool"] if is_pool else [f"{offered}_{k}" for k in range(width)]
    return AnswerKey([asked, *columns], questions, mark)


def _as_read_back(sentence: str) -> str:
    """The sentence as it comes back through a spreadsheet and the table reader."""
    return " ".join(tidy(sentence.replace("\ufeff", "")).split())
