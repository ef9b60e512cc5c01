"""Answering a whole file. One bad row never shifts or loses the others."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...data.exports import to_csv
from ...errors import InputError
from ...progress import Progress, silent
from ...scores import Accuracy
from ..models.ranking import fallback
from ..models.threads import in_parallel
from ..solution import ProgramModel, ProgramSolution
from ..solver import SHIPPED_ONLY, Solver, beams_for, sources
from .files import ProblemFile, ProblemRow
from .problems import MathQAProblem, ProblemSplit

COLUMNS = ("ID", "answer", "value", "program", "confidence", "right", "note")


@dataclass(frozen=True)
class ProblemAnswer:
    """One row of an answer sheet."""

    text: str  # an option's letter; without options, a number; empty when there is none
    value: str = ""
    program: str = ""
    confidence: float | None = None
    right: bool | None = None  # None when the file gives no answer
    guess: bool = False
    note: str = ""
    is_doubtful: bool = False  # the note holds a warning

    @classmethod
    def of(cls, problem: MathQAProblem, solution: ProgramSolution) -> "ProblemAnswer":
        """The row for a problem that has been solved."""
        chosen = solution.chosen
        notes = [warning.rstrip(".") for warning in solution.warnings]
        if solution.guess:
            notes.insert(0, "a guess")
        elif not chosen:
            notes.insert(0, "no program could be run")
        return cls(
            solution.prediction,
            solution.decimal,
            str(chosen.program) if chosen else "",
            round(solution.confidence, 3),
            solution.solves(problem) if problem.answer else None,
            solution.guess,
            "; ".join(notes),
            bool(solution.warnings),
        )


@dataclass(frozen=True)
class ProblemAnswers:
    """An answer for each row of a file, in its order."""

    labels: Sequence[str]
    answers: Sequence[ProblemAnswer]
    notes: Sequence[str]

    @property
    def summary(self) -> str:
        """How many rows were answered, guessed and right."""
        given = sum(bool(answer.text) for answer in self.answers)
        parts = [f"Answered {given:,} of {len(self.answers):,} rows."]
        guesses = sum(answer.guess for answer in self.answers)
        if guesses:
            parts.append(f"Guesses, where no likely program matched an option: {guesses:,}.")
        doubtful = sum(answer.is_doubtful for answer in self.answers)
        if doubtful:
            parts.append(f"Answers with a warning, which the table's notes give: {doubtful:,}.")
        score = Accuracy.of(answer.right for answer in self.answers if answer.right is not None)
        if score.total:
            parts.append(f"Right: {score.right:,} of the {score.total:,} that have an answer.")
        return " ".join(parts)

    def lines(self) -> str:
        """The bare answers, one on each line."""
        return "".join(f"{answer.text}\n" for answer in self.answers)

    def csv(self) -> str:
        """The answers as a table with the `COLUMNS`."""
        marks = {True: "yes", False: "no", None: ""}
        rows = (
            [label, a.text, a.value, a.program, a.confidence, marks[a.right], a.note]
            for label, a in zip(self.labels, self.answers, strict=True)
        )
        return to_csv(COLUMNS, rows)


def answer_sheet(
    solver: Solver,
    sheet: ProblemFile,
    model: ProgramModel = ProgramModel.COMBINED,
    beams: int | None = None,
    progress: Progress = silent,
    known: Mapping[str, ProblemAnswer] | None = None,
) -> ProblemAnswers:
    """Answer every row of `sheet`. Raises `InputError` if not one of them gets an answer.

    `known` holds, by id, the answers that have been worked out already.
    """
    found, problems = dict(known or {}), sheet.problems
    # Proposals depend on the wording alone, so problems that differ only in numbers share them.
    groups: dict[tuple[tuple[str, ...], int], list[MathQAProblem]] = defaultdict(list)
    for problem in problems:
        if problem.id not in found:
            groups[problem.reading.wording, beams or beams_for(problem)].append(problem)

    def answer(key: tuple[tuple[str, ...], int]) -> dict[str, ProblemAnswer]:
        proposals = solver.propose(groups[key][0].reading, sources(model), key[1])
        return {p.id: ProblemAnswer.of(p, solver.decide(p, model, proposals)) for p in groups[key]}

    for answered in in_parallel(answer, list(groups)):
        found |= answered
        progress("Solving", len(found), len(problems))
    answers = [_blind(item) if item.trouble else found[item.problem.id] for item in sheet.items]
    if not any(given.text for given in answers):
        cause = f"Problem {sheet.items[0].label}: {answers[0].note}"
        raise InputError(f"No row of {sheet.report.name} could be answered. {cause}.")
    notes = []
    if model is ProgramModel.COMBINED and not ProblemSplit.TRAIN.available:
        notes.append(SHIPPED_ONLY)
    for item, given in zip(sheet.items, answers, strict=True):
        if item.trouble:
            outcome = given.note if given.text else f"left blank: {given.note}"
            notes.append(f"Problem {item.label} is {outcome}.")
    return ProblemAnswers([item.label for item in sheet.items], answers, notes)


def _blind(item: ProblemRow) -> ProblemAnswer:
    """A problem whose text cannot be used still gets a letter, if it has options."""
    try:
        pick = fallback(item.problem.options) if item.problem.text else None
    except InputError:
        pick = None
    if pick is None:
        return ProblemAnswer("", note=item.trouble)
    return ProblemAnswer(pick.letter, guess=True, note=f"a blind guess: {item.trouble}")
