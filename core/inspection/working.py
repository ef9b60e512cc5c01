"""One case's working, in a form that all subjects share. Pages and worksheets both draw it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class MarkedNumber:
    """The characters `start:end` of a question, which the model knows as `name`."""

    start: int
    end: int
    name: str


@dataclass(frozen=True)
class WorkedSteps:
    """A calculation, a step a line."""

    title: str
    steps: tuple[str, ...]


@dataclass(frozen=True)
class CandidateRow:
    """A recorded candidate."""

    rank: int  # from 0
    cells: tuple[str, ...]
    chosen: bool
    right: bool


@dataclass(frozen=True)
class Working:
    """All that is shown of one case: its question, its answers, its steps and its candidates."""

    question: str
    answer: str
    prediction: str
    marks: tuple[MarkedNumber, ...] = ()
    options: tuple[str, ...] = ()  # to choose from, in an order that gives nothing away
    detail: str = ""  # what went wrong in this very case
    derivations: tuple[WorkedSteps, ...] = ()
    header: tuple[str, ...] = ()  # of the rows' cells; the first is the candidate itself
    rows: tuple[CandidateRow, ...] = ()
    legend: str = ""  # how to read the rows

    def telling_rows(self, first: int) -> tuple[CandidateRow, ...]:
        """The first few candidates, the chosen one and the best right one."""
        right = next((row for row in self.rows if row.right), None)
        return tuple(row for row in self.rows if row.rank < first or row.chosen or row is right)
