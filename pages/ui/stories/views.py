"""The addresses of the word-problem pages."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.stories.behaviour.changes import Change
from core.stories.filters import Filter

from ..address import View, belongs_to


@dataclass(frozen=True)
class HomeView(View):
    """The address of the Home page."""

    n: Mapping[int, int] = field(default_factory=dict)  # the numbers of the live example


@dataclass(frozen=True)
class SolverView(View):
    """The address of the Solver page."""

    story: str | None = None
    solver_model: str | None = None
    filter: Filter = Filter.AUTO
    versus: str | None = None  # a second model, shown beside the first
    n: Mapping[int, str] = belongs_to("story", default={})  # corrected numbers
    skip: Mapping[int, bool] = belongs_to("story", default={})  # ignored numbers
    look: str | None = None  # the open tab
    equation: str | None = belongs_to("story")
    pruned: int = 5
    beam: int | None = belongs_to("story", "n", "skip", "solver_model")


@dataclass(frozen=True)
class WeakLabelsView(View):
    """The address of the Weak labels page."""

    scope: str | None = None  # the open tab
    labelled: str | None = None  # the story
    answer: str | None = belongs_to("labelled")
    solver_model: str | None = None
    stories: str | None = None  # the data set


@dataclass(frozen=True)
class BehaviourView(View):
    """The address of the Behaviour page."""

    view: str | None = None
    solver_model: str | None = None
    story: str | None = None
    set: str | None = belongs_to("view")
    change: Change = belongs_to("view", default=Change.ASIDE)
    show: str | None = belongs_to("change")
    case: str | None = belongs_to("set", "change", "show")
