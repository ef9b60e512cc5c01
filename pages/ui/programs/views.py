"""The addresses of the MathQA pages."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from core.programs.operations import Category

from ..address import View, belongs_to


class WorkbenchMode(StrEnum):
    """What a person is doing in the Workbench."""

    ANNOTATE = "annotate"
    PRACTISE = "practise"
    REVIEW = "review"


@dataclass(frozen=True)
class ProblemView(View):
    """The choice of a problem, which both pages have."""

    problem: str | None = None  # an id such as `dev-17`, a set's name, or `typed`
    text: str | None = belongs_to("problem")
    options: str | None = belongs_to("problem")
    find: str | None = None


@dataclass(frozen=True)
class ProgramsView(ProblemView):
    """The address of the Programs page."""

    model: str | None = None
    rank: int | None = belongs_to("problem", "text", "options", "model")


@dataclass(frozen=True)
class WorkbenchView(ProblemView):
    """The address of the Workbench."""

    mode: WorkbenchMode = WorkbenchMode.ANNOTATE
    # Annotate. The program so far stays while a typed problem is edited.
    queue: int | None = None  # a place in the queue, whose problem is shown in place of `problem`
    queued: str | None = belongs_to("queue")  # a digest of that problem, since places change
    steps: str | None = belongs_to("problem", "queue")
    answer: str | None = belongs_to("problem", "queue", "text", "options")
    # Practise has a problem and a program of its own, so a change of mode loses neither.
    exercise: str | None = None
    attempt: str | None = belongs_to("exercise")
    # The next step, in either mode
    category: Category | None = belongs_to("problem", "queue", "exercise", "mode")
    operation: str | None = belongs_to("category", "text")
    argument: Mapping[int, str] = belongs_to("operation", "steps", "attempt", default={})
    # Review
    row: int | None = None
