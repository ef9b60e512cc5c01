"""A link to a page of the app, as plain data that jobs and subjects can give to a page."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class PageLink:
    """`page` is the page's name, and `query` holds the parameters of its address."""

    page: str
    label: str
    query: Mapping[str, str] = field(default_factory=dict)


def to_errors(subject: str, dataset: str, run: str, label: str = "Inspect the errors") -> PageLink:
    """A link that opens a recorded run on the Errors page."""
    return PageLink("errors", label, {"subject": subject, "set": dataset, "run": run})
