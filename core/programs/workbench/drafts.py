"""Building a program step by step, as on the paper's annotation platform (Amini et al., 2019).

A person picks an operation of the problem's category, then arguments from the valid ones only.
A program is accepted when it uses a number of the problem and ends close to the correct answer.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..arithmetic import Value, show
from ..datasets import sets
from ..datasets.problems import MathQAProblem, ProblemSplit
from ..executor import Trace, trace
from ..language import Program, ProgramStep, fixed_value, parse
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
    offered = _within(category)
    return [o for o in OPERATIONS.values() if o.category in offered and o.name not in SYNONYMS]


def known_problems(wanted: Callable[[str], bool]) -> Iterator[MathQAProblem]:
    """Those fit for practice, with a `wanted` id: their gold program passes the checks itself."""
    splits = (split for split in (ProblemSplit.EXAMPLES, ProblemSplit.DEV) if split.available)
    problems = (p for split in splits for p in sets.problems(split) if wanted(p.id))
    return (problem for problem in problems if Draft(problem, problem.program).accepted)


@dataclass(frozen=True)
class DraftCheck:
    passed: bool
    text: str


@dataclass(frozen=True)
class Draft:
    problem: MathQAProblem
    program: Program | None = None  # None before the first step

    @property
    def steps(self) -> tuple[ProgramStep, ...]:
        return self.program.steps if self.program else ()

    @property
    def working(self) -> Trace | None:
        return trace(self.program, self.problem.reading.numbers) if self.program else None

    @property
    def value(self) -> Value | None:
        return working.value if (working := self.working) else None

    def arguments(self, category: Category) -> dict[str, Value]:
        """What the next step may take: the text's numbers, earlier results, and constants."""
        valid: dict[str, Value] = {f"n{k}": n for k, n in enumerate(self.problem.reading.numbers)}
        if working := self.working:
            valid |= {f"#{k}": result.value for k, result in enumerate(working.results)}
        names = (n for c in _CONSTANTS if c in _within(category) for n in _CONSTANTS[c].split())
        return valid | {f"const_{name}": fixed_value(f"const_{name}") or 0.0 for name in names}

    def extended(self, step: ProgramStep) -> "Draft":
        """With one more step. Raises `ProgramError` when that step has no value."""
        draft = Draft(self.problem, parse("|".join(map(str, (*self.steps, step)))))
        if (working := draft.working) and working.error:
            raise working.error
        return draft

    def undone(self) -> "Draft":
        return Draft(self.problem, Program(self.steps[:-1]) if len(self.steps) > 1 else None)

    @property
    def checks(self) -> tuple[DraftCheck, DraftCheck]:
        answer = self.problem.answer
        if answer is None or answer.value is None:
            target = "the correct answer, once that is given as a number"
        else:
            target = f"the correct answer, {show(answer.value)}"
        return (
            DraftCheck(
                bool(self.program and self.program.numbers_used), "Uses a number of the problem"
            ),
            DraftCheck(
                self.problem.is_reached(self.value), f"Ends within {TOLERANCE:.0%} of {target}"
            ),
        )

    @property
    def accepted(self) -> bool:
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
