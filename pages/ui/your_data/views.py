"""The address of the Your data page."""

from dataclasses import dataclass

from ..address import View, belongs_to


@dataclass(frozen=True)
class YourDataView(View):
    """A file that was just uploaded, and the form for a new job, are not part of the view."""

    subject: str | None = None  # the open tab
    from_: str | None = belongs_to("subject")  # where parallel text comes from
    set: str | None = belongs_to("subject", "from_")  # a set that was brought before
    all_jobs: bool = belongs_to("subject", default=False)
