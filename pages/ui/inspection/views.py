"""The addresses of the pages that inspect recorded runs."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..address import View, belongs_to


@dataclass(frozen=True)
class RunView(View):
    """The choice of a run and of some of its cases, which both pages have."""

    subject: str | None = None
    set: str | None = belongs_to("subject")
    run: str | None = belongs_to("set")
    slice: tuple[str, ...] = belongs_to("set", default=())  # each is `facet:value`
    search: str | None = belongs_to("set")
    case: str | None = belongs_to("set", "slice", "search", "tag")  # it stays for another run


@dataclass(frozen=True)
class ErrorsView(RunView):
    """The Errors page: one run, which of its cases are listed, and the decision rule to try."""

    tag: str | None = belongs_to("set")
    by: str | None = belongs_to("set")  # the facet that is charted
    cause: str | None = belongs_to("run")
    show: str | None = belongs_to("run")
    rule: str | None = None  # the rule's panel: "open" or "closed"
    settings: Mapping[str, str] = belongs_to("run", default={})  # of the rule, such as `beams`


@dataclass(frozen=True)
class CompareView(RunView):
    """The Compare page: `run` beside the run `against`, or the table of all results."""

    view: str | None = None
    against: str | None = belongs_to("set")
    part: str | None = None
    show: str | None = None
