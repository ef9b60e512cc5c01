"""How each subject asks its questions of an outside model, and marks what comes back."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from ..data.decimals import read_numbers
from ..data.decoding import tidy
from ..data.tables import Table

EXPECTS = {
    "stories": "a number",
    "programs": "an option's letter, or a number where there are no options",
    "bitext": "a candidate's number (from 0) or its text",
}
_MOST_COLUMNS = 26


@dataclass(frozen=True)
class Mark:
    label: str  # the prediction, as a run of this subject records it
    correct: bool


@dataclass(frozen=True)
class Sheet:
    header: Sequence[str]
    questions: Mapping[str, Sequence[str]]  # by id, the cells under `header`
    expects: str
    marks: Callable[[Table, Sequence[str]], list[Mark | None]]  # for each row, given its id


def sheet(subject: str, dataset: str) -> Sheet:
    return {"stories": _stories, "programs": _programs, "bitext": _bitext}[subject](dataset)


def _stories(dataset: str) -> Sheet:
    from ..stories.datasets import sets
    from ..stories.labels import is_right

    problems = {problem.id: problem for problem in sets.problems(dataset)}

    def mark(id: str, value: Fraction | None) -> Mark | None:
        if value is None or id not in problems:
            return None
        near = value.limit_denominator(10**6)  # 91.30000000000001 is a float's way to say 91.3
        value = near if abs(near - value) <= min(abs(value) / 10**12, Fraction(1, 10**7)) else value
        return Mark(str(value), is_right(value, problems[id].answer))

    return Sheet(
        ["question"],
        {id: [problem.text] for id, problem in problems.items()},
        EXPECTS["stories"],
        lambda table, ids: list(map(mark, ids, read_numbers(table, "prediction"))),
    )


def _programs(dataset: str) -> Sheet:
    from ..programs.arithmetic import show
    from ..programs.datasets import sets

    problems = {p.id: p for p in sets.problems(dataset) if p.correct or p.written_answer}

    def mark(id: str, cell: str, value: Fraction | None) -> Mark | None:
        if (problem := problems.get(id)) is None:
            return None
        if not problem.correct:
            return None if value is None else Mark(show(value), problem.is_reached(value))
        found = re.fullmatch(r"\(?([a-z])\s*(?:[).:].*)?", cell.lower(), re.DOTALL)
        if found and (found[1] in "abcde" or found[1] in (o.letter for o in problem.options)):
            return Mark(found[1], found[1] == problem.correct)
        return None

    def marks(table: Table, ids: Sequence[str]) -> list[Mark | None]:
        return list(map(mark, ids, table.column("prediction"), read_numbers(table, "prediction")))

    return Sheet(
        ["problem", "options"],
        {
            id: [problem.text, _in_one_cell(problem.written_options)]
            for id, problem in problems.items()
        },
        EXPECTS["programs"],
        marks,
    )


def _in_one_cell(options: str | tuple[str, ...]) -> str:
    return options if isinstance(options, str) else " , ".join(options)


def _bitext(dataset: str) -> Sheet:
    """A few candidates stand beside their query. A pool is one column, counted down from 0."""
    from ..bitext.datasets import sets

    task = sets.task(dataset)
    asked, offered = (language.lower() for language in task.corpus.languages)
    width, answers = task.options.shape[1], task.answers
    pooled = width > _MOST_COLUMNS
    places: dict[str, list[int]] = {}
    for place, sentence in enumerate(task.sentences):
        places.setdefault(_loose(sentence), []).append(place)
    questions = {
        str(i): [pair.query, *(task.sentences[k] for k in ([i] if pooled else task.options[i]))]
        for i, pair in enumerate(task.corpus.pairs)
    }

    def mark(id: str, cell: str) -> Mark | None:
        if id not in questions:
            return None
        options = task.options[int(id)]
        if number := re.fullmatch(r"([0-9]{1,9})(?:\.0)?", cell):
            chosen = [options[int(number[1])]] if int(number[1]) < width else []
        else:
            chosen = [k for k in places.get(_loose(cell), []) if k in options]
        right = options[answers[int(id)]]
        return (
            Mark(str(right if right in chosen else chosen[0]), right in chosen) if chosen else None
        )

    return Sheet(
        [asked, *(["pool"] if pooled else (f"{offered}_{k}" for k in range(width)))],
        questions,
        EXPECTS["bitext"],
        lambda table, ids: list(map(mark, ids, table.column("prediction"))),
    )


def _loose(sentence: str) -> str:
    """As it comes back from a spreadsheet and the table reader."""
    return " ".join(tidy(sentence.replace("\ufeff", "")).split())
