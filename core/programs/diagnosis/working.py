"""A MathQA problem's working, from its recorded programs."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ...errors import InputError
from ...inspection.working import CandidateRow, MarkedNumber, WorkedSteps, Working
from ..arithmetic import show
from ..datasets.problems import MathQAProblem
from ..executor import Trace, trace
from ..language import parse
from ..solution import ProgramVerdict

Record = Mapping[str, Any]


def program_working(
    problem: MathQAProblem, rows: Sequence[Record], prediction: str, detail: str
) -> Working:
    """What the Errors page shows of a problem, whose recorded candidates are `rows`."""
    try:
        reading = problem.reading
    except InputError:
        return Working(problem.text, problem.correct or "", prediction or "none", detail=detail)
    options = {option.letter: f"{option.letter}) {option.text}" for option in problem.options}
    listed = [
        CandidateRow(
            row["rank"],
            (
                row["label"].replace("|", " | "),
                "" if np.isnan(row["value"]) else show(row["value"]),
                row["option"],
                "" if np.isnan(row["score"]) else f"{row['score']:z.2f}",
                row["verdict"],
            ),
            row["verdict"] == ProgramVerdict.CHOSEN,
            row["correct"] and row["option"] == (problem.correct or ""),
        )
        for row in rows
    ]
    chosen = next((row for row in listed if row.chosen), None)
    solved = prediction == problem.correct or (chosen and chosen.right)
    right = next((row for row in listed if row.right and not solved), None)
    programs = {"The model's program": chosen, "Its best right program": right}
    traces = {
        title: trace(parse(row.cells[0]), reading.numbers) for title, row in programs.items() if row
    }
    gold = problem.gold
    if gold:
        traces["The gold program"] = gold
    return Working(
        reading.text,
        options.get(problem.correct or "", problem.written_answer),
        options.get(prediction, prediction or "none"),
        tuple(MarkedNumber(start, end, f"n{k}") for k, (start, end) in enumerate(reading.spans)),
        tuple(options.values()),
        detail,
        tuple(WorkedSteps(title, _steps(each)) for title, each in traces.items()),
        ("Program", "Value", "Nearest option", "Score", "Verdict"),
        tuple(listed),
        "The model's programs, best first. n0 is the first number, #0 the first step's value.",
    )


def _steps(working: Trace) -> tuple[str, ...]:
    lines = [f"{result.in_words} = {show(result.value)}" for result in working.results]
    return (*lines, str(working.error)) if working.error else tuple(lines)
