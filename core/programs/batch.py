"""Answering a whole MathQA or AQuA file. One bad entry never shifts or loses the others."""

from collections import defaultdict
from dataclasses import dataclass

from ..errors import InputError
from ..progress import Progress, silent
from .problems import Problem, problem_from, read_records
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

    found: dict[int, _Answer] = {}
    # Proposals depend on the wording alone, so problems that differ only in numbers share them.
    groups: dict[tuple[tuple[str, ...], int], dict[int, Problem]] = defaultdict(dict)
    for number, record in enumerate(records, start=1):
        pick = None
        try:
            problem = problem_from(record, str(number))
            if (pick := fallback(problem.options)) is None:
                raise InputError("It has no options.")
            width = beams or (AQUA_BEAMS if "question" in record else BEAMS)
            groups[problem.reading.wording, width][number] = problem
        except InputError as error:
            trouble = f"Line {number} is {'a blind guess' if pick else 'left blank'}. {error}"
            found[number] = _Answer(pick.letter if pick else "", bool(pick), trouble)

    def answer(key: tuple[tuple[str, ...], int]) -> dict[int, _Answer]:
        group = groups[key]
        proposals = solver.propose(next(iter(group.values())).reading, sources(model), key[1])
        solved = {k: solver.decide(problem, model, proposals) for k, problem in group.items()}
        return {k: _Answer(s.option.letter if s.option else "", s.guess) for k, s in solved.items()}

    for answered in in_parallel(answer, list(groups)):
        found |= answered
        progress("Solving", len(found), len(records))
    answers = [found[number] for number in sorted(found)]
    if not any(each.letter for each in answers):
        raise InputError(f"No entry of {name} could be answered. {answers[0].trouble}")
    notes = [each.trouble for each in answers if each.trouble]
    if model is Model.COMBINED and Model.NEIGHBOURS not in sources(model):
        notes.append(SHIPPED_ONLY)
    if guesses := sum(each.guess for each in answers):
        notes.append(
            f"Guesses, where no likely program matched an option: {guesses} of {len(answers)}."
        )
    return Answers([each.letter for each in answers], notes)
