"""Answering a whole MathQA or AQuA file. One bad entry never shifts or loses the others."""

from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from ..progress import Progress, silent
from .problems import problem_from, read_records
from .ranking import fallback
from .solution import Model
from .solver import AQUA_BEAMS, BEAMS, SHIPPED_ONLY, Solver, in_parallel, sources


@dataclass(frozen=True)
class Answers:
    letters: list[str]  # one an entry; empty for an entry that has no options to choose from
    notes: list[str]


@dataclass(frozen=True)
class _Answer:
    letter: str
    guess: bool = False
    trouble: str = ""


def answer_file(
    solver: Solver,
    content: bytes,
    name: str,
    model: Model = Model.COMBINED,
    beams: int | None = None,
    progress: Progress = silent,
) -> Answers:
    records = read_records(content, name)

    def answer(numbered: tuple[int, Any]) -> _Answer:
        number, record = numbered
        pick = None
        try:
            problem = problem_from(record, str(number))
            if (pick := fallback(problem.options)) is None:
                raise InputError("It has no options.")
            width = beams or (AQUA_BEAMS if "question" in record else BEAMS)
            solution = solver.solve(problem, model, width)
        except InputError as error:
            outcome = "a blind guess" if pick else "left blank"
            return _Answer(
                pick.letter if pick else "", bool(pick), f"Line {number} is {outcome}. {error}"
            )
        return _Answer((solution.option or pick).letter, solution.guess)

    answers = []
    for found in in_parallel(answer, list(enumerate(records, start=1))):
        answers.append(found)
        progress("Solving", len(answers), len(records))
    if not any(found.letter for found in answers):
        raise InputError(f"No entry of {name} could be answered. {answers[0].trouble}")
    notes = [found.trouble for found in answers if found.trouble]
    if model is Model.COMBINED and Model.NEIGHBOURS not in sources(model):
        notes.append(SHIPPED_ONLY)
    if guesses := sum(found.guess for found in answers):
        notes.append(
            f"Guesses, where no likely program matched an option: {guesses} of {len(answers)}."
        )
    return Answers([found.letter for found in answers], notes)
