"""Building a program step by step, as on the paper's annotation platform (Amini et al., 2019).

A person picks an operation of the problem's category, then arguments from the valid ones only.
A program is accepted when it uses a number of the problem and ends close to the correct answer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..arithmetic import Value, show
from ..datasets import sets
from ..datasets.problems import MathQAProblem, ProblemSplit
from ..executor import Trace, constant, trace
from ..language import Program, ProgramStep, parse
from ..models.neighbours import NeighbourIndex, carried_over
from ..operations import OPERATIONS, SYNONYMS, Category, OperationDefinition
from ..options import TOLERANCE

NEAR_DUPLICATE = 4  # words of edit distance, once numbers are masked

_CONSTANTS = {
    Category.GENERAL: "1 2 3 4 5 6 10 12 100 1000 0_25 0_33",
    Category.GAIN: "365",
    Category.PHYSICS: "24 60 3600 0_2778 3_6 1_6 0_6 0_3937 2_54 0_4535 2_2046",
    Category.GEOMETRY: "pi 180 360 deg_to_rad",
    Category.PROBABILITY: "26 52",
}


def _within(category: Category) -> set[Category]:
    """A category offers its own and the general ones; `other` offers everything."""
    return set(Category) if category is Category.OTHER else {Category.GENERAL, category}


def operations_for(category: Category) -> list[OperationDefinition]:
    """The operations that the Workbench offers for a problem of this category."""
    offered = _within(category)
    return [o for o in OPERATIONS.values() if o.category in offered and o.name not in SYNONYMS]


def known_problems(wanted: Callable[[str], bool]) -> Iterator[MathQAProblem]:
    """Those fit for practice, with a `wanted` id: their gold program passes the checks itself."""
    splits = (split for split in (ProblemSplit.EXAMPLES, ProblemSplit.DEV) if split.available)
    problems = (p for split in splits for p in sets.problems(split) if wanted(p.id))
    return (problem for problem in problems if Draft(problem, problem.program).accepted)


@dataclass(frozen=True)
class DraftCheck:
    """One condition for accepting a program, and whether it is met."""

    passed: bool
    text: str


@dataclass(frozen=True)
class Draft:
    """A problem, and the program that is being written for it."""

    problem: MathQAProblem
    program: Program | None = None  # None before the first step

    @property
    def steps(self) -> tuple[ProgramStep, ...]:
        """The steps so far."""
        return self.program.steps if self.program else ()

    @property
    def working(self) -> Trace | None:
        """The steps so far, run on the problem's numbers."""
        return trace(self.program, self.problem.reading.numbers) if self.program else None

    @property
    def value(self) -> Value | None:
        """The value of the last step, if it has one."""
        working = self.working
        return working.value if working else None

    def arguments(self, category: Category) -> dict[str, Value]:
        """What the next step may take: the text's numbers, earlier results, and constants."""
        valid: dict[str, Value] = {f"n{k}": n for k, n in enumerate(self.problem.reading.numbers)}
        working = self.working
        if working:
            valid |= {f"#{k}": result.value for k, result in enumerate(working.results)}
        for owner, names in _CONSTANTS.items():
            if owner in _within(category):
                constants = [f"const_{name}" for name in names.split()]
                valid |= {name: constant(name, count=0) for name in constants}
        return valid

    def extended(self, step: ProgramStep) -> "Draft":
        """With one more step. Raises `ProgramError` when that step has no value."""
        draft = Draft(self.problem, parse("|".join(map(str, (*self.steps, step)))))
        working = draft.working
        if working and working.error:
            raise working.error
        return draft

    def undone(self) -> "Draft":
        """Without the last step."""
        return Draft(self.problem, Program(self.steps[:-1]) if len(self.steps) > 1 else None)

    @property
    def checks(self) -> tuple[DraftCheck, DraftCheck]:
        """The paper's two conditions for accepting a program."""
        answer = self.problem.answer
        if answer is None or answer.value is None:
            target = "the correct answer, once that is given as a number"
        else:
            target = f"the correct answer, {show(answer.value)}"
        uses_number = bool(self.program and self.program.numbers_used)
        reaches_answer = self.problem.is_reached(self.value)
        return (
            DraftCheck(uses_number, "Uses a number of the problem"),
            DraftCheck(reaches_answer, f"Ends within {TOLERANCE:.0%} of {target}"),
        )

    @property
    def accepted(self) -> bool:
        """Whether the program passes both checks."""
        return all(check.passed for check in self.checks)

    def near_duplicates(self, index: NeighbourIndex) -> list["Draft"]:
        """This program on each near-duplicate problem. It extends to those that accept it."""
        if self.program is None:
            return []
        wording = self.problem.reading.wording
        return [
            Draft(other, carried_over(self.program, wording, other.reading.wording))
            for other in index.within(wording, NEAR_DUPLICATE)
            if other.key != self.problem.key
        ]
