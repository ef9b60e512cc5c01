"""The address of the Your data page."""

from dataclasses import dataclass

from ..address import View, belongs_to


@dataclass(frozen=True)
class YourDataView(View):
    """A file that was just uploaded, and the form for a new job, are not part of the view."""

    subject: str | None = None  # the open tab
    from_: str | None = belongs_to("subject")  # where parallel text comes from
    task: str | None = belongs_to("subject")  # the subject of an outside model's predictions
    set: str | None = belongs_to("subject", "from_", "task")  # a set that is here already
    run: str | None = belongs_to("set")  # the outside model's run, once it is kept
    all_jobs: bool = belongs_to("subject", default=False)
