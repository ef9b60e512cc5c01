"""What the models return: ranked programs, each with its value and why it was kept or dropped."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from .arithmetic import Value, show
from .datasets.problems import MathQAProblem
from .executor import Trace, trace
from .language import Program
from .models.categories import Categorisation
from .models.neighbours import Neighbour
from .options import Option, OptionMatch
from .text import Reading


class ProgramModel(StrEnum):
    """The four ways of solving a problem."""

    COMBINED = "combined"
    SEQ2PROG = "seq2prog"
    SEQ2PROG_CAT = "seq2prog-cat"
    NEIGHBOURS = "neighbours"


class ProgramVerdict(StrEnum):
    """What became of a candidate."""

    CHOSEN = "chosen"
    AGREES = "agrees"  # it reaches the chosen answer too
    OUTRANKED = "outranked"
    NO_MATCH = "matches no option"
    FAILED = "failed"


@dataclass(frozen=True)
class ProposedProgram:
    """A program from one model. Its score is a log probability, or a neighbour's similarity."""

    program: Program
    score: float
    neighbour: Neighbour | None = None


Proposals = Mapping[ProgramModel, list[ProposedProgram]]


@dataclass(frozen=True)
class ProgramCandidate:
    """A proposed program after it has been executed and ranked."""

    program: Program
    sources: tuple[ProgramModel, ...]
    verdict: ProgramVerdict
    error: str | None = None  # why it failed. It then has no score, value or match
    score: float | None = None
    share: float = 0.0  # of the weight of all candidates
    value: Value | None = None
    match: OptionMatch | None = None
    signals: Mapping[str, float] = field(default_factory=dict)  # the parts of a combined score


@dataclass(frozen=True)
class ProgramSolution:
    """A model's answer to one problem, with every candidate that it weighed."""

    model: ProgramModel
    reading: Reading
    options: tuple[Option, ...]
    categorisation: Categorisation
    candidates: tuple[ProgramCandidate, ...]  # best first
    option: Option | None  # None only when no options were given
    guess: bool  # no program's value matches the option that was picked
    confidence: float  # the share of the candidates' weight that is behind the answer
    notes: tuple[str, ...]
    warnings: tuple[str, ...] = ()  # those of the notes that say not to trust the answer

    @property
    def chosen(self) -> ProgramCandidate | None:
        """The candidate that gives the answer, if any does."""
        return next((c for c in self.candidates if c.verdict is ProgramVerdict.CHOSEN), None)

    @property
    def value(self) -> Value | None:
        """The chosen candidate's value."""
        return self.chosen.value if self.chosen else None

    @property
    def answer(self) -> str:
        """The answer for people: an option with its letter, or a value."""
        if self.option:
            return f"{self.option.letter}) {self.option.text}"
        return "none" if self.value is None else show(self.value)

    @property
    def decimal(self) -> str:
        """The value for files, to twelve figures."""
        return "" if self.value is None else f"{float(self.value):.12g}"

    @property
    def prediction(self) -> str:
        """The answer for files: an option's letter, or without options the value."""
        return self.option.letter if self.option else self.decimal

    def solves(self, problem: MathQAProblem) -> bool:
        """Whether this is the right answer to `problem`."""
        if self.option:
            return self.option.letter == problem.correct
        return problem.is_reached(self.value)

    def working(self, candidate: ProgramCandidate) -> Trace:
        """A candidate's steps, run on the problem's numbers."""
        return trace(candidate.program, self.reading.numbers)
